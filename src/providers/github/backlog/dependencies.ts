import type { Commit, Dependency } from "../../../model/task.ts";
import type { Connection } from "../connect.ts";
import { keyOf, type Link, nameOf } from "../branch-names.ts";
import type { Standing } from "../read/types.ts";
import { mergesFrom, readStandings } from "../read/references.ts";
import type { Mirror } from "./issue-cache.ts";

type Merge = NonNullable<Standing["merge"]>;

/** Works out whether dependencies are met. One that is open in the mirror costs nothing, and the rest are read once. */
export class Dependencies {
  readonly #connection: Connection;
  readonly #mirror: Mirror;
  readonly #standings = new Map<string, Standing>();
  /** For each merge commit, `true` once the target has it, and until then the last head that did not. */
  readonly #arrived = new Map<Commit, true | Commit>();

  constructor(connection: Connection, mirror: Mirror) {
    this.#connection = connection;
    this.#mirror = mirror;
  }

  forget(numbers: readonly number[]): void {
    for (const number of numbers) this.#standings.delete(nameOf({ number }));
  }

  forgetAll(): void {
    this.#standings.clear();
    this.#arrived.clear();
  }

  /** `head` gives the target's commit as last read. */
  async resolve(links: readonly Link[], head: () => Promise<Commit>): Promise<(link: Link) => Dependency> {
    const standings = new Map<string, Standing>();
    const unknown: Link[] = [];
    for (const link of links) {
      const mirrored = link.repo ? undefined : this.#mirror.get(link.number)?.issue;
      const known = this.#standings.get(nameOf(link));
      if (mirrored?.closed === false) standings.set(nameOf(link), { state: "open" });
      else if (known && !(mirrored && known.state === "open")) standings.set(nameOf(link), known);
      else unknown.push(link);
    }
    for (const [name, standing] of await readStandings(this.#connection, unknown)) {
      standings.set(name, standing);
      this.#standings.set(name, standing);
    }
    const merges = [...standings.values()].flatMap(({ merge }) => merge ?? []);
    await this.#locate(merges, head);

    return (link) => {
      const name = nameOf(link);
      const { state, merge } = standings.get(name) ?? { state: "open" };
      const done = !merge || this.#arrived.get(merge.commit) === true ? "met" : "elsewhere";
      return { key: link.repo ? name : keyOf(link.number), name, state: state === "done" ? done : state };
    };
  }

  async #locate(merges: Merge[], head: () => Promise<Commit>): Promise<void> {
    const unplaced = (target: Commit): Merge[] =>
      merges.filter(({ commit }) => ![true, target].includes(this.#arrived.get(commit) ?? ""));
    const first = await head();
    for (const commit of await this.#heldBy(first, unplaced(first))) this.#arrived.set(commit, true);
    if (unplaced(first).length === 0) return;

    // The merge may be newer than the last look at the target.
    await this.#mirror.refresh([]);
    const target = await head();
    const missing = unplaced(target);
    const held = await this.#heldBy(target, missing);
    for (const base of new Set(missing.flatMap((merge) => (held.has(merge.commit) ? [] : merge.base)))) {
      // A feature branch that was squashed into the target has brought its work there, though not its commits.
      const onward = await mergesFrom(this.#connection, base);
      const landed = await this.#heldBy(target, onward);
      const carried = (merge: Merge): boolean => onward.some(({ commit, at }) => landed.has(commit) && at >= merge.at);
      for (const merge of missing) if (merge.base === base && carried(merge)) held.add(merge.commit);
    }
    for (const { commit } of missing) this.#arrived.set(commit, held.has(commit) || target);
  }

  /** Those of the merges' commits that are in the history of `head`. */
  async #heldBy(head: Commit, merges: readonly Merge[]): Promise<Set<Commit>> {
    if (merges.length === 0) return new Set();
    const { git, refs } = this.#connection;
    await refs.fetch([head]);
    const lines = (commits: string[]): { input: string } => ({ input: `${commits.join("\n")}\n` });
    const found = await git.run(["cat-file", "--batch-check=%(objectname)"], lines(merges.map(({ commit }) => commit)));
    const present = found.split("\n").filter((line) => !line.endsWith("missing"));
    const outside = new Set((await git.run(["rev-list", "--stdin"], lines([...present, `^${head}`]))).split("\n"));
    return new Set(present.filter((commit) => !outside.has(commit)));
  }
}
