import { copyFileSync, mkdirSync } from "node:fs";
import { toBytes, toText } from "../git/trees.ts";
import { messageOf } from "../errors.ts";
import { entries, type GitOptions } from "../git/git.ts";
import type { Conflict } from "../model/ports/repository.ts";
import type { Tree } from "../model/task.ts";
import { MINUTE } from "../text/units.ts";
import { statWithoutLinks, absolutePath, lstatIn, remove, retryWithAccess } from "./safe-paths.ts";
import type { WorkspaceContext } from "./context.ts";

/** Git would wait for ever on a named pipe that is called `.gitignore`. */
const STUCK_MS = 10 * MINUTE;
/** Git only warns about a folder that it may not read or change, and Ralph treats that as a failure. */
const NO_ACCESS = /(could not open directory|unable to unlink|cannot lstat) .*Permission denied/;
/** Git's error for a file that is not in the `working-tree-encoding` that its attributes name. */
const MISENCODED = /fatal: (?:BOM is \w+ in|failed to encode|encoding) '(.+)' (?:if encoded|from) /;

export interface FileStatus {
  /** Tracked, and changed or gone. */
  changed: string[];
  /** Neither tracked nor ignored. A nested repository is one entry, which ends in a slash. */
  untracked: string[];
}

/**
 * Runs git on a folder's files, with the user's git directory and an index that the agent cannot reach. It never uses
 * `git add` or `git status`, which would run git in a nested repository with settings that the agent chose.
 */
export class WorkingFiles {
  readonly #staged = new Set<string>();

  constructor(
    private readonly context: WorkspaceContext,
    readonly root: string,
    readonly gitDir = context.project.gitDir,
    readonly index = `${root}.index`,
  ) {}

  /** Makes the tracked files those of the tree. Git writes only what differs, and never through a link. */
  async reset(tree: Tree): Promise<void> {
    mkdirSync(this.root, { recursive: true });
    // A file that was staged may differ from what a clone would write, as in its line endings, so git writes it again.
    await this.remove([...this.#staged]);
    this.#staged.clear();
    await this.#git(["read-tree", "--reset", "-u", tree]);
  }

  /** Removes the index, so that the next `reset` writes every file. */
  removeIndex(): Promise<void> {
    return remove(this.index);
  }

  /** Makes the index that of the tree, even if a killed git had locked it, and leaves the files as they are. */
  async restoreIndex(tree: Tree): Promise<void> {
    await remove(`${this.index}.lock`);
    // `--reset` keeps the files' recorded sizes, without which git would hash a file to see that it has grown.
    await this.#git(["read-tree", "--reset", tree]);
  }

  async status(): Promise<FileStatus> {
    const listed = entries(await this.#git(["ls-files", "-z", "-t", "--modified", "--others", "--exclude-standard"]));
    const marked = (tag: string): string[] =>
      listed.filter((line) => line.startsWith(tag)).map((line) => line.slice(2));
    return { changed: marked("C"), untracked: marked("?") };
  }

  /** The outermost untracked files and folders, including ignored ones. */
  async listUntracked(): Promise<string[]> {
    const listed = entries(await this.#git(["ls-files", "-z", "--others", "--directory"]));
    return listed.map((path) => path.replace(/\/$/, ""));
  }

  /** The paths in this index, or in another. */
  async listIndex(index = this.index): Promise<string[]> {
    return entries(await this.#git(["ls-files", "-z"], { env: { GIT_INDEX_FILE: index } }));
  }

  /** Those of the paths that git would commit as pointers to Git LFS files. */
  async storedInLfs(paths: readonly string[]): Promise<string[]> {
    if (!this.context.settings.overrides.some(([key]) => key.startsWith("filter.lfs."))) return [];
    const filters = await this.#git(["check-attr", "-z", "--stdin", "filter"], { input: `${paths.join("\0")}\0` });
    const fields = filters.split("\0");
    return paths.filter((_, index) => fields[3 * index + 2] === "lfs");
  }

  /** Takes these paths into the index as they are now, and returns its tree. */
  async stage({ present, gone }: Record<"present" | "gone", string[]>): Promise<Tree> {
    await this.#update(["--force-remove"], gone);
    await this.#add(present);
    for (const path of present) this.#staged.add(path);
    return this.#git(["write-tree"]);
  }

  /** Makes a new index of every file that is not ignored, and stores no content. Returns the nested repositories. */
  async indexWithoutStoring(): Promise<string[]> {
    await this.removeIndex();
    const { untracked } = await this.status();
    const files = untracked.filter((path) => !path.endsWith("/"));
    await this.#update(["--add", "--info-only"], files);
    return untracked.filter((path) => path.endsWith("/"));
  }

  /** Returns the path of a copy of the index in which the conflicts are unresolved. */
  async indexWithConflicts(conflicts: readonly Conflict[]): Promise<string> {
    const index = `${this.index}-merge`;
    const noObject = "0".repeat(this.context.settings.objectFormat === "sha1" ? 40 : 64);
    const lines = conflicts.flatMap(({ path, stages }) =>
      stages.length > 0 ? [`0 ${noObject}\t${path}`, ...stages] : [],
    );
    copyFileSync(this.index, index);
    const input = toBytes(lines.map((line) => `${line}\0`).join(""));
    await this.#git(["update-index", "-z", "--index-info"], { input, env: { GIT_INDEX_FILE: index } });
    return index;
  }

  async remove(paths: readonly string[]): Promise<void> {
    await retryWithAccess(this.root, async () => {
      for (const path of paths.map((listed) => listed.replace(/\/$/, ""))) {
        if (statWithoutLinks(this.root, path)) await remove(absolutePath(this.root, path));
      }
    });
  }

  /** Git stages nothing if one file is not in its declared encoding. That file is stored as it is, so that no work is lost. */
  async #add(paths: readonly string[]): Promise<void> {
    try {
      await this.#update(["--add", "--replace"], paths);
    } catch (error) {
      const path = toBytes(MISENCODED.exec(messageOf(error))?.[1] ?? "");
      if (!paths.includes(path)) throw error;
      const blob = await this.#git(["hash-object", "-w", "--no-filters", "--", toText(path)]);
      const mode = (lstatIn(this.root, path)?.mode ?? 0) & 0o100 ? "100755" : "100644";
      await this.#git(["update-index", "--replace", "-z", "--index-info"], { input: `${mode} ${blob}\t${path}\0` });
      await this.#add(paths.filter((other) => other !== path));
    }
  }

  async #update(flags: readonly string[], paths: readonly string[]): Promise<void> {
    if (paths.length === 0) return;
    await this.#git(["update-index", ...flags, "-z", "--stdin"], { input: `${paths.join("\0")}\0` });
  }

  #git(args: readonly string[], { input, env }: Pick<GitOptions, "input" | "env"> = {}): Promise<string> {
    const { git, settings, project } = this.context;
    const location = { GIT_DIR: this.gitDir, GIT_WORK_TREE: this.root, GIT_INDEX_FILE: this.index };
    const options = {
      cwd: this.root,
      config: settings.overrides,
      input,
      env: { ...location, RALPH_CHECKOUT: project.root, ...env },
    };
    return retryWithAccess(this.root, async () => {
      const { exitCode, stdout, stderr } = await git.attempt(args, {
        ...options,
        encoding: "latin1",
        silenceMs: STUCK_MS,
      });
      if (exitCode !== 0 || NO_ACCESS.test(stderr)) throw new Error(`git ${args.join(" ")} failed: ${stderr}`);
      return stdout;
    });
  }
}
