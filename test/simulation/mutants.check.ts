import fc from "fast-check";
import { expect, inject, test } from "vitest";
import { histories } from "./history.ts";
import { Night } from "./night.ts";

declare module "vitest" {
  interface ProvidedContext {
    violation: string;
  }
}

test("the simulation notices that this guard is broken", async () => {
  const violation = inject("violation");
  const looksSound = fc.asyncProperty(histories, async (history) => {
    const { violations } = await new Night(history).play().catch((error: Error) => ({ violations: [error.message] }));
    return !violations.some((found) => found.startsWith(violation));
  });
  const { failed } = await fc.check(looksSound, { seed: 1, numRuns: 2000, endOnFailure: true });
  expect(failed).toBe(true);
});
