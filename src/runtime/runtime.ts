import type { SystemPrompt } from "../agents/adapter.ts";
import { createAgent } from "../agents/agent.ts";
import { requireAgents } from "../agents/check.ts";
import type { Clock } from "../clock.ts";
import type { Project } from "../config/project.ts";
import { gate } from "../evidence/gate.ts";
import type { Emit } from "../events.ts";
import { lazy } from "../cache.ts";
import type { Agent } from "../model/ports/agent.ts";
import type { Draft } from "../model/ports/repository.ts";
import type { GateRun, Workspace, Worktree } from "../model/ports/workspace.ts";
import type { Commit, Task } from "../model/task.ts";
import { openSandbox } from "../sandbox/open.ts";
import { openWorkspace } from "../workspace/open.ts";
import { GitStorage } from "./git-storage.ts";
import { type CommandWatcher, watched } from "./command-watcher.ts";

export interface RuntimeOptions {
  clock: Clock;
  signal: AbortSignal;
  emit?: Emit;
  systemPrompt?: SystemPrompt;
  /** The run has a cost limit, so every agent must report what it spends. */
  needsCost?: boolean;
  watcher?: CommandWatcher;
}

/** Git, the sandbox, the agent and the worktrees. Each starts on first use, since few commands need all of them. */
export class Runtime extends GitStorage {
  #workspace?: ReturnType<typeof openWorkspace>;

  constructor(
    project: Project,
    private readonly options: RuntimeOptions,
  ) {
    super(project, options.clock);
  }

  readonly sandbox = lazy(() => openSandbox(this.project, this.options.signal));

  /** Throws if the agent is not installed, or the sandbox cannot start. */
  readonly agent = lazy(async (): Promise<Agent> => {
    const { clock, emit = () => {}, systemPrompt, needsCost = false } = this.options;
    requireAgents(this.project, { needsCost });
    return createAgent({ project: this.project, sandbox: await this.sandbox(), systemPrompt, clock, emit });
  });

  /** The first call opens the workspace, and names the task files that only Ralph may edit. */
  workspace(reserved: readonly string[] = []): Promise<Workspace> {
    const { project, git, options } = this;
    this.#workspace ??= this.sandbox().then((sandbox) =>
      openWorkspace({ project, git, sandbox: watched(sandbox, options.watcher), reserved, emit: options.emit }),
    );
    return this.#workspace;
  }

  /** Lends a throw-away worktree of the commit. With no commit, as in a new project, the worktree is empty. */
  async inWorktree<T>(commit: Commit | undefined, work: (worktree: Worktree, start: Draft) => Promise<T>): Promise<T> {
    const [workspace, start] = await Promise.all([this.workspace(), this.#draftOf(commit)]);
    return workspace.use(start.tree, async (worktree) => {
      await worktree.checkout(start);
      return work(worktree, start);
    });
  }

  /** Gates a commit that is to land on `target`, by the same rules as a run. */
  async gate(commit: Commit, target: Task["target"]): Promise<GateRun> {
    const { signal, emit = () => {} } = this.options;
    const ports = { repository: this.repository, workspace: await this.workspace(), emit };
    return gate({ ports, task: { key: target.name, target }, lock: { signal } }, commit);
  }

  async close(): Promise<void> {
    // Whoever asked for a workspace that failed to open has had that error already.
    const workspace = await this.#workspace?.catch(() => undefined);
    await workspace?.close();
  }

  async #draftOf(commit: Commit | undefined): Promise<Draft> {
    if (!commit) return { tree: await this.git.run(["mktree"]), parents: [] };
    return { tree: (await this.repository.read(commit)).tree, parents: [commit] };
  }
}

/** Lends a runtime, and removes its worktrees however `work` ends. */
export async function withRuntime<T>(
  project: Project,
  options: RuntimeOptions,
  work: (runtime: Runtime) => Promise<T>,
): Promise<T> {
  const runtime = new Runtime(project, options);
  try {
    return await work(runtime);
  } finally {
    await runtime.close();
  }
}
