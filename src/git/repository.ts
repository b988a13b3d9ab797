import { UserError } from "../errors.ts";
import type { Conflict, Draft, EditedMerge, Repository, RestoredMerge } from "../model/ports/repository.ts";
import type { Commit, Tree } from "../model/task.ts";
import { commitAsRalph, commitTree, readCommit, resolveCommit, signsCommits } from "./commits.ts";
import { cut, entries, type Git } from "./git.ts";
import { lazy, loadingCache } from "../cache.ts";
import { restoreMerge } from "./restore-merge.ts";
import { reviewDiff } from "./review-diff.ts";
import { readSignOff } from "./sign-off.ts";
import { withTrailers } from "../text/commit-message.ts";
import { compareTrees, DIFF_TREE, editTree, toBytes, toText } from "./trees.ts";

type Merge = { tree: Tree; conflicts: Conflict[] };

/** Long enough to type a passphrase or touch a key. */
const SIGNING_MS = 120_000;

/** A cache key for two commits. */
const pair = (one: Commit, other: Commit): string => `${one} ${other}`;

export class GitRepository implements Repository {
  readonly #drafts = loadingCache(1000, async (commit): Promise<Draft> => {
    const { tree, parents } = await readCommit(this.git, commit);
    return { tree, parents };
  });
  readonly #mergeBases = loadingCache(1000, (key) => this.#findMergeBase(...cut(key, " ")));
  readonly #merges = loadingCache(100, (key) => this.#mergeTrees(...cut(key, " ")));
  readonly #changedPaths = loadingCache(100, async (key) => {
    return entries(await this.git.run([...DIFF_TREE, "-z", "--name-only", "--no-renames", ...cut(key, " ")]));
  });
  readonly #diffs = loadingCache(20, (key) => {
    const [base = "", head = "", limit] = key.split(" ");
    return reviewDiff(this.git, base, head, Number(limit));
  });
  readonly #signs = lazy(() => signsCommits(this.git));
  readonly signOff = (): Promise<string[]> => readSignOff(this.git);

  constructor(private readonly git: Git) {}

  read(commit: Commit): Promise<Draft> {
    return this.#drafts.forceFetch(commit);
  }

  async contains(commit: Commit, ancestor: Commit): Promise<boolean> {
    return (await this.mergeBase(commit, ancestor)) === ancestor;
  }

  async mergeBase(commit: Commit, other: Commit): Promise<Commit | undefined> {
    try {
      return (await this.#mergeBase(commit, other)) || undefined;
    } catch (error) {
      if (await resolveCommit(this.git, other)) throw error;
      return undefined;
    }
  }

  merge(ours: Commit, theirs: Commit): Promise<Merge> {
    return this.#merges.forceFetch(pair(ours, theirs));
  }

  async commit(draft: Draft, text: string): Promise<Commit> {
    // Unfinished work is pushed when its task is escalated, and then stays in the change.
    const message = withTrailers(text, await this.signOff());
    const { exitCode, stdout } = await commitTree(this.git, draft, message);
    return this.#cacheDraft(exitCode === 0 ? stdout : await commitAsRalph(this.git, draft, message), draft);
  }

  async sign(draft: Draft, text: string): Promise<Commit> {
    const message = withTrailers(text, await this.signOff());
    const signed = await this.#signs();
    const { exitCode, stdout, stderr } = await commitTree(this.git, draft, message, { signed, silenceMs: SIGNING_MS });
    if (exitCode === 0) return this.#cacheDraft(stdout, draft);
    throw new UserError(
      `Git could not ${signed ? "sign" : "make"} a commit: ${stderr.trim()}`,
      signed
        ? "Unlock your signing key so that `git commit` asks nothing, or set commit.gpgsign to false. Then run Ralph again."
        : "Set user.name and user.email with `git config`, then run Ralph again.",
    );
  }

  async linearize(head: Commit, target: Commit, message: string): Promise<Commit> {
    const listing = await this.git.run(["rev-list", "--no-commit-header", "--format=%P<%ae>", head, `^${target}`]);
    const commits = listing.split("\n").map((line) => cut(line, "<"));
    if (!commits.some(([parents]) => parents.includes(" "))) return head;
    const user = await this.git.run(["var", "GIT_AUTHOR_IDENT"]);
    if (!commits.every(([, author]) => user.includes(`<${author}`))) return head;
    const { tree } = await this.read(head);
    return this.sign({ tree, parents: [await this.#forkPoint(target, head)] }, message);
  }

  async changedPaths(target: Commit, head: Commit): Promise<string[]> {
    // The key stays the same while the target moves on, and when a draft is committed again.
    const [forkPoint, { tree }] = await Promise.all([this.#forkPoint(target, head), this.read(head)]);
    return this.#changedPaths.forceFetch(pair(forkPoint, tree));
  }

  async diff(target: Commit, head: Commit, limit: number): Promise<string> {
    return this.#diffs.forceFetch(`${pair(await this.#forkPoint(target, head), head)} ${limit}`);
  }

  async differingPaths(one: Tree, other: Tree): Promise<string[]> {
    return [...(await compareTrees(this.git, one, other)).keys()].map(toText);
  }

  async listFiles(tree: Tree): Promise<string[]> {
    return entries(await this.git.run(["ls-tree", "-rz", "--full-tree", "--name-only", tree]));
  }

  readFile(tree: Tree, path: string): Promise<string> {
    return this.git.run(["cat-file", "blob", `${tree}:${path}`], { keepNewline: true });
  }

  async writeFiles(tree: Tree, texts: ReadonlyMap<string, string>): Promise<Tree> {
    const files = new Map<string, string>();
    for (const [path, input] of texts) {
      files.set(toBytes(path), `100644 ${await this.git.run(["hash-object", "-w", "--stdin"], { input })}`);
    }
    return editTree(this.git, tree, files);
  }

  async takeFiles(tree: Tree, source: Tree, paths: readonly string[]): Promise<Tree> {
    const wanted = new Set(paths);
    const differences = [...(await compareTrees(this.git, tree, source))].filter(([path]) => wanted.has(toText(path)));
    return editTree(this.git, tree, new Map(differences.map(([path, { to }]) => [path, to])));
  }

  async restoreMerge(edited: EditedMerge): Promise<RestoredMerge> {
    return restoreMerge(this.git, await this.merge(edited.ours, edited.theirs), edited);
  }

  async unresolved(tree: Tree, paths: readonly string[]): Promise<string[]> {
    if (paths.length === 0) return [];
    const grep = ["grep", "-lzE", "--no-color", "--no-recurse-submodules", "^(<{7,}|>{7,}) "];
    const marked = new Set(entries(await this.git.query(["--literal-pathspecs", ...grep, tree, "--", ...paths])));
    return paths.filter((path) => marked.has(`${tree}:${path}`));
  }

  #cacheDraft(commit: Commit, { tree, parents }: Draft): Commit {
    this.#drafts.set(commit, { tree, parents: [...parents] });
    return commit;
  }

  async #mergeTrees(ours: Commit, theirs: Commit): Promise<Merge> {
    const base = await this.#mergeBase(ours, theirs);
    if (base === ours || base === theirs) {
      return { tree: (await this.read(base === ours ? theirs : ours)).tree, conflicts: [] };
    }
    const flags = ["--write-tree", "-z", "--no-messages", "--allow-unrelated-histories"];
    const [tree, ...stages] = entries(await this.git.query(["merge-tree", ...flags, ours, theirs]));
    if (!tree) throw new Error(`git merge-tree could not merge ${theirs} into ${ours}.`);
    const stagesByPath = new Map<string, string[]>();
    for (const stage of stages) {
      const [, path] = cut(stage, "\t");
      stagesByPath.set(path, [...(stagesByPath.get(path) ?? []), stage]);
    }
    return { tree, conflicts: [...stagesByPath].map(([path, stages]) => ({ path, stages })) };
  }

  /** The best common ancestor, or "" if there is none. The order of the two commits does not matter. */
  #mergeBase(one: Commit, other: Commit): Promise<Commit> {
    return this.#mergeBases.forceFetch(one < other ? pair(one, other) : pair(other, one));
  }

  async #findMergeBase(one: Commit, other: Commit): Promise<Commit> {
    if (one === other || this.#drafts.peek(one)?.parents.includes(other)) return other;
    if (this.#drafts.peek(other)?.parents.includes(one)) return one;
    return this.git.query(["merge-base", one, other]);
  }

  /** The commit at which `head` left `target`. If they share no history, it is `target` itself. */
  async #forkPoint(target: Commit, head: Commit): Promise<Commit> {
    return (await this.#mergeBase(target, head)) || target;
  }
}
