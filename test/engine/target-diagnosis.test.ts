import { expect, test } from "vitest";
import { diagnose } from "../../src/engine/route/target/diagnosis.ts";
import type { CheckFacts } from "../../src/engine/route/target/need.ts";
import type { TargetCheck, TargetCommit } from "../../src/model/target.ts";
import { MINUTE, policy } from "./situation.ts";

const STATES = { "+": "passed", "-": "failed", "?": "pending", x: "cancelled" } as const;

/**
 * A history, oldest first. `P` is a person's commit, `R` Ralph's merge, and `V` the revert of the first `R`. Its check
 * has passed (+), failed (-), is pending (?), was cancelled (x), did not run (nothing) or was not due (=). `2` marks a re-run.
 */
function commitsOf(history: string): TargetCommit[] {
  const words = history.split(" ");
  const culprit = `c${words.findIndex((word) => word.startsWith("R"))}`;
  const cause = { name: "#1", commit: culprit, checks: ["e2e"] };
  const commits = words.map(([who, mark = "", attempt], index): TargetCommit => {
    const [commit, state] = [`c${index}`, STATES[mark as "+"] as TargetCheck["state"] | undefined];
    const reversal =
      who === "V" ? ({ kind: "revert", number: 1, commit: culprit, before: "", cause } as const) : undefined;
    return {
      commit,
      merge: who === "P" ? undefined : { key: commit, name: `#${index}`, number: index, commit, before: "", reversal },
      checks: state ? [{ id: commit, name: "e2e", state, retried: attempt === "2" }] : [],
      uncertainChecks: [],
      exempt: mark === "=",
    };
  });
  return commits.reverse();
}

const diagnosisOf = (history: string, facts: Partial<CheckFacts> = {}, revert = true) =>
  diagnose(
    {
      target: "main",
      commits: commitsOf(history),
      reruns: [],
      now: 10 * MINUTE,
      failingAtStart: new Set(),
      noticed: () => false,
      sinceMergeMs: 10 * MINUTE,
      ...facts,
    },
    { ...policy, revert },
  );

const atStart = { failingAtStart: new Set(["e2e"]) };
const asked = (started: boolean, at: number) => ({ reruns: [{ commit: "c1", name: "e2e", id: "c1", at, started }] });

test.each<[string, string, string, "lands" | "holds", Partial<CheckFacts>?]>([
  ["a merge that passed needs nothing", "P+ R+", "nothing", "lands"],
  ["a pending check is waited for, and delays no landing", "P+ R?", "wait", "lands"],
  ["so is one that a later merge did not start", "P+ R? R=", "wait", "lands"],
  ["a later pass stands for it", "P+ R? R+", "nothing", "lands"],
  ["a person's pending check is not waited for", "R+ P?", "nothing", "lands"],
  ["unless it cancelled the run on the last merge", "P+ Rx P?", "wait", "lands"],
  ["a fast check may be followed by others", "P+ R+", "wait", "lands", { sinceMergeMs: 1000 }],
  ["a cancelled run on the last merge is re-run", "P+ Rx", "rerun", "lands"],
  ["but only once", "P+ Rx2", "person", "lands"],
  ["a first failure is re-run", "P+ R-", "rerun", "holds"],
  ["the re-run is waited for", "P+ R?2", "wait", "holds"],
  ["also before it shows", "P+ R-", "wait", "holds", asked(true, 9 * MINUTE)],
  ["a second failure is reverted", "P+ R-2", "revert", "holds"],
  ["so is one that CI cannot re-run", "P+ R-", "revert", "holds", asked(false, 9 * MINUTE)],
  ["a later run reverts it too", "P+ R-2 P- R-", "revert", "holds", atStart],
  ["a failure that has gone needs nothing", "P+ R-2 P+", "nothing", "lands"],
  ["an earlier check that still runs may be the cause", "P+ P? R-2", "wait", "holds"],
  ["a person's commit is not reverted", "P+ P-2 R-", "person", "holds"],
  ["nor is one after a cancelled run", "P+ Px R-2", "person", "holds"],
  ["or after a commit that CI missed", "P+ P R-2", "person", "holds"],
  ["a commit that was not due is no suspect", "P+ P= R-2", "revert", "holds"],
  ["a possible cure is waited for", "P+ P-2 P?", "wait", "holds"],
  ["a check that was failing already stops nothing", "P+ P- R-", "nothing", "lands", atStart],
  ["unless an earlier run held a change for it", "P+ P-2", "person", "holds", { ...atStart, noticed: () => true }],
  ["a check that never passed stops nothing", "P- R-", "nothing", "lands"],
  ["but a run is not complete if its merge was the first to fail it", "P R-2", "person", "lands"],
  ["the checks on a revert are waited for", "P+ R-2 V?", "wait", "holds"],
  ["a revert that passes ends the hold", "P+ R-2 V+", "nothing", "lands"],
  ["a revert that fails is re-run", "P+ R-2 V-", "rerun", "holds"],
  ["and there is no second revert", "P+ R-2 V-2", "person", "holds"],
])("%s", (_name, history, need, landing, facts) => {
  const diagnosis = diagnosisOf(history, facts);
  expect([diagnosis.need.kind, diagnosis.regressions.length > 0 ? "holds" : "lands"]).toEqual([need, landing]);
});

test.each([
  ["P+ R-2 V?", "pending"],
  ["P+ R-2 V-", "pending"],
  ["P+ R-2 Vx2", "pending"],
  ["P+ R-2 V+", undefined],
  ["P+ R-2 Vx P+", undefined],
  ["P+ R-2 V-2", "innocent"],
  ["P+ R-2 V-2 P+", "innocent"],
])("after %s, the verdict on the reverted merge is %s", (history, verdict) => {
  expect(diagnosisOf(history).verdicts.c1).toBe(verdict);
});

test("the first red commit is blamed, and not the head", () => {
  expect(diagnosisOf("P+ R+ R-2 R-").need).toMatchObject({ kind: "revert", culprit: { commit: "c2" } });
});

test("with `revert = false`, a person is asked", () => {
  expect(diagnosisOf("P+ R-2", {}, false).need).toMatchObject({ why: expect.stringContaining("turned off") });
});
