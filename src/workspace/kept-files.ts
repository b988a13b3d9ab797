import { readdirSync, type Stats } from "node:fs";
import { posix } from "node:path";
import { dependencyFolder, isInstalled, isToolCache } from "./file-kinds.ts";
import { absolutePath, isWithin, lstatIn, parentFolders, readRegularFile } from "./safe-paths.ts";
import type { TreeSummary } from "./tree-summary.ts";

/**
 * `installed` by `setup` from the manifests, `built` by `setup` from any of the project's files, or in the `cache` of a
 * tool that notices by itself when an entry is missing or out of date.
 */
type Kind = "installed" | "built" | "cache";

interface SetupRun {
  passed: boolean;
  /** `setup` rewrote tracked files, as a generator does. */
  editedTracked: boolean;
  /** The paths in the tree. */
  tracked: readonly string[];
  /** The files from `copy`. */
  copies: readonly string[];
}

/** A hard link that a package manager adds elsewhere changes a file's ctime, so linked files go by their mtime. */
const stampOf = (stats: Stats): string =>
  stats.isDirectory() ? "folder" : `${stats.mode} ${stats.size} ${stats.nlink > 1 ? stats.mtimeMs : stats.ctimeMs}`;

const lastTwoNames = (path: string): string => path.split("/").slice(-2).join("/");

/**
 * Decides which of a worktree's untracked files may outlive a checkout, so that a gate sees only what it would see in
 * a fresh clone. Those are the files that `setup` made, while they are unchanged and up to date, and Cargo's `target`.
 * In each method, `outermost` lists the outermost untracked files and folders, and the submodules.
 */
export class KeptFiles {
  readonly #kept = new Map<string, { kind: Kind; stamp: string }>();
  /** The tree on which `setup` last passed. */
  #setupTree: TreeSummary | undefined;
  /** The kinds of `setup`'s files that go out of date when any source file changes. */
  readonly #madeFromSource = new Set<Kind>();
  /** True while all that `setup` made is present and up to date. */
  isSetUp = false;

  constructor(private readonly root: string) {}

  has(path: string): boolean {
    return this.#kept.has(path);
  }

  /** The folders of packages that `setup` made, such as `node_modules`. */
  dependencyFolders(): string[] {
    return [...this.#kept.keys()].filter((path) => dependencyFolder(path) === path);
  }

  /** Records what `setup` left. */
  recordSetup(
    outermost: readonly string[],
    tree: TreeSummary,
    { passed, editedTracked, tracked, copies }: SetupRun,
  ): void {
    if (editedTracked) this.#madeFromSource.add("built");
    const sources = new Map(tracked.filter((path) => !/(^|\/)\./.test(path)).map((path) => [lastTwoNames(path), path]));
    const submodules = new Set(tree.submodules.keys());
    for (const [path, stats] of this.#walk(outermost, () => true)) {
      const stamp = stampOf(stats);
      if (this.#kept.get(path)?.stamp === stamp || copies.includes(path)) continue;
      const installed = isInstalled(path) || isWithin(path, submodules);
      const inCargoTarget = !installed && this.#isInCargoTarget(path);
      const isCache = inCargoTarget || (installed && isToolCache(path));
      this.#kept.set(path, { kind: isCache ? "cache" : installed ? "installed" : "built", stamp });

      if (!stats.isFile() || stats.size === 0) continue;
      if (!installed) this.#madeFromSource.add("built");
      // `pip install .` and `file:` dependencies install copies of the project's own files.
      else if (this.#isCopyOf(path, sources.get(lastTwoNames(path)))) this.#madeFromSource.add("installed");
    }
    this.#setupTree = passed ? tree : undefined;
    this.isSetUp = passed;
  }

  /** Records the caches that the gate left. */
  recordCaches(outermost: readonly string[]): void {
    const caches = outermost.filter((path) => this.#isInCargoTarget(path));
    for (const [path, stats] of this.#walk(caches, () => true)) {
      this.#kept.set(path, { kind: "cache", stamp: stampOf(stats) });
    }
  }

  /** Forgets what has been changed or is out of date for `tree`, and returns the outermost paths that must be removed. */
  prune(outermost: readonly string[], tree: TreeSummary, copies: readonly string[]): string[] {
    const copyFolders = new Set(copies.flatMap(parentFolders));
    const present = new Map(this.#walk(outermost, (folder) => this.has(folder) || copyFolders.has(folder)));
    for (const path of copies) present.delete(path);

    const stale = new Set(tree.contentDigest === this.#setupTree?.contentDigest ? [] : this.#madeFromSource);
    if (tree.manifestsDigest !== this.#setupTree?.manifestsDigest) stale.add("installed");
    for (const [path, { kind, stamp }] of this.#kept) {
      const stats = present.get(path);
      if (stats && stampOf(stats) === stamp) continue;
      if (kind === "cache") this.#kept.delete(path);
      else stale.add(kind);
    }
    // Few package managers notice a damaged package or remove an unlisted one, so they start from an empty folder.
    if (stale.has("installed")) stale.add("built");
    if (stale.size > 0) this.isSetUp = false;
    for (const [path, { kind }] of this.#kept) if (stale.has(kind)) this.#kept.delete(path);

    const stays = (path: string): boolean =>
      this.has(path) || (copyFolders.has(path) && !!present.get(path)?.isDirectory());
    const unwanted = new Set([...present.keys()].filter((path) => !stays(path)));
    return [...unwanted].filter((path) => !unwanted.has(posix.dirname(path)));
  }

  /** Follows no link. It skips each `.git`, in which any git command may write. */
  *#walk(paths: readonly string[], enter: (folder: string) => boolean): Generator<[string, Stats]> {
    for (const path of paths) {
      const stats = lstatIn(this.root, path);
      if (!stats) continue;
      yield [path, stats];
      if (!stats.isDirectory() || !enter(path)) continue;
      const names = readdirSync(absolutePath(this.root, path), "latin1").filter((name) => name !== ".git");
      yield* this.#walk(
        names.map((name) => `${path}/${name}`),
        enter,
      );
    }
  }

  /** Maven also builds into `target`, and leaves the classes of deleted sources there. */
  #isInCargoTarget(path: string): boolean {
    const [, crate] = /^(|.*?\/)target(\/|$)/.exec(path) ?? [];
    return crate !== undefined && lstatIn(this.root, `${crate}Cargo.toml`) !== undefined;
  }

  #isCopyOf(path: string, source: string | undefined): boolean {
    const content = source === undefined ? undefined : readRegularFile(this.root, source);
    return content !== undefined && readRegularFile(this.root, path)?.equals(content) === true;
  }
}
