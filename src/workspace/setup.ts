import { compareTrees, editTree, type FileVersion } from "../git/trees.ts";
import type { Outcome } from "../model/ports/workspace.ts";
import type { Tree } from "../model/task.ts";
import { runCommandLines } from "./commands.ts";
import { installedHooks } from "./commit-hooks.ts";
import type { WorkspaceContext } from "./context.ts";
import type { InstalledHooks } from "./dot-git.ts";
import { isInstalled } from "./file-kinds.ts";
import { KeptFiles } from "./kept-files.ts";
import { isWithin, retryWithAccess } from "./safe-paths.ts";
import { digestOf, takeSnapshot } from "./snapshot.ts";
import type { WorkingFiles } from "./working-files.ts";

/** Runs the `setup` command in one worktree, and knows what it made there. `copies` are the files from `copy`. */
export class WorktreeSetup {
  hooks: InstalledHooks | undefined;
  /** The folders of packages that `setup` made. */
  packages: string[] = [];
  /** The digests of the other files that `setup` made and git does not ignore. */
  readonly generated = new Map<string, string>();

  readonly #kept: KeptFiles;
  /** The tracked files that `setup` rewrote, apart from lock files. */
  #edits = new Map<string, FileVersion>();

  constructor(
    private readonly context: WorkspaceContext,
    private readonly files: WorkingFiles,
  ) {
    this.#kept = new KeptFiles(files.root);
  }

  get isDone(): boolean {
    return this.#kept.isSetUp;
  }

  /** Runs `setup` on a checkout of `tree`. Its edits to tracked files are undone, since they are not the agent's work. */
  async run(tree: Tree, copies: readonly string[], signal: AbortSignal): Promise<Outcome> {
    const { context, files } = this;
    const { setup } = context.project.config;
    const summary = await context.summarize(tree);
    // Submodules are recorded even without a command, so that the next checkout need not fill them again.
    if (!setup && summary.submodules.size === 0) return { passed: true };
    if (setup) context.emit({ type: "notice", level: "info", text: `Setting up a worktree: ${setup}` });
    const outcome = await runCommandLines(context, { setup }, files.root, signal);

    const { changed, untracked } = await files.status();
    this.#edits = new Map();
    if (changed.length > 0) {
      const fixed = [...context.reserved, ...untracked, ...changed.filter(isInstalled)];
      const edited = await takeSnapshot(context, files, { tree, fixed, generated: [] });
      for (const [path, { to }] of await compareTrees(context.git, tree, edited.tree)) this.#edits.set(path, to);
      await files.reset(tree);
    }

    const [outermost, tracked] = await Promise.all([this.#outermost(tree), files.listIndex()]);
    const run = { passed: outcome.passed, editedTracked: this.#edits.size > 0, tracked, copies };
    await retryWithAccess(files.root, async () => this.#kept.recordSetup(outermost, summary, run));
    this.packages = this.#kept.dependencyFolders();
    const packages = new Set(this.packages);
    for (const path of untracked) if (!isWithin(path, packages)) this.generated.set(path, digestOf(files.root, path));
    this.hooks = installedHooks(files.root);
    return outcome;
  }

  /** The tracked files as `setup` would leave them in a fresh clone of `tree`. */
  withEdits(tree: Tree): Promise<Tree> {
    return editTree(this.context.git, tree, this.#edits);
  }

  /** Removes every untracked file that a fresh clone of `tree` would not have after `setup`, apart from caches. */
  async removeOtherFiles(tree: Tree, copies: readonly string[]): Promise<void> {
    const { context, files } = this;
    const [outermost, summary] = await Promise.all([this.#outermost(tree), context.summarize(tree)]);
    await files.remove(await retryWithAccess(files.root, async () => this.#kept.prune(outermost, summary, copies)));
    this.packages = this.packages.filter((path) => this.#kept.has(path));
    for (const path of this.generated.keys()) if (!this.#kept.has(path)) this.generated.delete(path);
  }

  /** Call it after a gate, so that the next checkout keeps the caches that the gate filled. */
  async keepCaches(tree: Tree): Promise<void> {
    if (!(await this.context.summarize(tree)).hasCargoManifest) return;
    const outermost = await this.files.listUntracked();
    await retryWithAccess(this.files.root, async () => this.#kept.recordCaches(outermost));
  }

  async #outermost(tree: Tree): Promise<string[]> {
    const [untracked, { submodules }] = await Promise.all([this.files.listUntracked(), this.context.summarize(tree)]);
    return [...untracked, ...submodules.keys()];
  }
}
