import { UserError } from "../errors.ts";
import type { Conflict, Draft, Repository } from "../model/ports.ts";
import type { Commit, Tree } from "../model/task.ts";
import { commitAsRalph, commitTree, readCommit, signsCommits } from "./commits.ts";
import { cut, entries, type Git } from "./git.ts";
import { lazy, Memo } from "./memo.ts";
import { fitPatch } from "./patch.ts";

type Merge = { tree: Tree; conflicts: Conflict[] };

/** Long enough to type a passphrase or touch a key. */
const SIGNING_MS = 120_000;

/** Compares two trees, whatever the user has set for diffs. */
export const DIFF_TREE = [
  "diff-tree",
  "-r",
  "--no-color",
  "--no-ext-diff",
  "--no-textconv",
  "--ignore-submodules=none",
];

export class GitRepository implements Repository {
  readonly #git: Git;
  readonly #drafts = new Memo<Draft>();
  readonly #bases = new Memo<Commit | undefined>();
  readonly #merges = new Memo<Merge>(100);
  readonly #changes = new Memo<string[]>(100);
  readonly #signs = lazy(() => signsCommits(this.#git));

  constructor(git: Git) {
    this.#git = git;
  }

  read(commit: Commit): Promise<Draft> {
    return this.#drafts.get(commit, async () => {
      const { tree, parents } = await readCommit(this.#git, commit);
      return { tree, parents };
    });
  }

  async contains(commit: Commit, ancestor: Commit): Promise<boolean> {
    return (await this.#base(commit, ancestor)) === ancestor;
  }

  merge(ours: Commit, theirs: Commit): Promise<Merge> {
    return this.#merges.get(`${ours} ${theirs}`, async () => {
      const base = await this.#base(ours, theirs);
      if (base === ours || base === theirs) {
        return { tree: (await this.read(base === ours ? theirs : ours)).tree, conflicts: [] };
      }
      const flags = ["--write-tree", "-z", "--no-messages", "--allow-unrelated-histories"];
      const { exitCode, stdout, stderr } = await this.#git.attempt(["merge-tree", ...flags, ours, theirs]);
      const [tree, ...stages] = entries(stdout);
      if (exitCode > 1 || !tree) throw new Error(`git merge-tree failed: ${stderr}`);
      const sides = new Map<string, string[]>();
      for (const stage of stages) {
        const [, path] = cut(stage, "\t");
        sides.set(path, [...(sides.get(path) ?? []), stage]);
      }
      return { tree, conflicts: [...sides].map(([path, stages]) => ({ path, stages })) };
    });
  }

  async commit(draft: Draft, message: string): Promise<Commit> {
    const { exitCode, stdout } = await commitTree(this.#git, draft, message);
    return this.#made(exitCode === 0 ? stdout : await commitAsRalph(this.#git, draft, message), draft);
  }

  async sign(draft: Draft, message: string): Promise<Commit> {
    const signed = await this.#signs();
    const { exitCode, stdout, stderr } = await commitTree(this.#git, draft, message, { signed, silenceMs: SIGNING_MS });
    if (exitCode === 0) return this.#made(stdout, draft);
    throw new UserError(
      `Git could not ${signed ? "sign" : "make"} a commit: ${stderr.trim()}`,
      signed
        ? "Unlock your signing key so that `git commit` asks nothing, or set commit.gpgsign to false. Then run Ralph again."
        : "Set user.name and user.email with `git config`, then run Ralph again.",
    );
  }

  async linearize(head: Commit, target: Commit, message: string): Promise<Commit> {
    const listing = await this.#git.run(["rev-list", "--no-commit-header", "--format=%P<%ae>", head, `^${target}`]);
    const commits = listing.split("\n").map((line) => cut(line, "<"));
    if (!commits.some(([parents]) => parents.includes(" "))) return head;
    const user = await this.#git.run(["var", "GIT_AUTHOR_IDENT"]);
    if (!commits.every(([, author]) => user.includes(`<${author}`))) return head;
    const { tree } = await this.read(head);
    return this.sign({ tree, parents: [await this.#fork(target, head)] }, message);
  }

  changedPaths(target: Commit, head: Commit): Promise<string[]> {
    return this.#changes.get(`${target} ${head}`, async () => {
      const fork = await this.#fork(target, head);
      return entries(await this.#git.run([...DIFF_TREE, "-z", "--name-only", "--no-renames", fork, head]));
    });
  }

  async diff(target: Commit, head: Commit, limit: number): Promise<string> {
    const args = [...DIFF_TREE, "--numstat", "--patch", "--find-renames", await this.#fork(target, head), head];
    // Git shows a larger file as binary, which bounds the length of a line.
    const config = [["core.bigFileThreshold", "8m"] as const, ["core.quotePath", "false"] as const];
    return fitPatch(this.#git.lines(args, { config }), limit);
  }

  async unresolved(tree: Tree, paths: readonly string[]): Promise<string[]> {
    if (paths.length === 0) return [];
    const grep = ["grep", "-lzE", "--no-color", "--no-recurse-submodules", "^(<{7,}|>{7,}) "];
    const { exitCode, stdout, stderr } = await this.#git.attempt([
      "--literal-pathspecs",
      ...grep,
      tree,
      "--",
      ...paths,
    ]);
    if (exitCode > 1) throw new Error(`git grep failed: ${stderr}`);
    const marked = new Set(entries(stdout));
    return paths.filter((path) => marked.has(`${tree}:${path}`));
  }

  #made(commit: Commit, { tree, parents }: Draft): Commit {
    this.#drafts.set(commit, { tree, parents: [...parents] });
    return commit;
  }

  /** The best common ancestor. One answer serves `contains` both ways, `merge` and the diffs. */
  #base(one: Commit, other: Commit): Promise<Commit | undefined> {
    return this.#bases.get([one, other].sort().join(), async () => {
      if (one === other || (await this.#drafts.peek(one))?.parents.includes(other)) return other;
      if ((await this.#drafts.peek(other))?.parents.includes(one)) return one;
      const { exitCode, stdout, stderr } = await this.#git.attempt(["merge-base", one, other]);
      if (exitCode > 1) throw new Error(`git merge-base failed: ${stderr}`);
      return stdout || undefined;
    });
  }

  /** Where `head` left `target`. With no history in common, it differs in all that the two trees do. */
  async #fork(target: Commit, head: Commit): Promise<Commit> {
    return (await this.#base(target, head)) ?? target;
  }
}
