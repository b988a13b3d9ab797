import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import type { Git } from "../../../git/git.ts";
import type { Commit, Tree } from "../../../model/task.ts";
import { uncommitted } from "../forge/branches.ts";
import { type Catalog, buildCatalog, tasksOf, type CatalogTask, type FileProblem, type LoadedFile } from "./catalog.ts";
import { ARCHIVE, type Location, roleOf } from "./location.ts";
import { type Blob, type FileContent, listBlobs, readBlobs, readFromDisk } from "./file-content.ts";

/** The task files of a location: the `loose` ones as they are on disk, and the rest as a commit has them. */
export class TaskFileReader {
  readonly loose: ReadonlySet<string>;
  readonly #git: Git;
  readonly #root: string;
  readonly #location: Location;
  /** By blob and path, so that a task's landing costs the parsing of one file. */
  #parsed = new Map<string, FileContent>();

  constructor(git: Git, root: string, location: Location, loose: readonly string[]) {
    this.#git = git;
    this.#root = root;
    this.#location = location;
    this.loose = new Set(loose);
  }

  /** Without a commit, of the loose files alone. */
  async catalog(commit?: Commit): Promise<Catalog> {
    const contents = commit ? await this.#committed(commit) : new Map<string, FileContent>();
    for (const path of this.loose) contents.set(path, await readFromDisk(this.#root, path));
    const readings = [...contents]
      .sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }))
      .map(([path, { file, problem }]): LoadedFile => {
        const context = roleOf(this.#location, path) === "context";
        const hasTasks = file?.plans.some(({ items }) => items.length > 0);
        if (context) return { path, context, file: file?.format === "prd" ? file : undefined };
        return { path, context, file, problem: problem ?? (hasTasks ? undefined : this.#noTasks(path, file)) };
      });
    return buildCatalog(readings);
  }

  /** Of just these files, as they are on disk. */
  onDisk(paths: readonly string[]): Promise<Catalog> {
    return new TaskFileReader(this.#git, this.#root, this.#location, paths).catalog();
  }

  /** The tasks of the files that have uncommitted edits, as they are on disk. */
  async edited(): Promise<CatalogTask[]> {
    const { folder, file = folder } = this.#location;
    const paths = isAbsolute(file) ? [] : (await uncommitted(this.#git, [file])).map(({ path }) => path);
    return tasksOf(await this.onDisk(paths.filter((path) => roleOf(this.#location, path) === "work")));
  }

  async blobs(commit: Commit): Promise<Blob[]> {
    const { folder } = this.#location;
    if (isAbsolute(folder)) return [];
    const blobs = await listBlobs(this.#git, commit, [`${folder}/`, `${join(folder, ARCHIVE)}/`]);
    return blobs.filter(({ path }) => roleOf(this.#location, path));
  }

  /** The commit's tree with other text in one file. The user's index has no part in it. */
  async treeWith(commit: Commit, path: string, text: string): Promise<Tree> {
    const git = this.#git;
    const folder = await mkdtemp(join(tmpdir(), "ralph-index-"));
    try {
      const options = { env: { GIT_INDEX_FILE: resolve(folder, "index") } };
      const [old] = await listBlobs(git, commit, [path]);
      const id = await git.run(["hash-object", "-w", "--stdin"], { input: text });
      await git.run(["read-tree", "--no-sparse-checkout", commit], options);
      await git.run(["update-index", "--add", "--cacheinfo", old?.mode ?? "100644", id, path], options);
      return await git.run(["write-tree"], options);
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }

  async #committed(commit: Commit): Promise<Map<string, FileContent>> {
    const blobs = await this.blobs(commit);
    const known = this.#parsed;
    const fresh = await readBlobs(
      this.#git,
      blobs.filter(({ id, path }) => !known.has(id + path)),
    );
    const contentOf = (blob: Blob): FileContent => fresh.get(blob) ?? known.get(blob.id + blob.path) ?? {};
    this.#parsed = new Map(blobs.map((blob) => [blob.id + blob.path, contentOf(blob)]));
    return new Map(blobs.map((blob) => [blob.path, contentOf(blob)]));
  }

  /** Among other files, it may be someone's notes or a draft. An active plan would pass for a finished one. */
  #noTasks(path: string, file: FileContent["file"]): FileProblem {
    const fatal = path === this.#location.file || (file?.plans.some(({ status }) => status === "active") ?? false);
    const fix = "Ralph reads PRDs with `tasks` in their front matter, prd.json files, and checklists of `- [ ]` lines.";
    return { path, line: 1, text: "No task was found in this file.", fix, fatal };
  }
}
