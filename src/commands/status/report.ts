/** What `ralph status` knows. Under `--json` it is printed as it is. */
import type { TargetView, TaskView } from "../../events.ts";
import type { Overview } from "../../providers/local/backlog/overview.ts";
import { type Observation, viewOf } from "../../engine/observe/observer.ts";
import type { FeatureProposal } from "../../model/ports/source.ts";
import { openFindings, standingApproval } from "../../engine/route/verdicts.ts";
import type { Step } from "../../engine/route/step.ts";
import type { Reversal } from "../../model/target.ts";
import type { Change, Check } from "../../model/task.ts";

export interface ChangeStatus extends Pick<Change, "number" | "url" | "state" | "head" | "draft"> {
  /** Set where the change only reverts or restores the task's merge. */
  reversal?: Reversal;
  review: "approved" | "changes-requested" | "none";
  checks: Check["state"] | "none";
}

export interface TaskStatus extends Omit<TaskView, "changeUrl"> {
  id: string;
  step: Step["kind"];
  change?: ChangeStatus;
  /** For a task that is left out: the command that would take it. */
  startedBy?: string;
}

export interface StatusReport extends Partial<Pick<Overview, "plans" | "problems" | "skipped">> {
  version: 1;
  scope: string;
  target: string;
  /** Missing where no check runs on the target. */
  health?: TargetView;
  /** In the order of work. */
  tasks: TaskStatus[];
  feature?: { branch: string; exists: boolean; pull?: Awaited<ReturnType<FeatureProposal["find"]>> };
}

const WORST_FIRST = ["cannot-run", "failed", "pending", "passed"] as const;

/** `holder` is the live runner that has claimed the task. With `trustBot`, Copilot's approval counts as a review. */
export function taskStatus(observation: Observation, holder: string | undefined, trustBot: boolean): TaskStatus {
  const { task, step } = observation;
  const { changeUrl: _, ...view } = viewOf(observation);
  const working = holder !== undefined && view.state === "ready";
  return {
    ...view,
    ...(working && { state: "working", why: `Claimed by ${holder}.` }),
    id: task.id,
    step: step.kind,
    startedBy: task.hold?.kind === "ignored" ? task.hold.startedBy : undefined,
    change: task.change && changeStatus(task.change, trustBot),
  };
}

function changeStatus(change: Change, trustBot: boolean): ChangeStatus {
  const { number, url, state, head, draft } = change;
  const approval = standingApproval(change, { trustBot }) ? "approved" : "none";
  const review = openFindings(change).length > 0 ? "changes-requested" : approval;
  const checks = WORST_FIRST.find((worst) => change.checks.some((check) => check.state === worst)) ?? "none";
  return { number, url, state, head, draft, reversal: change.basis?.reversal, review, checks };
}
