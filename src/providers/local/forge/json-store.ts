import { mkdir, readFile, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import type * as z from "zod";
import { UserError } from "../../../errors.ts";
import { ifMissing, namesIn } from "../../../files.ts";

interface StoreFormat<T> {
  schema: z.ZodType<T>;
  /** What a task without a file has. */
  empty: T;
  /** What an error calls such a file. */
  noun: string;
  /** What the user can do with a damaged file. */
  remedy(key: string): string;
}

/** A folder with one JSON file for each task. */
export class JsonStore<T extends object> {
  constructor(
    private readonly folder: string,
    private readonly format: StoreFormat<T>,
  ) {}

  async keys(): Promise<Set<string>> {
    return new Set((await namesIn(this.folder)).map((name) => basename(name, ".json")));
  }

  /** A `load` for many tasks, which opens no file for the tasks that have none. */
  async loader(): Promise<(key: string) => Promise<T>> {
    const keys = await this.keys();
    return async (key) => (keys.has(key) ? this.load(key) : this.format.empty);
  }

  async load(key: string): Promise<T> {
    const { format } = this;
    const text = await readFile(this.#path(key), "utf8").catch(ifMissing);
    if (text === undefined) return format.empty;
    try {
      return format.schema.parse(JSON.parse(text));
    } catch (cause) {
      const fix = `If a newer Ralph wrote it, upgrade. Otherwise ${format.remedy(key)}.`;
      throw new UserError(`${this.#path(key)} is not a ${format.noun} that this Ralph can read.`, fix, { cause });
    }
  }

  async update(key: string, change: (known: T) => Partial<T>): Promise<void> {
    const known = await this.load(key);
    await mkdir(this.folder, { recursive: true });
    await writeFileAtomic(this.#path(key), `${JSON.stringify({ ...known, ...change(known) }, undefined, 2)}\n`);
  }

  remove(key: string): Promise<void> {
    return rm(this.#path(key), { force: true });
  }

  #path(key: string): string {
    return join(this.folder, `${key}.json`);
  }
}
