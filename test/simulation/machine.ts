/** What a machine keeps on its disk, which outlasts a killed runner. */
import type { ProgressStore, Workspace, Worktree } from "../../src/model/ports.ts";
import { noProgress, Progress } from "../../src/model/progress.ts";
import type { Audit } from "./audit.ts";
import { type Files, type Objects, passesGate } from "./objects.ts";
import type { Runner } from "./runner.ts";

export interface Folder {
  owner: Runner;
  files: Files;
  /** The commit that is checked out. */
  head?: string;
  tag?: string;
}

const GATE_TIME = 5000;

export class Machine {
  readonly folders = new Map<string, Folder>();
  readonly #progress = new Map<string, Progress>();
  readonly #shelved: string[] = [];
  readonly #passed = new Set<string>();

  constructor(
    readonly objects: Objects,
    readonly audit: Audit,
  ) {}

  get kept() {
    return [...this.#shelved, ...[...this.#progress.values()].flatMap(({ work }) => work?.commit ?? [])];
  }

  store: ProgressStore = {
    load: async (key) => this.#progress.get(key) ?? noProgress,
    keys: async () => [...this.#progress.keys()],
    save: async (key, progress) => void this.#progress.set(key, Progress.parse(progress)),
    shelve: async (key, commit) => `${key}-${this.#shelved.push(commit)}`,
    remove: async (key) => void this.#progress.delete(key),
  };

  workspace(runner: Runner): Workspace {
    return {
      ...runner.local({
        hasPassed: async (tree: string) => this.#passed.has(tree),
        markPassed: async (tree: string) => void this.#passed.add(tree),
      }),
      findLeak: async () => undefined,
      use: async (_tree, work) => {
        const [path, folder] = [this.audit.serial(), { owner: runner, files: {} } as Folder];
        this.folders.set(path, folder);
        try {
          return await work(this.#worktree(path, folder));
        } finally {
          if (!folder.tag) this.folders.delete(path);
        }
      },
      recover: async (save) => {
        for (const [path, folder] of this.folders) {
          if (folder.owner.alive) continue;
          folder.owner = runner;
          if (folder.tag) await save(folder.tag, this.objects.tree(folder.files));
          if (folder.tag) this.audit.seen.add("a recovered worktree");
          this.folders.delete(path);
        }
      },
    };
  }

  #worktree(path: string, folder: Folder): Worktree {
    const { objects, audit } = this;
    const effects: Pick<Worktree, "checkout" | "gate" | "snapshot" | "tag"> = {
      checkout: async ({ tree, parents }) =>
        void Object.assign(folder, { files: objects.files(tree), head: parents[0] }),
      snapshot: async () => objects.tree(folder.files),
      tag: async (tag) => void (folder.tag = tag),
      async gate(signal) {
        await folder.owner.clock.sleep(GATE_TIME, signal);
        const passed = passesGate(folder.files);
        audit.gated(objects.tree(folder.files), passed);
        return passed ? { passed } : { passed, output: "A test fails." };
      },
    };
    return {
      ...folder.owner.local(effects),
      path,
      prepare: async () => ({ passed: true }),
      watchSubmodules: async () => async () => [],
      runHooks: async (message) => ({ passed: true, message }),
    };
  }
}
