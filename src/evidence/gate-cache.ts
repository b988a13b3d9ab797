import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { ifMissing } from "../files.ts";
import type { Tree } from "../model/task.ts";

const KEPT = 1000;

/** Remembers a text for each tree that the gate has run on. Each has a file of its own, so runs share them without a lock. */
export class GateCache {
  constructor(
    private readonly folder: string,
    private readonly commands: { setup?: string; build?: string; test?: string },
    /** Identifies a tree by the files that a gate may depend on, so trees that differ only in others share an entry. */
    private readonly contentOf: (tree: Tree) => Promise<string>,
  ) {}

  async read(tree: Tree): Promise<string | undefined> {
    return readFile(await this.#file(tree), "utf8").catch(ifMissing);
  }

  async write(tree: Tree, text: string): Promise<void> {
    mkdirSync(this.folder, { recursive: true });
    await writeFileAtomic(await this.#file(tree), text, { fsync: false });
    const files = readdirSync(this.folder).map((name) => join(this.folder, name));
    if (files.length < 2 * KEPT) return;
    const dated = files.map((file) => ({ file, at: statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0 }));
    for (const { file } of dated.sort((a, b) => b.at - a.at).slice(KEPT)) rmSync(file, { force: true });
  }

  async #file(tree: Tree): Promise<string> {
    const { setup, build, test } = this.commands;
    // Entries of version 1 must not be found, since those gates could pass thanks to an earlier build's output.
    const key = JSON.stringify({ version: 2, setup, build, test, content: await this.contentOf(tree) });
    return join(this.folder, createHash("sha256").update(key).digest("hex"));
  }
}
