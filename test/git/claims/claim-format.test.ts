import { expect, test } from "vitest";
import { LEASE_MS, parseClaim, type ObservedClaim, claimState } from "../../../src/git/claims/claim-format.ts";

const claim = parseClaim('{"version":1,"id":"a.1","owner":{"machine":"m","pid":7,"started":"s"},"at":0}')!;
const fresh: ObservedClaim = { claim, alive: undefined, unchangedMs: 0 };

test.each<[string, Partial<ObservedClaim>, string]>([
  ["a claim of version 1, however old its own date", {}, "held"],
  ["one without an owner", { claim: { ...claim, owner: undefined } }, "released"],
  ["one whose process has gone", { alive: false }, "abandoned"],
  ["one seen unchanged for a whole lease", { unchangedMs: LEASE_MS + 1 }, "abandoned"],
  ["one from a newer Ralph", { claim: parseClaim('{"version":2}') }, "held"],
])("%s", (_name, change, state) => {
  expect(claimState({ ...fresh, ...change })).toBe(state);
});
