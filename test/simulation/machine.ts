/** What a machine keeps on its disk, which outlasts a killed runner. */
import type { WorktreeTag } from "../../src/model/progress.ts";
import type { ProgressStore } from "../../src/model/ports/state.ts";
import type { Workspace, Worktree } from "../../src/model/ports/workspace.ts";
import { noProgress, Progress } from "../../src/model/progress.ts";
import type { Audit } from "./audit.ts";
import { durationsOf } from "./history.ts";
import { afterGate, type Files, type Objects, passesGate } from "./objects.ts";
import type { Runner } from "./runner.ts";

export interface Folder {
  owner: Runner;
  files: Files;
  /** The commit that is checked out. */
  head?: string;
  /** The commits that are being merged into it. */
  merging?: string[];
  wasReset?: boolean;
  tag?: WorktreeTag;
  /** Its owner has stopped using it. */
  returned?: boolean;
}

export class Machine {
  readonly folders = new Map<string, Folder>();
  /** How far its clock is ahead. */
  clockError = 0;
  /** The record of what has been spent of --max-cost. */
  spent = 0;
  readonly #progress = new Map<string, Progress>();
  readonly #shelved: string[] = [];
  readonly #failed = new Map<string, string>();
  readonly #passed = new Map<string, string[]>();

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
        markPassed: async (tree: string, dirtied: string[]) => void this.#passed.set(tree, dirtied),
        knownFailure: async (tree: string) => this.#failed.get(tree),
        markFailed: async (tree: string, output: string) => void this.#failed.set(tree, output),
        dirtiedByGate: async (tree: string) => this.#passed.get(tree),
      }),
      setTarget: () => {},
      findLeak: async () => undefined,
      use: async (_tree, work) => {
        const [path, folder] = [this.audit.serial(), { owner: runner, files: {} } as Folder];
        this.folders.set(path, folder);
        try {
          return await work(this.#worktree(path, folder));
        } finally {
          folder.returned = true;
          if (!folder.tag) this.folders.delete(path);
        }
      },
      recover: async (save) => {
        for (const [path, folder] of this.folders) {
          if (folder.owner.alive && !(folder.owner === runner && folder.returned)) continue;
          folder.owner = runner;
          if (folder.tag) await save(folder.tag, this.#snapshot(folder));
          if (folder.tag) this.audit.seen.add("a recovered worktree");
          this.folders.delete(path);
        }
      },
    };
  }

  #snapshot({ files, wasReset = false }: Folder) {
    return { tree: this.objects.tree(files), leftOut: [], wasReset };
  }

  #worktree(path: string, folder: Folder): Worktree {
    const { objects, audit } = this;
    const effects: Pick<Worktree, "checkout" | "gate" | "snapshot" | "tag"> = {
      checkout: async ({ tree, parents }) =>
        void Object.assign(folder, {
          files: objects.files(tree),
          head: parents[0],
          merging: parents.slice(1),
          wasReset: false,
        }),
      snapshot: async () => this.#snapshot(folder),
      tag: async (tag) => void (folder.tag = tag),
      async gate(signal) {
        await folder.owner.clock.sleep(durationsOf(folder.owner.night.history).gate, signal);
        const passed = passesGate(folder.files) && !folder.owner.night.flakes(objects.tree(folder.files));
        const [tree, left] = [objects.tree(folder.files), objects.tree(afterGate(folder.files))];
        audit.gated(tree, passed);
        const rewritten = left === tree ? undefined : left;
        return passed ? { passed, rewritten } : { passed, rewritten, output: "A test fails." };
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
