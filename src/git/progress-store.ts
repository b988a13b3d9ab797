import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import * as z from "zod";
import { UserError } from "../errors.ts";
import type { ProgressStore } from "../model/ports/state.ts";
import { noProgress, Progress } from "../model/progress.ts";
import type { Commit } from "../model/task.ts";
import { parseJson } from "../text/parse.ts";
import type { Git } from "./git.ts";
import { lazy } from "../cache.ts";
import { forgetWork, keepWork, shelveWork } from "./work-branch.ts";

/** Progress with the time at which it was saved, so that two machines can tell whose is newer. */
export const SavedProgress = z.object({ version: z.literal(1), savedAt: z.number(), progress: Progress });
export type SavedProgress = z.infer<typeof SavedProgress>;

/** Keeps one JSON file for each task. The files are in the git directory, beside the commits that they name. */
export class FileProgressStore implements ProgressStore {
  readonly #folder: string;

  /** A random id that identifies this clone. */
  readonly id = lazy(async () => {
    const file = join(this.#folder, "clone-id");
    if (!existsSync(file)) await this.#write(file, randomUUID());
    return readFileSync(file, "utf8");
  });

  constructor(
    private readonly git: Git,
    gitDir: string,
  ) {
    this.#folder = join(gitDir, "ralph", "progress");
  }

  async load(key: string): Promise<Progress> {
    return this.saved(key)?.progress ?? noProgress;
  }

  async keys(): Promise<string[]> {
    const names = existsSync(this.#folder) ? readdirSync(this.#folder) : [];
    return names.filter((name) => name.endsWith(".json")).map((name) => name.slice(0, -".json".length));
  }

  async save(key: string, progress: Progress): Promise<void> {
    // The earlier progress may come from a machine whose clock is ahead, and this must still count as newer.
    const savedAt = Math.max(Date.now(), (this.saved(key)?.savedAt ?? 0) + 1);
    await this.restore(key, { version: 1, savedAt, progress });
  }

  shelve(key: string, commit: Commit): Promise<string> {
    return shelveWork(this.git, key, commit);
  }

  async remove(key: string): Promise<void> {
    await forgetWork(this.git, key);
    rmSync(this.#file(key), { force: true });
  }

  saved(key: string): SavedProgress | undefined {
    const file = this.#file(key);
    if (!existsSync(file)) return undefined;
    const text = readFileSync(file, "utf8");
    try {
      return SavedProgress.parse(JSON.parse(text.trim()));
    } catch (cause) {
      throw new UserError(
        `${file} is damaged, or was written by a newer Ralph.`,
        `Upgrade Ralph, or delete the file. Any work that it names stays on the branch ralph/${key}.`,
        { cause, concernsOneTask: true },
      );
    }
  }

  isDamaged(key: string): boolean {
    const file = this.#file(key);
    return existsSync(file) && !SavedProgress.safeParse(parseJson(readFileSync(file, "utf8").trim())).success;
  }

  /** Saves progress and keeps its `savedAt`. */
  async restore(key: string, saved: SavedProgress): Promise<void> {
    const commit = saved.progress.work?.commit;
    if (commit && commit !== this.saved(key)?.progress.work?.commit) await keepWork(this.git, key, commit);
    await this.#write(this.#file(key), `${JSON.stringify(saved, undefined, 2)}\n`);
  }

  #file(key: string): string {
    return join(this.#folder, `${key}.json`);
  }

  async #write(file: string, text: string): Promise<void> {
    mkdirSync(this.#folder, { recursive: true });
    await writeFileAtomic(file, text);
  }
}
