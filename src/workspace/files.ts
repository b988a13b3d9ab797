import { copyFileSync, mkdirSync } from "node:fs";
import { messageOf } from "../errors.ts";
import { entries, type GitOptions } from "../git/git.ts";
import type { Conflict } from "../model/ports.ts";
import type { Tree } from "../model/task.ts";
import { despitePipes, inspect, locate, look, readPlain, remove, toBytes, withAccess } from "./disk.ts";
import type { Site } from "./context.ts";

/** Of a folder that it may not read or change, git only warns. */
const SHUT_OUT = /(could not open directory|unable to unlink|cannot lstat) .*Permission denied/;
/** A file is not in the `working-tree-encoding` that its attributes name. */
const MISENCODED = /fatal: (BOM is |failed to encode |encoding .* is not the same)/;

export interface Survey {
  /** Tracked, and changed or gone. */
  changed: string[];
  /** Neither tracked nor ignored. A repository within is one entry, with a slash at its end. */
  untracked: string[];
}

/**
 * A folder as git sees it, through the user's git directory and an index that the agent cannot reach. `git add` and
 * `git status` are never used: they run git in a nested repository, under whatever settings the agent gave that.
 */
export class Files {
  readonly root: string;
  readonly gitDir: string;
  readonly index: string;
  readonly #site: Site;

  constructor(site: Site, { root, gitDir, index }: Pick<Files, "root" | "gitDir" | "index">) {
    this.#site = site;
    this.root = root;
    this.gitDir = gitDir;
    this.index = index;
  }

  /** Makes the tracked files those of the tree. Git writes only what differs, and never through a link. */
  async reset(tree: Tree): Promise<void> {
    mkdirSync(this.root, { recursive: true });
    await this.#git(["read-tree", "--reset", "-u", tree]);
  }

  /** Replaces the index with one of the tree, and leaves the files as they are. */
  async startOver(tree: Tree): Promise<void> {
    await Promise.all([remove(this.index), remove(`${this.index}.lock`)]);
    await this.#git(["read-tree", tree]);
  }

  async survey(): Promise<Survey> {
    const listed = entries(await this.#git(["ls-files", "-z", "-t", "--modified", "--others", "--exclude-standard"]));
    const marked = (tag: string): string[] =>
      listed.filter((line) => line.startsWith(tag)).map((line) => line.slice(2));
    return { changed: marked("C"), untracked: marked("?") };
  }

  /** All that is not tracked, ignored or not: each file, and with a slash each outermost folder. */
  async others(): Promise<string[]> {
    const outermost = entries(await this.#git(["ls-files", "-z", "--others", "--directory"]));
    if (!outermost.some((path) => path.endsWith("/"))) return outermost;
    return [...new Set([...outermost, ...entries(await this.#git(["ls-files", "-z", "--others"]))])];
  }

  /** The paths in another index. */
  async listIndex(index: string): Promise<string[]> {
    return entries(await this.#git(["ls-files", "-z"], { env: { GIT_INDEX_FILE: index } }));
  }

  /** Takes these paths into the index as they are now, and returns its tree. */
  async record({ present, gone }: Record<"present" | "gone", string[]>): Promise<Tree> {
    await this.#update(["--force-remove"], gone);
    await this.#add(present);
    return this.#git(["write-tree"]);
  }

  /** Makes a new index of all that is not ignored, and stores no file. Returns the repositories within. */
  async memorize(): Promise<string[]> {
    await remove(this.index);
    const { untracked } = await this.survey();
    const files = untracked.filter((path) => !path.endsWith("/"));
    await this.#update(["--add", "--info-only"], files);
    return untracked.filter((path) => path.endsWith("/"));
  }

  /** Returns the path of an index like this one, in which the conflicts are unresolved. */
  async withConflicts(conflicts: readonly Conflict[]): Promise<string> {
    const index = `${this.index}-merge`;
    const nothing = "0".repeat(this.#site.settings.objectFormat === "sha1" ? 40 : 64);
    const orders = conflicts.flatMap(({ path, stages }) =>
      stages.length > 0 ? [`0 ${nothing}\t${path}`, ...stages] : [],
    );
    copyFileSync(this.index, index);
    const input = toBytes(orders.map((order) => `${order}\0`).join(""));
    await this.#git(["update-index", "-z", "--index-info"], { input, env: { GIT_INDEX_FILE: index } });
    return index;
  }

  async remove(paths: readonly string[]): Promise<void> {
    await withAccess(this.root, async () => {
      for (const path of paths.map((listed) => listed.replace(/\/$/, ""))) {
        if (inspect(this.root, path)) await remove(locate(this.root, path));
      }
    });
  }

  /** Git gives up on all for one file that it cannot convert. Halving finds that one, which is then taken as it is. */
  async #add(paths: readonly string[]): Promise<void> {
    try {
      await this.#update(["--add", "--replace"], paths);
    } catch (error) {
      if (!MISENCODED.test(messageOf(error))) throw error;
      const [path = "", ...others] = paths;
      if (others.length === 0) return this.#addVerbatim(path);
      await this.#add(paths.slice(0, paths.length / 2));
      await this.#add(paths.slice(paths.length / 2));
    }
  }

  async #addVerbatim(path: string): Promise<void> {
    const blob = await this.#git(["hash-object", "-w", "--stdin"], {
      input: readPlain(this.root, path)?.toString("latin1"),
    });
    const mode = (look(this.root, path)?.mode ?? 0) & 0o100 ? "100755" : "100644";
    await this.#git(["update-index", "--replace", "-z", "--index-info"], { input: `${mode} ${blob}\t${path}\0` });
  }

  async #update(flags: readonly string[], paths: readonly string[]): Promise<void> {
    if (paths.length === 0) return;
    await this.#git(["update-index", ...flags, "-z", "--stdin"], { input: `${paths.join("\0")}\0` });
  }

  #git(args: readonly string[], { input, env }: Pick<GitOptions, "input" | "env"> = {}): Promise<string> {
    const { git, settings, project } = this.#site;
    const place = { GIT_DIR: this.gitDir, GIT_WORK_TREE: this.root, GIT_INDEX_FILE: this.index };
    const options = {
      cwd: this.root,
      config: settings.overrides,
      input,
      env: { ...place, RALPH_CHECKOUT: project.root, ...env },
    };
    return withAccess(this.root, async () => {
      const running = git.attempt(args, { ...options, encoding: "latin1" });
      const { exitCode, stdout, stderr } = await despitePipes(this.root, running);
      if (exitCode !== 0 || SHUT_OUT.test(stderr)) throw new Error(`git ${args.join(" ")} failed: ${stderr}`);
      return stdout;
    });
  }
}
