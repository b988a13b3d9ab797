import type { Commit, Dependency } from "../../../model/task.ts";
import type { Connection } from "../connect.ts";
import { type IssueLink, nameOf } from "../../shared/issue-links.ts";
import { keyOf } from "../branch-names.ts";
import {
  type DependencyStatus,
  mergesFrom,
  type PullMerge,
  readDependencyStatuses,
} from "../read/dependency-status.ts";
import type { IssueCache } from "./issue-cache.ts";

/** Works out whether dependencies are met. An open issue in the cache costs no request, and others are read once. */
export class DependencyResolver {
  readonly #statuses = new Map<string, DependencyStatus>();
  /** For each merge commit: `true` once the target contains it, or else the latest head of the target that lacked it. */
  readonly #inTarget = new Map<Commit, true | Commit>();

  constructor(
    private readonly connection: Connection,
    private readonly cache: IssueCache,
  ) {}

  forget(numbers: readonly number[]): void {
    for (const number of numbers) this.#statuses.delete(nameOf({ number }));
  }

  forgetAll(): void {
    this.#statuses.clear();
    this.#inTarget.clear();
  }

  /** `head` gives the target's commit as last read. */
  async resolve(links: readonly IssueLink[], head: () => Promise<Commit>): Promise<(link: IssueLink) => Dependency> {
    const statuses = new Map<string, DependencyStatus>();
    const unknown: IssueLink[] = [];
    for (const link of links) {
      const cached = link.repo ? undefined : this.cache.get(link.number)?.issue;
      const known = this.#statuses.get(nameOf(link));
      if (cached?.closed === false) statuses.set(nameOf(link), { state: "open" });
      else if (known && !(cached && known.state === "open")) statuses.set(nameOf(link), known);
      else unknown.push(link);
    }
    for (const [name, status] of await readDependencyStatuses(this.connection, unknown)) {
      statuses.set(name, status);
      this.#statuses.set(name, status);
    }
    const merges = [...statuses.values()].flatMap(({ merge }) => merge ?? []);
    await this.#findInTarget(merges, head);

    return (link) => {
      const name = nameOf(link);
      const { state, merge } = statuses.get(name) ?? { state: "open" };
      const done = !merge || this.#inTarget.get(merge.commit) === true ? "met" : "elsewhere";
      return { key: link.repo ? name : keyOf(link.number), name, state: state === "done" ? done : state };
    };
  }

  async #findInTarget(merges: PullMerge[], head: () => Promise<Commit>): Promise<void> {
    const unchecked = (target: Commit): PullMerge[] =>
      merges.filter(({ commit }) => ![true, target].includes(this.#inTarget.get(commit) ?? ""));
    const first = await head();
    for (const commit of await this.#containedIn(first, unchecked(first))) this.#inTarget.set(commit, true);
    if (unchecked(first).length === 0) return;

    // A merge may be newer than the target as it was last read.
    await this.cache.refresh([]);
    const target = await head();
    const missing = unchecked(target);
    const contained = await this.#containedIn(target, missing);
    for (const base of new Set(missing.flatMap((merge) => (contained.has(merge.commit) ? [] : merge.base)))) {
      // If the branch that it was merged into was later squashed into the target, its work is there under another commit.
      const mergesOfBase = await mergesFrom(this.connection, base);
      const landed = await this.#containedIn(target, mergesOfBase);
      const cameWithBase = (merge: PullMerge): boolean =>
        mergesOfBase.some(({ commit, at }) => landed.has(commit) && at >= merge.at);
      for (const merge of missing) if (merge.base === base && cameWithBase(merge)) contained.add(merge.commit);
    }
    for (const { commit } of missing) this.#inTarget.set(commit, contained.has(commit) || target);
  }

  /** Those of the merges' commits that are in the history of `head`. */
  async #containedIn(head: Commit, merges: readonly PullMerge[]): Promise<Set<Commit>> {
    if (merges.length === 0) return new Set();
    const { git, refs } = this.connection;
    await refs.fetch([head]);
    const lines = (commits: string[]): { input: string } => ({ input: `${commits.join("\n")}\n` });
    const found = await git.run(["cat-file", "--batch-check=%(objectname)"], lines(merges.map(({ commit }) => commit)));
    const present = found.split("\n").filter((line) => !line.endsWith("missing"));
    const outside = new Set((await git.run(["rev-list", "--stdin"], lines([...present, `^${head}`]))).split("\n"));
    return new Set(present.filter((commit) => !outside.has(commit)));
  }
}
