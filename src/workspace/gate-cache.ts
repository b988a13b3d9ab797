import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { ifMissing } from "../files.ts";
import { entries } from "../git/git.ts";
import type { Tree } from "../model/task.ts";
import type { WorkspaceContext } from "./context.ts";

const KEPT = 1000;

/** Remembers the trees that have passed the gate. Each has a file of its own, so that runs can share them without a lock. */
export class GateCache {
  readonly #folder: string;

  constructor(private readonly context: WorkspaceContext) {
    this.#folder = join(context.project.stateDir, "passed");
  }

  /** The tracked files that the gate rewrote when the tree passed. Undefined if it has not passed. */
  async read(tree: Tree): Promise<string[] | undefined> {
    const text = await readFile(await this.#file(tree), "utf8").catch(ifMissing);
    return text === undefined ? undefined : entries(text);
  }

  async add(tree: Tree, dirtied: readonly string[]): Promise<void> {
    mkdirSync(this.#folder, { recursive: true });
    await writeFileAtomic(await this.#file(tree), dirtied.join("\0"), { fsync: false });
    const files = readdirSync(this.#folder).map((name) => join(this.#folder, name));
    if (files.length < 2 * KEPT) return;
    const dated = files.map((file) => ({ file, at: statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0 }));
    for (const { file } of dated.sort((a, b) => b.at - a.at).slice(KEPT)) rmSync(file, { force: true });
  }

  async #file(tree: Tree): Promise<string> {
    const { project, reserved } = this.context;
    const { setup, build, test } = project.config;
    const content = reserved.size > 0 ? (await this.context.summarize(tree)).contentDigest : tree;
    // Under version 1, a gate could pass thanks to an earlier build's output.
    const key = JSON.stringify({ version: 2, setup, build, test, content });
    return join(this.#folder, createHash("sha256").update(key).digest("hex"));
  }
}
