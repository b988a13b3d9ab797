import type { Conflict, Draft, Outcome, Worktree } from "../model/ports.ts";
import type { Tree } from "../model/task.ts";
import { runCommand, shellCommand } from "./commands.ts";
import { Copier } from "./copied-files.ts";
import { foldersOf, isWithin, toBytes, toText } from "./disk.ts";
import { writeDotGit, type InstalledHooks } from "./dot-git.ts";
import { Files } from "./files.ts";
import { findHooks, installedHooks, runHooks, unstaged } from "./commit-hooks.ts";
import { dependencyFolder, Leftovers } from "./untracked-files.ts";
import type { Site } from "./context.ts";
import { digestOf, takeSnapshot, type Baseline } from "./snapshot.ts";
import { fillSubmodules, watchSubmodule } from "./submodules.ts";
import { writeTag } from "./recovery-marker.ts";

export const filesOf = (site: Site, root: string): Files =>
  new Files(site, { root, gitDir: site.project.gitDir, index: `${root}.index` });

export class GitWorktree implements Worktree {
  readonly path: string;
  /** The tree that it held when Ralph last looked. */
  tree: Tree = "";

  readonly #site: Site;
  readonly #files: Files;
  readonly #copier: Copier;
  readonly #leftovers: Leftovers;
  #parents: Draft["parents"] = [];
  #conflicts: readonly Conflict[] = [];
  #copies: string[] = [];
  #tag: string | undefined;
  /** The manifests with which `setup` last passed. */
  #preparedFor: string | undefined;
  #hooks: InstalledHooks | undefined;
  /** What `setup` made: its folders of packages, and its other files that git does not ignore. */
  readonly #packages = new Set<string>();
  readonly #generated = new Map<string, string>();

  constructor(site: Site, path: string) {
    this.path = path;
    this.#site = site;
    this.#files = filesOf(site, path);
    this.#leftovers = new Leftovers(path);
    this.#copier = new Copier(site.project.root, path);
  }

  async checkout({ tree, parents }: Draft, conflicts: readonly Conflict[] = []): Promise<void> {
    const { project, copies } = this.#site;
    this.tree = tree;
    this.#parents = parents;
    this.#conflicts = conflicts;
    await this.#settled(async () => {
      const [{ tracked, submodules }] = await Promise.all([this.#site.outline(tree), this.#files.reset(tree)]);
      this.#copies = [...copies].filter((path) => !tracked.has(path));
      const { strays, spoiled } = this.#leftovers.sort(await this.#files.others(), this.#copies);
      await this.#files.remove(strays);
      for (const path of this.#generated.keys()) if (!this.#leftovers.has(path)) this.#generated.delete(path);
      if (spoiled) this.#preparedFor = undefined;
      this.#copier.refresh(this.#copies);
      await fillSubmodules(this.#site, this.#files, project.root, submodules);
      await this.#writeDotGit();
    });
  }

  async prepare(signal: AbortSignal): Promise<Outcome> {
    const { setup } = this.#site.project.config;
    if (!setup) return { passed: true };
    const { manifests } = await this.#site.outline(this.tree);
    if (manifests === this.#preparedFor) return { passed: true };
    this.#preparedFor = undefined;
    this.#site.emit({ type: "notice", level: "info", text: `Setting up a worktree: ${setup}` });
    const outcome = await this.#run([["setup", setup]], signal, (made) => this.#keepSetup(made));
    if (outcome.passed) this.#preparedFor = manifests;
    return outcome;
  }

  gate(signal: AbortSignal): Promise<Outcome> {
    const { build, test } = this.#site.project.config;
    const commands = Object.entries({ build, test }).filter((entry): entry is [string, string] => Boolean(entry[1]));
    return this.#run(commands, signal, (made) => this.#discard(made));
  }

  async runHooks(message: string, signal: AbortSignal): Promise<Outcome & { message: string }> {
    const hooks = findHooks(this.#site, this.path, this.#hooks);
    if (!hooks) return { passed: true, message };
    await this.snapshot();
    this.#conflicts = [];
    await this.#writeDotGit();
    try {
      return await runHooks(this.#site, hooks, { root: this.path, message, signal });
    } finally {
      await this.#discard(await unstaged(this.#files, (await this.#files.survey()).untracked));
    }
  }

  async snapshot(): Promise<Tree> {
    this.tree = await takeSnapshot(this.#site, this.#files, this.#baseline());
    return this.tree;
  }

  async watchSubmodules(): Promise<() => Promise<string[]>> {
    const paths = [...(await this.#site.outline(this.tree)).submodules.keys()];
    const watches = await Promise.all(paths.map((path) => watchSubmodule(this.#site, this.#files, path)));
    return async () => {
      const edits = (await Promise.all(watches.map((watch) => watch()))).flat();
      if (edits.length > 0) {
        // A checkout cannot restore one that `setup` cloned, and the gate would then pass thanks to the edits.
        await this.#files.remove(paths);
        this.#preparedFor = undefined;
      }
      return edits.map(toText);
    };
  }

  async tag(tag: string | undefined): Promise<void> {
    this.#tag = tag;
    await this.#record(false);
  }

  /** Runs commands until one fails, and undoes what they did to tracked files. `onMade` gets the unignored new ones. */
  async #run(
    commands: [string, string][],
    signal: AbortSignal,
    onMade: (paths: string[]) => Promise<void>,
  ): Promise<Outcome> {
    if (commands.length === 0) return { passed: true };
    await this.snapshot();
    return this.#settled(async () => {
      try {
        for (const [role, line] of commands) {
          const command = { ...shellCommand(role, line), cwd: this.path };
          const outcome = await runCommand(this.#site, command, signal);
          if (!outcome.passed) return outcome;
        }
        return { passed: true };
      } finally {
        const { changed, untracked } = await this.#files.survey();
        if (changed.length > 0) await this.#files.reset(this.tree);
        await onMade(untracked);
      }
    });
  }

  async #keepSetup(unignored: string[]): Promise<void> {
    const present = await this.#files.others();
    this.#leftovers.learn(present, "setup");
    for (const path of present) if (`${dependencyFolder(path)}/` === path) this.#packages.add(path.slice(0, -1));
    for (const path of unignored) {
      if (!isWithin(path, this.#packages)) this.#generated.set(path, digestOf(this.path, path));
    }
    this.#hooks = installedHooks(this.path);
    await this.#writeDotGit();
  }

  /** What git ignores stays, as a build cache. Anything else that the gate or a hook made would pass for work. */
  async #discard(unignored: string[]): Promise<void> {
    const spared = new Set([...this.#copies, ...this.#packages, ...this.#generated.keys()]);
    await this.#files.remove(unignored.filter((path) => !isWithin(path, spared)));
    this.#leftovers.learn(await this.#files.others(), "gate");
    for (const path of this.#generated.keys()) this.#generated.set(path, digestOf(this.path, path));
  }

  async #writeDotGit(): Promise<void> {
    await writeDotGit(this.#files, this.#site.settings, {
      parents: this.#parents,
      index: this.#conflicts.length > 0 ? await this.#files.withConflicts(this.#conflicts) : this.#files.index,
      hidden: [...this.#copies, ...this.#packages, ...this.#generated.keys()],
      hooks: this.#hooks,
    });
  }

  #baseline(): Baseline {
    // A conflict in a reserved file can be resolved only by editing it.
    const conflicted = new Set(
      this.#conflicts.map(({ path }) => toBytes(path)).flatMap((path) => [path, ...foldersOf(path)]),
    );
    const reserved = [...this.#site.reserved].filter((path) => !conflicted.has(path));
    const fixed = [...reserved, ...this.#copies, ...this.#packages];
    return { tree: this.tree, fixed, generated: [...this.#generated] };
  }

  /** A crash in the middle of `change` must not turn its half-made files into work. */
  async #settled<T>(change: () => Promise<T>): Promise<T> {
    await this.#record(true);
    try {
      return await change();
    } finally {
      await this.#record(false);
    }
  }

  #record(settled: boolean): Promise<void> {
    const tag = this.#tag;
    return writeTag(
      this.path,
      tag === undefined ? undefined : { version: 1, tag, baseline: this.#baseline(), settled },
    );
  }
}
