/** Routes a finished feature for `ralph review`, where a person has the last word. */
import type { GateRun } from "../../model/ports/workspace.ts";
import { type FinishedFeature, isUnfinished } from "../../model/prd.ts";
import type { Commit } from "../../model/task.ts";
import { count } from "../../text/units.ts";

export interface FeatureSituation {
  feature: FinishedFeature;
  /** The gate on the merged files. Missing where there is nothing to run. */
  gate?: GateRun;
  approved: boolean;
  /** What the person agreed to: these two commits, in spite of these concerns. */
  consent: { head: Commit; base: Commit; concerns: readonly string[] };
}

/** A feature lands only as the person saw it. Anything new goes back to them. */
export function routeFeature(situation: FeatureSituation): "land" | "person" {
  const { feature, consent } = situation;
  const isAsShown = consent.head === feature.head && consent.base === feature.base.head;
  return isAsShown && concernsOf(situation).every((concern) => consent.concerns.includes(concern)) ? "land" : "person";
}

/** What speaks against a merge, as sentences. */
export function concernsOf({
  feature: { tasks, checks, objections },
  gate,
  approved,
}: Omit<FeatureSituation, "consent">): string[] {
  const unfinished = tasks.filter(isUnfinished);
  const unpassed = checks.filter(({ state }) => state !== "passed");
  return [
    unfinished.length > 0 && `It has ${count(unfinished.length, "unfinished task")}.`,
    gate?.passed === false && "The build or the tests fail on the merged files.",
    gate?.passed === true &&
      gate.rewritten !== undefined &&
      "The gate rewrote some of the merged files, so they were not tested as they are.",
    unpassed.length > 0 && `It has not passed ${count(unpassed.length, "check")}.`,
    !gate && checks.length === 0 && "No test has run on it.",
    !approved && "The review asks for changes.",
    ...objections,
  ].filter((concern) => concern !== false);
}
