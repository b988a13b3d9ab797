import { requireGitVersion } from "../../config/git-version.ts";
import { planRequestedRevert, revertOnRequest } from "../../engine/revert.ts";
import type { RevertOrder } from "../../engine/route/target/health.ts";
import { endingAtLimit } from "../../engine/run.ts";
import { UserError } from "../../errors.ts";
import { FEATURE_PREFIX, isFeatureBranch } from "../../model/feature-branch.ts";
import type { Task } from "../../model/task.ts";
import { openScopePorts, openTaskControl } from "../../providers/open.ts";
import type { Scope, TaskName } from "../../providers/scope.ts";
import { withSignals } from "../../signals.ts";
import { count, shortCommit } from "../../text/units.ts";
import { type Asker, terminalAsker } from "../../ui/ask.ts";
import { inline } from "../../ui/terminal/style.ts";
import type { CommandContext } from "../context.ts";
import { policyOf } from "../run/policy.ts";
import { enginePorts, EXIT_CODES, withSession } from "../run/session.ts";

/** Reverts a task's merge, and returns the exit code. It is journalled like a run, so `ralph log` and the page show it. */
export function revertTask(context: CommandContext, name: TaskName, { yes }: { yes: boolean }): Promise<number> {
  return withSession(context, { report: { level: "info", stream: false, json: false } }, async (session) => {
    const { project, io, runtime, signal, finish } = session;
    await requireGitVersion(project.env);
    const task = await (await openTaskControl(name, io.cwd, session)).read();
    const scope = scopeOf(name, task);
    const opened = await openScopePorts(scope, io.cwd, session);
    const { source } = opened;
    const orders = await planRequestedRevert({ source, repository: runtime.repository }, task);
    if (orders.length === 0) {
      session.print(`${inline(task.name)} is reverted already.`);
      return 0;
    }
    if (!yes) await confirm(terminalAsker(io, signal), orders, source.target);

    const ports = await enginePorts(session, opened, policyOf(project.config, scope, source, {}));
    const about = { scope: `the revert of ${task.name}`, target: source.target, lanes: 1 };
    // A revert has no agent call to wait for, so either kind of `ralph stop` ends it at once.
    const { outcome } = await session.withJournal(about, () =>
      withSignals([signal, finish], (stop) => revertOnRequest(ports, orders, stop)).catch(endingAtLimit),
    );
    return EXIT_CODES[outcome];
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
