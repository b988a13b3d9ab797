import { basename } from "node:path";
import { systemClock as clock } from "../../clock.ts";
import { requireGitVersion } from "../../config/git-version.ts";
import type { Project } from "../../config/project.ts";
import { planRequestedRevert, revertOnRequest } from "../../engine/revert.ts";
import type { RevertOrder } from "../../engine/route/target/health.ts";
import { UserError } from "../../errors.ts";
import type { Emit } from "../../events.ts";
import type { Io } from "../../io.ts";
import { FEATURE_PREFIX, isFeatureBranch } from "../../model/feature-branch.ts";
import type { Task } from "../../model/task.ts";
import { openScopePorts, openTaskControl } from "../../providers/open.ts";
import type { Scope, TaskName } from "../../providers/scope.ts";
import { withRuntime } from "../../runtime/runtime.ts";
import { count, shortCommit } from "../../text/units.ts";
import { type Asker, terminalAsker } from "../../ui/ask.ts";
import { openReporter } from "../../ui/reporter.ts";
import { inline } from "../../ui/terminal/style.ts";
import { printNotices } from "../run/notices.ts";
import { policyOf } from "../run/policy.ts";
import { endingOfError, EXIT_CODES } from "../run/run.ts";

export interface RevertRequest {
  name: TaskName;
  cwd: string;
  yes: boolean;
}

/** Reverts a task's merge, and returns the exit code. It is journalled like a run, so `ralph log` and the page show it. */
export function revertTask(project: Project, request: RevertRequest, io: Io, signal: AbortSignal): Promise<number> {
  const { name, cwd } = request;
  let listener = printNotices(io.stderr, project.secrets);
  const emit: Emit = (event) => listener(event);

  return withRuntime(project, { clock, emit, signal }, async (runtime) => {
    const { git, store, repository } = runtime;
    await requireGitVersion(project.env);
    const options = { project, git, write: true, clock, emit, signal };
    const task = await (await openTaskControl(name, cwd, options)).read();
    const scope = scopeOf(name, task);
    const { source, refs } = await openScopePorts(scope, cwd, options);
    const orders = await planRequestedRevert({ source, repository }, task);
    if (orders.length === 0) {
      io.stdout.write(`${inline(task.name)} is reverted already.\n`);
      return 0;
    }
    if (!request.yes) await confirm(terminalAsker(io, signal), orders, source.target);

    const workspace = await runtime.workspace(source.reserved);
    const claims = runtime.claims(refs, (draft, message) => workspace.findLeak(draft, message));
    const policy = policyOf(project.config, scope, source, {});
    const report = await openReporter(project, io, { level: "info", stream: false, json: false, clock });
    listener = report.emit;
    const about = { project: project.config.repo ?? basename(project.root), target: source.target, lanes: 1 };
    emit({ type: "run-started", ...about, scope: `the revert of ${task.name}` });
    const ports = { source, claims, store, repository, workspace, policy, clock, emit };
    const [result] = await Promise.allSettled([revertOnRequest(ports, orders, signal)]);
    emit({ type: "run-ended", ...(result.status === "fulfilled" ? result.value : endingOfError(result.reason)) });
    await report.close();
    if (result.status === "rejected") throw result.reason;
    return EXIT_CODES[result.value.outcome];
  });
}

/** The whole backlog of the branch that the task was merged into, since tasks that depend on it may be anywhere in it. */
function scopeOf(name: TaskName, { change }: Task): Scope {
  if (name.kind === "file") return { kind: "files", file: name.file, label: name.label, pr: false };
  const label = change && isFeatureBranch(change.base) ? change.base.slice(FEATURE_PREFIX.length) : name.label;
  return { kind: "issues", label };
}

async function confirm(asker: Asker, orders: readonly RevertOrder[], target: string): Promise<void> {
  const lines = orders.map(({ name, reversal }) => `${name}, merged as ${shortCommit(reversal.commit)}`);
  if (asker.interactive) asker.note(lines.join("\n"), `On ${target}`);
  const what = orders.length === 1 ? orders[0]?.name : count(orders.length, "task");
  if (await asker.confirm({ message: `Revert ${what} on ${target}?`, flag: "--yes", initial: false })) return;
  throw new UserError("Nothing was reverted.", "Run the command again to revert.");
}
