import { posix } from "node:path";
import type { Conflict, Draft } from "../model/ports/repository.ts";
import type { GateRun, HooksRun, Outcome, Snapshot, Worktree } from "../model/ports/workspace.ts";
import type { WorktreeTag } from "../model/progress.ts";
import type { Tree } from "../model/task.ts";
import { toBytes, toText } from "../git/trees.ts";
import { runCommandLines } from "./commands.ts";
import { FileCopier } from "./copied-files.ts";
import { parentFolders, isWithin } from "./safe-paths.ts";
import { writeDotGit } from "./dot-git.ts";
import { WorkingFiles } from "./working-files.ts";
import { findHooks, runHooks, notStagedByHooks } from "./commit-hooks.ts";
import { WorktreeSetup } from "./setup.ts";
import type { WorkspaceContext } from "./context.ts";
import { digestOf, takeSnapshot, type Baseline } from "./snapshot.ts";
import { fillSubmodules, watchSubmodule } from "./submodules.ts";
import { writeRecoveryMarker } from "./recovery-marker.ts";

export class GitWorktree implements Worktree {
  /** The tree of the last checkout or snapshot. */
  tree: Tree = "";

  readonly #files: WorkingFiles;
  readonly #copier: FileCopier;
  readonly #setup: WorktreeSetup;
  #parents: Draft["parents"] = [];
  #conflicts: readonly Conflict[] = [];
  #copies: string[] = [];
  #tag: WorktreeTag | undefined;
  #attributesDigest: string | undefined;
  /** `runHooks` found no hook to run, so the files are still as the last checkout left them. */
  #isUntouched = false;

  constructor(
    private readonly context: WorkspaceContext,
    readonly path: string,
  ) {
    this.#files = new WorkingFiles(context, path);
    this.#setup = new WorktreeSetup(context, this.#files);
    this.#copier = new FileCopier(context.project.root, path);
  }

  async checkout({ tree, parents }: Draft, conflicts: readonly Conflict[] = []): Promise<void> {
    const { project, copiedFiles } = this.context;
    const summary = await this.context.summarize(tree);
    const isReady = this.#isUntouched && tree === this.tree;
    this.#isUntouched = false;
    this.tree = tree;
    this.#parents = parents;
    this.#conflicts = conflicts;
    this.#copies = [...copiedFiles].filter((path) => !summary.trackedCopies.has(path));
    if (isReady) {
      this.#copier.refresh(this.#copies);
      return this.#writeDotGit();
    }
    await this.#withoutRecovery(async () => {
      if (summary.attributesDigest !== this.#attributesDigest) await this.#files.removeIndex();
      await this.#files.reset(tree);
      this.#attributesDigest = summary.attributesDigest;
      await this.#setup.removeOtherFiles(tree, this.#copies);
      this.#copier.refresh(this.#copies);
      await fillSubmodules(this.context, this.#files, project.root, summary.submodules);
      await this.#writeDotGit();
    });
  }

  async prepare(signal: AbortSignal): Promise<Outcome> {
    if (this.#setup.isDone) return { passed: true };
    return this.#withoutRecovery(async () => {
      if (this.context.project.config.setup) await this.#showWholeHistory();
      const outcome = await this.#setup.run(this.tree, this.#copies, signal);
      if (this.context.project.config.setup) await this.#writeDotGit();
      return outcome;
    });
  }

  async gate(signal: AbortSignal): Promise<GateRun> {
    const { build, test } = this.context.project.config;
    if (!build && !test) return { passed: true };
    return this.#withoutRecovery(async () => {
      await this.#showWholeHistory();
      const start = await this.#setup.withEdits(this.tree);
      if (start !== this.tree) await this.#files.reset(start);
      const outcome = await runCommandLines(this.context, { build, test }, this.path, signal);

      const { changed, untracked } = await this.#files.status();
      // A new file beside rewritten ones is a generator's output too. Other new files are reports and the like.
      const rewrittenFolders = new Set(changed.map((path) => posix.dirname(path)).filter((folder) => folder !== "."));
      await this.#discard(untracked.filter((path) => !rewrittenFolders.has(posix.dirname(path))));
      await this.#setup.keepCaches(this.tree);
      if (changed.length === 0 && start === this.tree) return outcome;
      const { tree } = await takeSnapshot(this.context, this.#files, { ...this.#baseline(), tree: start });
      await this.#files.reset(this.tree);
      return tree === this.tree ? outcome : { ...outcome, rewritten: tree };
    });
  }

  async runHooks(message: string, signal: AbortSignal): Promise<HooksRun> {
    const hooks = findHooks(this.context, this.path, this.#setup.hooks);
    this.#isUntouched = !hooks;
    if (!hooks) return { passed: true, message, noHooks: true };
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

  async tag(tag: WorktreeTag | undefined): Promise<void> {
    this.#tag = tag;
    await this.#writeMarker(false);
  }

  /** Removes the new files that the gate or a hook made and git does not ignore, since a snapshot would take them for work. */
  async #discard(unignored: string[]): Promise<void> {
    const { packages, generated } = this.#setup;
    const spared = new Set([...this.#copies, ...packages, ...generated.keys()]);
    await this.#files.remove(unignored.filter((path) => !isWithin(path, spared)));
    for (const path of generated.keys()) generated.set(path, digestOf(this.path, path));
  }

  /** A build may count commits or look for a tag, and needs no old files for that. */
  async #showWholeHistory(): Promise<void> {
    if (this.context.settings.promisor !== undefined) await this.#writeDotGit({ wholeHistory: true });
  }

  async #writeDotGit({ wholeHistory = false } = {}): Promise<void> {
    await writeDotGit(this.#files, this.context.settings, {
      parents: this.#parents,
      index: this.#conflicts.length > 0 ? await this.#files.indexWithConflicts(this.#conflicts) : this.#files.index,
      hidden: [...this.#copies, ...this.#setup.packages, ...this.#setup.generated.keys()],
      hooks: this.#setup.hooks,
      historyEnds: wholeHistory ? [] : await this.context.historyEnds(this.#parents),
    });
  }

  #baseline(): Baseline {
    // A conflict in a reserved file can be resolved only by editing it.
    const conflicted = new Set(
      this.#conflicts.map(({ path }) => toBytes(path)).flatMap((path) => [path, ...parentFolders(path)]),
    );
    const reserved = [...this.context.reserved].filter((path) => !conflicted.has(path));
    const fixed = [...reserved, ...this.#copies, ...this.#setup.packages];
    return { tree: this.tree, fixed, generated: [...this.#setup.generated] };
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
