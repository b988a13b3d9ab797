import { createAgent } from "../agents/agent.ts";
import { requireAgents } from "../agents/check.ts";
import type { Clock } from "../clock.ts";
import type { Project } from "../config/project.ts";
import { resolveCommit } from "../git/commits.ts";
import type { Git } from "../git/git.ts";
import { GitRepository } from "../git/repository.ts";
import type { Emit } from "../events.ts";
import type { Agent, Draft, Outcome, Worktree } from "../model/ports.ts";
import { runGate } from "../engine/steps/gate.ts";
import type { Commit } from "../model/task.ts";
import { openSandbox } from "../sandbox/open.ts";
import { openWorkspace } from "../workspace/open.ts";

export interface Surroundings {
  clock: Clock;
  emit: Emit;
  signal: AbortSignal;
}

interface Tools {
  agent: Agent;
  workspace: Awaited<ReturnType<typeof openWorkspace>>;
}

/** The agent, the sandbox and a throw-away worktree. They start on first use, as some commands need none of them. */
export class Workshop {
  readonly #project: Project;
  readonly #git: Git;
  readonly #surroundings: Surroundings;
  #tools?: Tools;

  constructor(project: Project, git: Git, surroundings: Surroundings) {
    this.#project = project;
    this.#git = git;
    this.#surroundings = surroundings;
  }

  /** Lends a worktree that holds the commit, or else the checkout's last one. Changes to it are dropped. */
  async visit<T>(commit: Commit | undefined, work: (worktree: Worktree, agent: Agent) => Promise<T>): Promise<T> {
    const { agent, workspace } = await this.open();
    const draft = await this.#draftOf(commit ?? (await resolveCommit(this.#git, "HEAD")));
    return workspace.use(draft.tree, async (worktree) => {
      await worktree.checkout(draft);
      return work(worktree, agent);
    });
  }

  /** Runs `setup`, `build` and `test` on the commit, unless its tree has passed them before. */
  async gate(commit: Commit): Promise<Outcome> {
    const [{ workspace }, draft] = await Promise.all([this.open(), this.#draftOf(commit)]);
    if (await workspace.hasPassed(draft.tree)) return { passed: true };
    return runGate(workspace, draft, this.#surroundings.signal);
  }

  /** Throws if the agent or the sandbox cannot start. */
  async open(): Promise<Tools> {
    if (this.#tools) return this.#tools;
    const [project, { clock, emit, signal }] = [this.#project, this.#surroundings];
    requireAgents(project, { needsCost: false });
    const sandbox = await openSandbox(project, signal);
    const agent = createAgent({ project, sandbox, clock, emit });
    this.#tools = { agent, workspace: await openWorkspace({ project, git: this.#git, sandbox, reserved: [] }) };
    return this.#tools;
  }

  async close(): Promise<void> {
    await this.#tools?.workspace.close();
  }

  /** A project is often planned before its first commit. */
  async #draftOf(commit: Commit | undefined): Promise<Draft> {
    if (!commit) return { tree: await this.#git.run(["mktree"]), parents: [] };
    return { tree: (await new GitRepository(this.#git).read(commit)).tree, parents: [commit] };
  }
}
