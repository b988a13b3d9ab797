import { expect, onTestFinished } from "vitest";
import type { Config } from "../../src/config/config.ts";
import { Git } from "../../src/git/git.ts";
import type { Worktree } from "../../src/model/ports/workspace.ts";
import { openSandbox } from "../../src/sandbox/open.ts";
import { openWorkspace } from "../../src/workspace/open.ts";
import { limits, scratchProject } from "../sandbox/fixture.ts";

export function workspaceProject(files?: Record<string, string>, config: Partial<Config> = {}) {
  const user = scratchProject({ sandbox: "off", ...config }, files);
  const { project, git } = user;

  const draftOf = (revision = "HEAD") => {
    const [tree, commit] = git("rev-parse", `${revision}^{tree}`, revision).split("\n");
    return { tree: tree!, parents: [commit!] };
  };
  /** How the tree differs from the user's HEAD, as `A path`, `M path` and `D path`. */
  const changes = (tree: string) =>
    git("diff-tree", "-r", "--name-status", "HEAD", tree).replaceAll("\t", " ").split("\n").filter(Boolean);

  async function open(reserved: string[] = []) {
    const sandbox = await openSandbox(project);
    const workspace = await openWorkspace({ project, git: new Git(project), sandbox, reserved });
    onTestFinished(() => workspace.close());
    /** Runs a script as an agent, and returns what it printed. */
    const agent = async ({ path }: Worktree, script: string) => {
      const job = { argv: ["sh", "-ec", script], cwd: path, agent: { read: [], write: [], env: [] } };
      const { exitCode, stdout, output } = await sandbox.run(job, limits);
      expect(exitCode, output).toBe(0);
      return stdout.trimEnd();
    };
    const checkout = (draft = draftOf()) =>
      workspace.use(draft.tree, async (worktree) => {
        await worktree.checkout(draft);
        return worktree;
      });
    return { workspace, agent, checkout };
  }

  /** What a snapshot finds once an agent has run the script. */
  async function changesAfter(script: string, reserved?: string[]) {
    const { agent, checkout } = await open(reserved);
    const worktree = await checkout();
    await agent(worktree, script);
    return changes((await worktree.snapshot()).tree);
  }
  return { ...user, draftOf, changes, open, changesAfter };
}
