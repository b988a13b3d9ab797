import { expect, test } from "vitest";
import { Allowance } from "../../src/engine/budget.ts";

test("calls that run side by side share the money, before any has reported its cost", () => {
  const allowance = new Allowance({ dollars: 12 });
  allowance.width = 3;
  const [first, ...others] = ["a", "b", "c"].map((key) => allowance.take(key));
  expect([first, ...others].map((ration) => ration!.dollars)).toEqual([4, 4, 4]);
  expect(allowance.refusal("d")).toMatch(/limit of \$12/);

  first!.spend(1);
  first!.end();
  expect(allowance.take("d").dollars).toBe(3);
});

test("a call that has spent its part does not end the run, and spending all does", () => {
  const allowance = new Allowance({ dollars: 10 });
  allowance.width = 2;
  const ration = allowance.take("a");
  ration.spend(5);
  allowance.enforce();
  expect([ration.isSpent(), allowance.signal.aborted]).toEqual([true, false]);
  ration.spend(5);
  allowance.enforce();
  expect(allowance.signal.aborted).toBe(true);
});

test("without a limit, nothing is rationed", () => {
  const ration = new Allowance({}).take("a");
  ration.spend(1000);
  expect([ration.dollars, ration.isSpent()]).toEqual([undefined, false]);
});
