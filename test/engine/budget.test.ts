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

test("a crash leaves what was spent on record, with the call under way at the cost of an average one", () => {
  let recorded = 0;
  const budget = new Budget({ dollars: 20 }, { before: 4, record: (dollars) => (recorded = dollars) });
  const first = budget.take();
  expect([first.dollars, recorded]).toEqual([16, 4 + 2]);
  first.spend(3);
  first.end();
  expect(recorded).toBe(7);

  budget.take().end();
  expect(recorded).toBe(7);
  const last = budget.take();
  expect(recorded).toBe(7 + 3);
  last.end({ cutOff: true });
  expect([recorded, budget.take().dollars]).toEqual([10, 10]);
});

test("no review is bought once the money is spent", () => {
  const budget = new Budget({ dollars: 5 }, { before: 5, record() {} });
  expect(budget.refusal("a", { kind: "ask-bot", why: "" } as never)).toMatch(/limit of \$5/);
});
