import type { Caveat } from "../model/evidence.ts";
import type { GateRun } from "../model/ports/workspace.ts";
import type { Commit } from "../model/task.ts";
import { oneLine } from "../text/bound.ts";
import { shortCommit } from "../text/units.ts";

/** How the common runners start the line that names a failed test. */
const FAILED_TEST = /^\s*(not ok\b|(--- )?FAIL(ED)?\b|[✖✗×●] |\d+\) |test .* FAILED$)/;

/** A failure is believed only if it happens twice, since it costs an agent call or blames the target. */
export async function withSecondTry(attempt: (mayRetry: boolean) => Promise<GateRun>): Promise<GateRun> {
  const first = await attempt(true);
  if (first.passed) return first;
  const second = await attempt(false);
  return second.passed ? { ...second, flaky: first.output } : second;
}

/** `output` is that of the failed try. Its first line names the command. */
export function flakyCaveat(subject: string, commit: Commit, output: string): Caveat {
  const [command = "", ...lines] = output.split("\n");
  const failure = oneLine(`${command} ${lines.find((line) => FAILED_TEST.test(line)) ?? ""}`, 300);
  return { kind: "flaky", text: `${subject} passed on ${shortCommit(commit)} only at the second try. ${failure}` };
}
