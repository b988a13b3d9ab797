import type { Clock } from "../../clock.ts";
import { commitAsRalph, readCommit } from "../commits.ts";
import type { Git } from "../git.ts";
import { lazy, Memo } from "../memo.ts";
import type { Refs } from "../refs.ts";
import type { Pushed } from "../../model/ports.ts";
import type { Commit } from "../../model/task.ts";
import { parseClaim, type Claim } from "./claim.ts";

export interface Entry {
  commit: Commit;
  claim: Claim | undefined;
  /** When this runner first saw it. */
  seenAt: number;
}

/** Reads and writes claims as commits on shared refs. */
export class Ledger {
  readonly #refs: Refs;
  readonly #git: Git;
  readonly #clock: Clock;
  readonly #entries = new Memo<Entry>();
  readonly #emptyTree = lazy(() => this.#git.run(["mktree"]));

  constructor(refs: Refs, git: Git, clock: Clock) {
    this.#refs = refs;
    this.#git = git;
    this.#clock = clock;
  }

  async read(ref: string): Promise<Entry | undefined> {
    const commit = await this.#refs.read(ref);
    return commit === undefined ? undefined : this.#entry(commit);
  }

  async list(prefix: string): Promise<[ref: string, entry: Entry][]> {
    const refs = await this.#refs.list(prefix);
    if (refs.size > 0) await this.#refs.fetch([...refs.values()]);
    const found: [string, Entry][] = [];
    for (const [ref, commit] of refs) found.push([ref, await this.#entry(commit)]);
    return found;
  }

  /** Replaces `expected` with the claim, or with nothing. `entry` is what the ref then holds, if the result is `done`. */
  async swap(ref: string, claim: Claim | undefined, expected: Entry | undefined): Promise<Pushed & { entry?: Entry }> {
    if (!claim) return this.#refs.update(ref, undefined, expected?.commit);
    const work = claim.cargo?.saved.progress.work?.commit;
    const draft = { tree: await this.#emptyTree(), parents: work ? [work] : [] };
    const commit = await commitAsRalph(this.#git, draft, JSON.stringify(claim));
    const result = await this.#refs.update(ref, commit, expected?.commit);
    return { ...result, entry: { commit, claim, seenAt: this.#clock.now() } };
  }

  #entry(commit: Commit): Promise<Entry> {
    return this.#entries.get(commit, async () => {
      const { message } = await readCommit(this.#git, commit);
      return { commit, claim: parseClaim(message), seenAt: this.#clock.now() };
    });
  }
}
