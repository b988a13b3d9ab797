import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Tree } from "../model/task.ts";
import type { WorkspaceContext } from "./context.ts";

const KEPT = 1000;

/** Remembers the trees that have passed the gate. Each is an empty file, so that runs can share them without a lock. */
export class GateCache {
  readonly #folder: string;

  constructor(private readonly context: WorkspaceContext) {
    this.#folder = join(context.project.stateDir, "passed");
  }

  async has(tree: Tree): Promise<boolean> {
    return existsSync(await this.#file(tree));
  }

  async add(tree: Tree): Promise<void> {
    mkdirSync(this.#folder, { recursive: true });
    writeFileSync(await this.#file(tree), "");
    const files = readdirSync(this.#folder).map((name) => join(this.#folder, name));
    if (files.length < 2 * KEPT) return;
    const dated = files.map((file) => ({ file, at: statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0 }));
    for (const { file } of dated.sort((a, b) => b.at - a.at).slice(KEPT)) rmSync(file, { force: true });
  }

  async #file(tree: Tree): Promise<string> {
    const { project, reserved } = this.context;
    const { setup, build, test } = project.config;
    const content = reserved.size > 0 ? (await this.context.summarize(tree)).contentDigest : tree;
    const key = JSON.stringify({ version: 1, setup, build, test, content });
    return join(this.#folder, createHash("sha256").update(key).digest("hex"));
  }
}
