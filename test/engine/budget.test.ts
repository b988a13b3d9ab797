import { expect, test } from "vitest";
import { Budget } from "../../src/engine/budget.ts";

test("calls that run side by side share the money, before any has reported its cost", () => {
  const budget = new Budget({ dollars: 12 });
  budget.width = 3;
  const [first, ...others] = ["a", "b", "c"].map(() => budget.take());
  expect([first, ...others].map((call) => call!.dollars)).toEqual([4, 4, 4]);
  expect(budget.refusal("d", { kind: "implement", why: "" })).toMatch(/limit of \$12/);

  first!.spend(1);
  first!.end();
  expect(budget.take().dollars).toBe(3);
});

test("a call that has spent its part does not end the run, and spending all does", () => {
  const budget = new Budget({ dollars: 10 });
  budget.width = 2;
  const call = budget.take();
  call.spend(5);
  budget.enforce();
  expect([call.isSpent(), budget.signal.aborted]).toEqual([true, false]);
  call.spend(5);
  budget.enforce();
  expect(budget.signal.aborted).toBe(true);
});

test("without a limit, a call may spend anything", () => {
  const call = new Budget({}).take();
  call.spend(1000);
  expect([call.dollars, call.isSpent()]).toEqual([undefined, false]);
});

test("a task counts against the limit on tasks from its first step, and tidying up does not", () => {
  const budget = new Budget({ tasks: 1 });
  const step = (kind: string) => ({ kind, why: "" }) as never;
  budget.admit("tidy", step("finish"));
  budget.admit("first", step("unblock"));
  const refused = (key: string, kind: string) => budget.refusal(key, step(kind)) !== undefined;
  expect([refused("first", "land"), refused("second", "land"), refused("second", "finish")]).toEqual([
    false,
    true,
    false,
  ]);
});
