import type { Project } from "../../config/project.ts";
import { UserError } from "../../errors.ts";
import { resolveCommit } from "../../git/commits.ts";
import { Git } from "../../git/git.ts";
import { GitRepository } from "../../git/repository.ts";
import { shelveWork } from "../../git/work-branch.ts";
import { openSandbox } from "../../sandbox/open.ts";
import { GATE_ENV } from "../../workspace/commands.ts";
import { openWorkspace } from "../../workspace/open.ts";

export interface Visit {
  /** A shell if it is empty. */
  argv: readonly string[];
  signal: AbortSignal;
  say: (text: string) => void;
}

/** A container's image need not have the user's shell. */
const SHELL = ["/bin/sh", "-c", 'exec "${SHELL:-$(command -v bash || echo sh)}"'];

/** Runs a command as the gate is run, in a worktree of the checked-out commit, and returns its exit code. */
export async function visit(project: Project, { argv, signal, say }: Visit): Promise<number> {
  const git = new Git(project);
  const repository = new GitRepository(git);
  const head = await resolveCommit(git, "HEAD");
  if (!head) throw new UserError("This repository has no commit yet.", "Make one, then try again.");
  const start = { tree: (await repository.read(head)).tree, parents: [head] };

  const sandbox = await openSandbox(project, signal);
  const workspace = await openWorkspace({ project, git, sandbox, reserved: [] });
  try {
    return await workspace.use(start.tree, async (worktree) => {
      await worktree.checkout(start);
      if (argv.length === 0) {
        const where = project.config.sandbox === "off" ? "The sandbox is off. This is" : "This is the sandbox, in";
        say(`${where} a throw-away copy of HEAD in which setup has not run. Type exit to leave.`);
      }
      const code = await sandbox.attach(
        { argv: argv.length > 0 ? argv : SHELL, cwd: worktree.path, env: GATE_ENV },
        signal,
      );
      const tree = await worktree.snapshot();
      if (tree !== start.tree) {
        const commit = await repository.commit({ ...start, tree }, "Changes made in ralph shell");
        say(`The files that changed are on the branch ${await shelveWork(git, "shell", commit)}.`);
      }
      return code;
    });
  } finally {
    await workspace.close();
  }
}
