import type { Conflict, Draft, Outcome, Worktree } from "../model/ports.ts";
import type { Tree } from "../model/task.ts";
import { runCommand, shellCommand } from "./commands.ts";
import { FileCopier } from "./copied-files.ts";
import { parentFolders, isWithin, toBytes, toText } from "./safe-paths.ts";
import { writeDotGit, type InstalledHooks } from "./dot-git.ts";
import { WorkingFiles } from "./working-files.ts";
import { findHooks, installedHooks, runHooks, notStagedByHooks } from "./commit-hooks.ts";
import { dependencyFolder, UntrackedFiles } from "./untracked-files.ts";
import type { WorkspaceContext } from "./context.ts";
import { digestOf, takeSnapshot, type Baseline } from "./snapshot.ts";
import { fillSubmodules, watchSubmodule } from "./submodules.ts";
import { writeRecoveryMarker } from "./recovery-marker.ts";

export class GitWorktree implements Worktree {
  /** The tree of the last checkout or snapshot. */
  tree: Tree = "";

  readonly #files: WorkingFiles;
  readonly #copier: FileCopier;
  readonly #untracked: UntrackedFiles;
  #parents: Draft["parents"] = [];
  #conflicts: readonly Conflict[] = [];
  #copies: string[] = [];
  #tag: string | undefined;
  /** The digest of the manifests with which `setup` last passed. */
  #preparedFor: string | undefined;
  #hooks: InstalledHooks | undefined;
  /** What `setup` made: its folders of packages, and its other files that git does not ignore. */
  readonly #packages = new Set<string>();
  readonly #generated = new Map<string, string>();

  constructor(
    private readonly context: WorkspaceContext,
    readonly path: string,
  ) {
    this.#files = new WorkingFiles(context, path);
    this.#untracked = new UntrackedFiles(path);
    this.#copier = new FileCopier(context.project.root, path);
  }

  async checkout({ tree, parents }: Draft, conflicts: readonly Conflict[] = []): Promise<void> {
    const { project, copiedFiles } = this.context;
    this.tree = tree;
    this.#parents = parents;
    this.#conflicts = conflicts;
    await this.#withoutRecovery(async () => {
      const [{ trackedCopies, submodules }] = await Promise.all([
        this.context.summarize(tree),
        this.#files.reset(tree),
      ]);
      this.#copies = [...copiedFiles].filter((path) => !trackedCopies.has(path));
      const { unwanted, setupAltered } = this.#untracked.review(await this.#files.listUntracked(), this.#copies);
      await this.#files.remove(unwanted);
      for (const path of this.#generated.keys()) if (!this.#untracked.has(path)) this.#generated.delete(path);
      if (setupAltered) this.#preparedFor = undefined;
      this.#copier.refresh(this.#copies);
      await fillSubmodules(this.context, this.#files, project.root, submodules);
      await this.#writeDotGit();
    });
  }

  async prepare(signal: AbortSignal): Promise<Outcome> {
    const { setup } = this.context.project.config;
    if (!setup) return { passed: true };
    const { manifestsDigest } = await this.context.summarize(this.tree);
    if (manifestsDigest === this.#preparedFor) return { passed: true };
    this.#preparedFor = undefined;
    this.context.emit({ type: "notice", level: "info", text: `Setting up a worktree: ${setup}` });
    const outcome = await this.#run([["setup", setup]], signal, (made) => this.#keepSetup(made));
    if (outcome.passed) this.#preparedFor = manifestsDigest;
    return outcome;
  }

  gate(signal: AbortSignal): Promise<Outcome> {
    const { build, test } = this.context.project.config;
    const commands = Object.entries({ build, test }).filter((entry): entry is [string, string] => Boolean(entry[1]));
    return this.#run(commands, signal, (made) => this.#discard(made));
  }

  async runHooks(message: string, signal: AbortSignal): Promise<Outcome & { message: string }> {
    const hooks = findHooks(this.context, this.path, this.#hooks);
    if (!hooks) return { passed: true, message };
    await this.snapshot();
    this.#conflicts = [];
    await this.#writeDotGit();
    try {
      return await runHooks(this.context, hooks, { root: this.path, message, signal });
    } finally {
      await this.#discard(await notStagedByHooks(this.#files, (await this.#files.status()).untracked));
    }
  }

  async snapshot(): Promise<Tree> {
    this.tree = await takeSnapshot(this.context, this.#files, this.#baseline());
    return this.tree;
  }

  async watchSubmodules(): Promise<() => Promise<string[]>> {
    const paths = [...(await this.context.summarize(this.tree)).submodules.keys()];
    const watches = await Promise.all(paths.map((path) => watchSubmodule(this.context, this.#files, path)));
    return async () => {
      const edits = (await Promise.all(watches.map((watch) => watch()))).flat();
      if (edits.length > 0) {
        // A checkout cannot restore a submodule that `setup` cloned, so the gate could pass thanks to the edits.
        await this.#files.remove(paths);
        this.#preparedFor = undefined;
      }
      return edits.map(toText);
    };
  }

  async tag(tag: string | undefined): Promise<void> {
    this.#tag = tag;
    await this.#writeMarker(false);
  }

  /** Runs commands until one fails, and undoes what they did to tracked files. `onMade` gets the unignored new ones. */
  async #run(
    commands: [string, string][],
    signal: AbortSignal,
    onMade: (paths: string[]) => Promise<void>,
  ): Promise<Outcome> {
    if (commands.length === 0) return { passed: true };
    await this.snapshot();
    return this.#withoutRecovery(async () => {
      try {
        for (const [role, line] of commands) {
          const command = { ...shellCommand(role, line), cwd: this.path };
          const outcome = await runCommand(this.context, command, signal);
          if (!outcome.passed) return outcome;
        }
        return { passed: true };
      } finally {
        const { changed, untracked } = await this.#files.status();
        if (changed.length > 0) await this.#files.reset(this.tree);
        await onMade(untracked);
      }
    });
  }

  async #keepSetup(unignored: string[]): Promise<void> {
    const present = await this.#files.listUntracked();
    this.#untracked.learn(present, "setup");
    for (const path of present) if (`${dependencyFolder(path)}/` === path) this.#packages.add(path.slice(0, -1));
    for (const path of unignored) {
      if (!isWithin(path, this.#packages)) this.#generated.set(path, digestOf(this.path, path));
    }
    this.#hooks = installedHooks(this.path);
    await this.#writeDotGit();
  }

  /** What git ignores stays, as a build cache. Anything else that the gate or a hook made would pass for work. */
  async #discard(unignored: string[]): Promise<void> {
    const spared = new Set([...this.#copies, ...this.#packages, ...this.#generated.keys()]);
    await this.#files.remove(unignored.filter((path) => !isWithin(path, spared)));
    this.#untracked.learn(await this.#files.listUntracked(), "gate");
    for (const path of this.#generated.keys()) this.#generated.set(path, digestOf(this.path, path));
  }

  async #writeDotGit(): Promise<void> {
    await writeDotGit(this.#files, this.context.settings, {
      parents: this.#parents,
      index: this.#conflicts.length > 0 ? await this.#files.indexWithConflicts(this.#conflicts) : this.#files.index,
      hidden: [...this.#copies, ...this.#packages, ...this.#generated.keys()],
      hooks: this.#hooks,
    });
  }

  #baseline(): Baseline {
    // A conflict in a reserved file can be resolved only by editing it.
    const conflicted = new Set(
      this.#conflicts.map(({ path }) => toBytes(path)).flatMap((path) => [path, ...parentFolders(path)]),
    );
    const reserved = [...this.context.reserved].filter((path) => !conflicted.has(path));
    const fixed = [...reserved, ...this.#copies, ...this.#packages];
    return { tree: this.tree, fixed, generated: [...this.#generated] };
  }

  /** Runs `change` so that, after a crash in the middle of it, recovery does not take its files for the agent's work. */
  async #withoutRecovery<T>(change: () => Promise<T>): Promise<T> {
    await this.#writeMarker(true);
    try {
      return await change();
    } finally {
      await this.#writeMarker(false);
    }
  }

  #writeMarker(settled: boolean): Promise<void> {
    const tag = this.#tag;
    return writeRecoveryMarker(
      this.path,
      tag === undefined ? undefined : { version: 1, tag, baseline: this.#baseline(), settled },
    );
  }
}
