import type { Conflict, Draft, GateRun, Outcome, Snapshot, Worktree } from "../model/ports.ts";
import type { Tree } from "../model/task.ts";
import { toBytes, toText } from "../git/trees.ts";
import { runCommand, shellCommand } from "./commands.ts";
import { FileCopier } from "./copied-files.ts";
import { parentFolders, isWithin, retryWithAccess } from "./safe-paths.ts";
import { writeDotGit, type InstalledHooks } from "./dot-git.ts";
import { WorkingFiles } from "./working-files.ts";
import { findHooks, installedHooks, runHooks, notStagedByHooks } from "./commit-hooks.ts";
import { KeptFiles } from "./kept-files.ts";
import type { TreeSummary } from "./tree-summary.ts";
import type { WorkspaceContext } from "./context.ts";
import { digestOf, takeSnapshot, type Baseline } from "./snapshot.ts";
import { fillSubmodules, watchSubmodule } from "./submodules.ts";
import { writeRecoveryMarker } from "./recovery-marker.ts";

export class GitWorktree implements Worktree {
  /** The tree of the last checkout or snapshot. */
  tree: Tree = "";

  readonly #files: WorkingFiles;
  readonly #copier: FileCopier;
  readonly #kept: KeptFiles;
  #parents: Draft["parents"] = [];
  #conflicts: readonly Conflict[] = [];
  #copies: string[] = [];
  #tag: string | undefined;
  #attributesDigest: string | undefined;
  #hooks: InstalledHooks | undefined;
  /** The folders of packages that `setup` made. */
  #packages: string[] = [];
  /** The digests of the other files that `setup` made and git does not ignore. */
  readonly #generated = new Map<string, string>();

  constructor(
    private readonly context: WorkspaceContext,
    readonly path: string,
  ) {
    this.#files = new WorkingFiles(context, path);
    this.#kept = new KeptFiles(path);
    this.#copier = new FileCopier(context.project.root, path);
  }

  async checkout({ tree, parents }: Draft, conflicts: readonly Conflict[] = []): Promise<void> {
    const { project, copiedFiles } = this.context;
    const summary = await this.context.summarize(tree);
    this.tree = tree;
    this.#parents = parents;
    this.#conflicts = conflicts;
    this.#copies = [...copiedFiles].filter((path) => !summary.trackedCopies.has(path));
    await this.#withoutRecovery(async () => {
      if (summary.attributesDigest !== this.#attributesDigest) await this.#files.removeIndex();
      await this.#files.reset(tree);
      this.#attributesDigest = summary.attributesDigest;
      await this.#removeUnkeptFiles(summary);
      this.#copier.refresh(this.#copies);
      await fillSubmodules(this.context, this.#files, project.root, summary.submodules);
      await this.#writeDotGit();
    });
  }

  async prepare(signal: AbortSignal): Promise<Outcome> {
    const { setup } = this.context.project.config;
    if (this.#kept.isSetUp) return { passed: true };
    if (!setup) {
      // The submodules are recorded all the same, so that a checkout need not fill them again.
      if ((await this.context.summarize(this.tree)).submodules.size > 0) await this.#recordSetup(true);
      return { passed: true };
    }
    this.context.emit({ type: "notice", level: "info", text: `Setting up a worktree: ${setup}` });
    return this.#withoutRecovery(async () => {
      const outcome = await this.#runCommands({ setup }, signal);
      const { changed, untracked } = await this.#files.status();
      if (changed.length > 0) await this.#files.reset(this.tree);
      await this.#recordSetup(outcome.passed);
      const packages = new Set(this.#packages);
      for (const path of untracked) if (!isWithin(path, packages)) this.#generated.set(path, digestOf(this.path, path));
      this.#hooks = installedHooks(this.path);
      await this.#writeDotGit();
      return outcome;
    });
  }

  async gate(signal: AbortSignal): Promise<GateRun> {
    const { build, test } = this.context.project.config;
    if (!build && !test) return { passed: true };
    return this.#withoutRecovery(async () => {
      const outcome = await this.#runCommands({ build, test }, signal);
      const { changed, untracked } = await this.#files.status();
      await this.#discard(untracked);
      const outermost = await this.#files.listUntracked();
      await retryWithAccess(this.path, async () => this.#kept.recordCaches(outermost));
      if (changed.length === 0) return outcome;
      const { tree } = await takeSnapshot(this.context, this.#files, this.#baseline());
      await this.#files.reset(this.tree);
      return tree === this.tree ? outcome : { ...outcome, rewritten: tree };
    });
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

  async snapshot(): Promise<Snapshot> {
    const snapshot = await takeSnapshot(this.context, this.#files, this.#baseline());
    this.tree = snapshot.tree;
    return snapshot;
  }

  async watchSubmodules(): Promise<() => Promise<string[]>> {
    const paths = [...(await this.context.summarize(this.tree)).submodules.keys()];
    const watches = await Promise.all(paths.map((path) => watchSubmodule(this.context, this.#files, path)));
    return async () => (await Promise.all(watches.map((edits) => edits()))).flat().map(toText);
  }

  async tag(tag: string | undefined): Promise<void> {
    this.#tag = tag;
    await this.#writeMarker(false);
  }

  /** Runs the command lines that are set, until one fails. */
  async #runCommands(lines: Record<string, string | undefined>, signal: AbortSignal): Promise<Outcome> {
    for (const [role, line] of Object.entries(lines)) {
      if (!line) continue;
      const outcome = await runCommand(this.context, { ...shellCommand(role, line), cwd: this.path }, signal);
      if (!outcome.passed) return outcome;
    }
    return { passed: true };
  }

  async #removeUnkeptFiles(summary: TreeSummary): Promise<void> {
    const outermost = [...(await this.#files.listUntracked()), ...summary.submodules.keys()];
    await this.#files.remove(
      await retryWithAccess(this.path, async () => this.#kept.prune(outermost, summary, this.#copies)),
    );
    this.#packages = this.#packages.filter((path) => this.#kept.has(path));
    for (const path of this.#generated.keys()) if (!this.#kept.has(path)) this.#generated.delete(path);
  }

  async #recordSetup(passed: boolean): Promise<void> {
    const [summary, untracked, tracked] = await Promise.all([
      this.context.summarize(this.tree),
      this.#files.listUntracked(),
      this.#files.listIndex(),
    ]);
    const outermost = [...untracked, ...summary.submodules.keys()];
    await retryWithAccess(this.path, async () =>
      this.#kept.recordSetup(outermost, summary, tracked, passed, this.#copies),
    );
    this.#packages = this.#kept.dependencyFolders();
  }

  /** Removes the new files that the gate or a hook made and git does not ignore, since a snapshot would take them for work. */
  async #discard(unignored: string[]): Promise<void> {
    const spared = new Set([...this.#copies, ...this.#packages, ...this.#generated.keys()]);
    await this.#files.remove(unignored.filter((path) => !isWithin(path, spared)));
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
