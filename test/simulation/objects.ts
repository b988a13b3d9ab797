import type { Conflict, Draft, EditedMerge, Repository } from "../../src/model/ports/repository.ts";

export type Files = Record<string, string>;
export const MARKER = "<<<<<<<";

export const differences = (one: Files, other: Files) =>
  Object.keys({ ...one, ...other }).filter((path) => one[path] !== other[path]);

/** Git's objects in memory. A file conflicts as a whole. */
export class Objects implements Repository {
  readonly beforeLinearizing = new Map<string, string>();
  readonly #trees = new Map<string, Files>();
  readonly #treeIds = new Map<string, string>();
  readonly #commits = new Map<string, Draft & { history: Set<string> }>();
  readonly #merges = new Map<string, { tree: string; conflicts: Conflict[] }>();

  tree(files: Files) {
    const content = JSON.stringify(files, Object.keys(files).sort());
    const known = this.#treeIds.get(content);
    if (known) return known;
    const id = `tree-${this.#treeIds.size}`;
    this.#treeIds.set(content, id);
    this.#trees.set(id, { ...files });
    return id;
  }

  make({ tree, parents }: Draft) {
    const id = `c${this.#commits.size}`;
    const history = new Set([id, ...parents.flatMap((parent) => [...this.#commits.get(parent)!.history])]);
    this.#commits.set(id, { tree, parents, history });
    return id;
  }

  /** A commit on top of `parent` with these files changed. */
  edit(parent: string, changes: Files) {
    return this.make({ tree: this.tree({ ...this.files(parent), ...changes }), parents: [parent] });
  }

  draft(commit: string): Draft {
    const { tree, parents } = this.#commits.get(commit)!;
    return { tree, parents };
  }

  /** Of a commit or a tree. */
  files(id: string): Files {
    return { ...this.#trees.get(this.#commits.get(id)?.tree ?? id) };
  }

  has(commit: string, ancestor: string) {
    return this.#commits.get(commit)!.history.has(ancestor);
  }

  /** The engine asks for the same merge at every poll. */
  combine(ours: string, theirs: string) {
    const key = `${ours} ${theirs}`;
    if (!this.#merges.has(key)) this.#merges.set(key, this.#merge(ours, theirs));
    return this.#merges.get(key)!;
  }

  #merge(ours: string, theirs: string) {
    const [base, left, right] = [this.#base(ours, theirs), this.files(ours), this.files(theirs)];
    const merged: Files = {};
    const conflicts = [];
    for (const path of Object.keys({ ...left, ...right })) {
      const clean = left[path] === right[path] || base[path] === left[path] || base[path] === right[path];
      if (!clean) conflicts.push({ path, stages: [] });
      const side = base[path] === left[path] ? right[path] : left[path];
      const content = clean ? side : `${MARKER} ${left[path]} ${right[path]}`;
      if (content !== undefined) merged[path] = content;
    }
    return { tree: this.tree(merged), conflicts };
  }

  #bases(ours: string, theirs: string) {
    const common = [...this.#commits.get(ours)!.history].filter((commit) => this.has(theirs, commit));
    const older = new Set(common.flatMap((commit) => this.draft(commit).parents));
    return common.filter((commit) => !older.has(commit));
  }

  /** The commits of `head` that `target` lacks. */
  beyond(target: string, head: string) {
    return [...this.#commits.get(head)!.history].filter((commit) => !this.has(target, commit));
  }

  /** Where `head` left `target`. */
  fork(target: string, head: string) {
    return this.#bases(target, head).at(-1)!;
  }

  #base(ours: string, theirs: string): Files {
    // After criss-cross merges, git merges the bases first.
    const merged = (a: string, b: string) => this.make({ tree: this.combine(a, b).tree, parents: [a, b] });
    return this.files(this.#bases(ours, theirs).reduce(merged));
  }

  read = async (commit: string) => this.draft(commit);
  contains = async (commit: string, ancestor: string) => this.has(commit, ancestor);
  mergeBase = async (commit: string, other: string) => this.fork(commit, other);
  merge = async (ours: string, theirs: string) => this.combine(ours, theirs);
  commit = async (draft: Draft) => this.make(draft);
  sign = this.commit;
  signOff = async () => [];
  linearize = async (head: string, target: string) => {
    const commit = this.make({ tree: this.draft(head).tree, parents: [this.fork(target, head)] });
    this.beforeLinearizing.set(commit, head);
    return commit;
  };
  diff = async (target: string, head: string) => (await this.changedPaths(target, head)).join("\n");

  async changedPaths(target: string, head: string) {
    return differences(this.#base(target, head), this.files(head));
  }

  differingPaths = async (one: string, other: string) => differences(this.files(one), this.files(other));

  listFiles = async (tree: string) => Object.keys(this.files(tree));
  readFile = async (tree: string, path: string) => this.files(tree)[path]!;
  writeFiles = async (tree: string, texts: ReadonlyMap<string, string>) =>
    this.tree({ ...this.files(tree), ...Object.fromEntries(texts) });

  async takeFiles(tree: string, source: string, paths: readonly string[]) {
    const [files, theirs] = [this.files(tree), this.files(source)];
    for (const path of paths) {
      if (path in theirs) files[path] = theirs[path]!;
      else delete files[path];
    }
    return this.tree(files);
  }

  async restoreMerge({ ours, theirs, before, after, wasReset, onlyWholesale }: EditedMerge) {
    const merge = this.combine(ours, theirs);
    const [unmerged, merged, edited] = [this.files(ours), this.files(merge.tree), this.files(after)];
    const hasConflict = (path: string) => merge.conflicts.some((conflict) => conflict.path === path);
    const restored = differences(this.files(before), edited).filter(
      (path) =>
        edited[path] === unmerged[path] &&
        edited[path] !== merged[path] &&
        (wasReset || !(onlyWholesale || hasConflict(path))),
    );
    return {
      tree: await this.takeFiles(after, merge.tree, restored),
      restored,
      conflicted: restored.filter(hasConflict),
    };
  }

  async unresolved(tree: string, paths: readonly string[]) {
    return paths.filter((path) => this.files(tree)[path]?.includes(MARKER));
  }
}

/** The project's test suite. `left` and `right` each pass alone, and a bent `rule` passes only a loosened test. */
export const passesGate = (files: Files) =>
  !(files.rule === "bent" && files["test/rule"] === "strict") &&
  !(files.left && files.right) &&
  Object.values(files).every((text) => text !== "broken" && !text.includes(MARKER));

/**
 * The files as the gate leaves them. It formats, it generates `index` once `one` and `other` are both there, and it
 * writes something new into `stamp` on every run.
 */
export function afterGate(files: Files): Files {
  const formatted = Object.entries(files).map(([path, text]) => [path, text === "unformatted" ? "formatted" : text]);
  return {
    ...Object.fromEntries(formatted),
    ...(files.one && files.other && { index: "generated" }),
    ...(files.stamp && { stamp: `${files.stamp}+` }),
  };
}

/** Its CI, which finds what the gate does not. */
export const passesCi = (files: Files) => !Object.values(files).includes("untidy");
