import { isAbsolute, join } from "node:path";
import type { Git } from "../../../git/git.ts";
import type { Commit } from "../../../model/task.ts";
import { uncommitted } from "../forge/branches.ts";
import { buildCatalog, type Catalog, type CatalogTask, tasksOf } from "./catalog.ts";
import { type Blob, type FileContent, listBlobs, readBlobs, readFromDisk } from "./file-content.ts";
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
  /** By blob and path, so that landing a task parses only the one file that changed. */
  #parsed = new Map<string, FileContent>();

  constructor(
    private readonly git: Git,
    private readonly root: string,
    private readonly location: Location,
    readonly outsideGit: readonly string[] = [],
  ) {}

  async catalog(commit: Commit): Promise<Catalog> {
    const contents = [...(await this.#committed(commit)), ...(await readAllFromDisk(this.root, this.outsideGit))];
    return buildCatalog(this.location, new Map(contents));
  }

  /** The tasks of the files that have uncommitted edits, as they are on disk. */
  async edited(): Promise<CatalogTask[]> {
    const { folder, file = folder } = this.location;
    const paths = isAbsolute(file) ? [] : (await uncommitted(this.git, [file])).map(({ path }) => path);
    const edited = paths.filter((path) => roleOf(this.location, path) === "work");
    return tasksOf(await readCatalog(this.root, this.location, edited));
  }

  async blobs(commit: Commit): Promise<Blob[]> {
    const { folder } = this.location;
    if (isAbsolute(folder)) return [];
    const blobs = await listBlobs(this.git, commit, [`${folder}/`, `${join(folder, ARCHIVE)}/`]);
    return blobs.filter(({ path }) => roleOf(this.location, path));
  }

  async #committed(commit: Commit): Promise<Map<string, FileContent>> {
    const blobs = await this.blobs(commit);
    const known = this.#parsed;
    const unknown = blobs.filter(({ id, path }) => !known.has(id + path));
    const fresh = await readBlobs(this.git, unknown);
    const contentOf = (blob: Blob): FileContent => fresh.get(blob) ?? known.get(blob.id + blob.path) ?? {};
    this.#parsed = new Map(blobs.map((blob) => [blob.id + blob.path, contentOf(blob)]));
    return new Map(blobs.map((blob) => [blob.path, contentOf(blob)]));
  }
}
