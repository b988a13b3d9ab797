import { UserError } from "../../errors.ts";
import { MAX_STREAK } from "../../model/policy.ts";
import type { Cause } from "../../model/progress.ts";
import { checkNames } from "../route/checks.ts";
import type { StepContext, WorktreePorts } from "./context.ts";
import { gate } from "../../evidence/gate.ts";

export type DiagnosisPorts = WorktreePorts | "ci" | "breaker";

/** The target is broken by itself. A watching run outlasts it. */
export class RedTarget extends UserError {
  readonly summary: string;

  constructor(summary: string, output = "") {
    super(
      `${summary}\n${output}`.trim(),
      "Mend the target branch, then run Ralph again. No task has been charged for it.",
    );
    this.summary = summary;
  }
}

/** The fault behind a task's failures, if it is not the task's own. */
export async function outsideFault(
  context: StepContext<DiagnosisPorts>,
  cause: Cause,
  details: string,
): Promise<UserError | undefined> {
  const { ports, task } = context;
  const { target, change } = task;
  if (cause === "gate") {
    const outcome = await gate(context, target.head);
    if (!outcome.passed) return new RedTarget(`The gate fails on ${target.name} itself.`, outcome.output);
  }
  if (cause === "checks") {
    const failing = new Set(change?.checks.filter(({ state }) => state === "failed").map(({ name }) => name));
    const onTarget = (await ports.ci?.checksOn(target.head)) ?? [];
    const shared = onTarget.filter(({ name, state }) => state === "failed" && failing.has(name));
    if (shared.length > 0) return new RedTarget(`Checks fail on ${target.name} itself: ${checkNames(shared)}.`);
  }
  if (cause === "no-change" || !ports.breaker.add(task.key, cause)) return undefined;
  return new UserError(
    `${MAX_STREAK} tasks in a row failed in the same way, so the fault is unlikely to be theirs. The last was ${task.name}:\n${details}`,
    `See what happened with \`ralph log ${task.id}\`, and check the set-up with \`ralph doctor\`.`,
  );
}
