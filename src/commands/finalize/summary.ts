/** What finalizing says about a PRD, and what it changes in it. */
import type { AcceptanceTest } from "../../providers/local/formats/acceptance.ts";
import { appendHistory, dateOf } from "../../providers/local/formats/history.ts";
import type { Commit } from "../../model/task.ts";
import { oneLine } from "../../text/bound.ts";
import { count, shortCommit } from "../../text/units.ts";
import type { PrdFile } from "./prd.ts";

export interface Finalization {
  at: number;
  /** The commit that the acceptance commands ran on. */
  commit: Commit;
  passed: readonly string[];
}

const hasPassed = ({ command, skipped }: AcceptanceTest, { passed }: Finalization): boolean =>
  !skipped && passed.includes(command);

export function summaryOf({ plan: { items: tasks }, tests }: PrdFile, finalization: Finalization): string {
  const parked = tasks.filter(({ status }) => status === "parked").length;
  const outcome = (test: AcceptanceTest): string =>
    hasPassed(test, finalization) ? "passed" : test.skipped ? "skipped" : "not run";
  return [
    `${count(tasks.length - parked, "task")} done${parked ? `, ${parked} parked` : ""}, as of ${shortCommit(finalization.commit)}.`,
    tasks.map(({ id, title, status }) => `- ${oneLine(`${id} ${title}`, 120)}: ${status}`).join("\n"),
    tests.length > 0 ? "Acceptance tests:" : "It has no acceptance tests.",
    tests.map((test) => `- ${oneLine(test.name, 120)}: ${outcome(test)}`).join("\n"),
  ]
    .join("\n\n")
    .trim();
}

/** The whole file, marked as done. */
export function finalizedText(prd: PrdFile, finalization: Finalization): string {
  const { file, fields, tests, name } = prd;
  const entry = { at: finalization.at, subject: name, outcome: "Finalized", text: summaryOf(prd, finalization) };
  return file.edited([
    fields.setWord("status", "done"),
    ...(fields.get("updated")?.kind === "scalar" ? [fields.set("updated", dateOf(finalization.at))] : []),
    ...tests.filter((test) => hasPassed(test, finalization)).map((test) => test.markVerified()),
    ...appendHistory(file.text, [entry]),
  ]);
}
