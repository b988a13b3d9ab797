import { UserError } from "../errors.ts";
import { resolveCommit } from "../git/commits.ts";
import { shelveWork } from "../git/work-branch.ts";
import { withRuntime } from "../runtime/runtime.ts";
import { COMMAND_ROLES } from "../sandbox/sandbox.ts";
import { describeRefusal } from "../text/refused-hosts.ts";
import { GATE_ENV } from "../workspace/commands.ts";
import type { CommandContext } from "./context.ts";

/** Starts the user's shell, or else bash or sh, since a container's image may not have the first two. */
const SHELL = ["/bin/sh", "-c", 'exec "${SHELL:-$(command -v bash || echo sh)}"'];

/** Runs `argv`, or a shell if that is empty, as the gate is run: in a worktree of HEAD. Returns its exit code. */
export function runShell(context: CommandContext, argv: readonly string[]): Promise<number> {
  const { project, clock, signal, printProgress } = context;
  return withRuntime(project, { clock, signal }, async (runtime) => {
    const head = await resolveCommit(runtime.git, "HEAD");
    if (!head) throw new UserError("This repository has no commit yet.", "Make one, then try again.");
    const sandbox = await runtime.sandbox();
    return runtime.inWorktree(head, async (worktree, start) => {
      if (argv.length === 0) {
        const where = project.config.sandbox === "off" ? "The sandbox is off. This is" : "This is the sandbox, in";
        printProgress(`${where} a throw-away copy of HEAD in which setup has not run. Type exit to leave.`);
      }
      const job = { argv: argv.length > 0 ? argv : SHELL, cwd: worktree.path, env: GATE_ENV, roles: COMMAND_ROLES };
      const { exitCode, refusedHosts } = await sandbox.attach(job, signal);
      if (refusedHosts.length > 0) printProgress(describeRefusal(refusedHosts));
      const { tree, leftOut } = await worktree.snapshot();
      for (const reason of leftOut) printProgress(`Not saved: ${reason}`);
      if (tree !== start.tree) {
        const commit = await runtime.repository.commit({ ...start, tree }, "Changes made in ralph shell");
        printProgress(`The files that changed are on the branch ${await shelveWork(runtime.git, "shell", commit)}.`);
      }
      return exitCode;
    });
  });
}
