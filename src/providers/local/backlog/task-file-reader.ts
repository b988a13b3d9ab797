import { isAbsolute, join } from "node:path";
import { loadingCache } from "../../../cache.ts";
import type { Git } from "../../../git/git.ts";
import type { Commit } from "../../../model/task.ts";
import { uncommitted } from "../forge/branches.ts";
import { buildCatalog, type Catalog, type CatalogTask, tasksOf } from "./catalog.ts";
import { type CommittedFile, type FileContent, listBlobs, readBlobs, readFromDisk } from "./file-content.ts";
import { ARCHIVE, filesOnDisk, type Location, roleOf } from "./location.ts";

/** The task files as they are on disk: all of the location's, or just `paths`. */
export async function readCatalog(root: string, location: Location, paths?: readonly string[]): Promise<Catalog> {
  return buildCatalog(location, await readAllFromDisk(root, paths ?? (await filesOnDisk(root, location))));
}

async function readAllFromDisk(root: string, paths: readonly string[]): Promise<Map<string, FileContent>> {
  const contents = new Map<string, FileContent>();
  for (const path of paths) contents.set(path, await readFromDisk(root, path));
  return contents;
}

/** Reads a location's task files from a commit. Those that are kept `outsideGit` are read from disk. */
export class TaskFileReader {
  /** Every lane asks for the target's head at each step, so they share one reading of it. */
  readonly #commits = loadingCache(4, (commit) => this.#read(commit));
  /** By blob id and path, so that after a landing only the one file that changed is read. */
  #contents = new Map<string, FileContent>();

  constructor(
    private readonly git: Git,
    private readonly root: string,
    private readonly location: Location,
    readonly outsideGit: readonly string[] = [],
  ) {}

  async catalog(commit: Commit): Promise<Catalog> {
    const { contents, catalog } = await this.#commits.forceFetch(commit);
    if (this.outsideGit.length === 0) return catalog;
    return buildCatalog(this.location, new Map([...contents, ...(await readAllFromDisk(this.root, this.outsideGit))]));
  }

  /** The tasks, as they are on disk, of the files that differ from `commit` by uncommitted edits: of all, or of one. */
  async edited(commit: Commit, only?: string): Promise<CatalogTask[]> {
    const paths = (only ? [only] : await filesOnDisk(this.root, this.location)).filter(
      (path) => roleOf(this.location, path) === "work" && !isAbsolute(path) && !this.outsideGit.includes(path),
    );
    const [onDisk, { contents }] = [await readAllFromDisk(this.root, paths), await this.#commits.forceFetch(commit)];
    // Comparing the texts first spares a `git status` at nearly every step.
    const differing = paths.filter((path) => onDisk.get(path)?.file?.text !== contents.get(path)?.file?.text);
    const edited = (await uncommitted(this.git, differing)).map(({ path }) => path);
    return tasksOf(await readCatalog(this.root, this.location, edited));
  }

  async filesAt(commit: Commit): Promise<CommittedFile[]> {
    const { folder } = this.location;
    if (isAbsolute(folder)) return [];
    const files = await listBlobs(this.git, commit, [`${folder}/`, `${join(folder, ARCHIVE)}/`]);
    return files.filter(({ path }) => roleOf(this.location, path));
  }

  async #read(commit: Commit): Promise<{ contents: Map<string, FileContent>; catalog: Catalog }> {
    const files = await this.filesAt(commit);
    const known = this.#contents;
    const unknown = files.filter(({ id, path }) => !known.has(id + path));
    const fresh = await readBlobs(this.git, unknown);
    const contentOf = (file: CommittedFile): FileContent => fresh.get(file) ?? known.get(file.id + file.path) ?? {};
    this.#contents = new Map(files.map((file) => [file.id + file.path, contentOf(file)]));
    const contents = new Map(files.map((file) => [file.path, contentOf(file)]));
    return { contents, catalog: buildCatalog(this.location, contents) };
  }
}
