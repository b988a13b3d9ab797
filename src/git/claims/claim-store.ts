import { lazy, loadingCache } from "../../cache.ts";
import type { Clock } from "../../clock.ts";
import type { Pushed } from "../../model/ports/source.ts";
import type { Commit } from "../../model/task.ts";
import { commitAsRalph, readCommit } from "../commits.ts";
import type { Git } from "../git.ts";
import type { Refs } from "../refs.ts";
import { parseClaim, type Claim } from "./claim-format.ts";

/** The commit that a claim's ref points at. */
export interface StoredClaim {
  commit: Commit;
  /** Undefined if the commit's message cannot be read as a claim. */
  claim: Claim | undefined;
  /** When this runner first saw the commit. */
  seenAt: number;
}

/** Reads and writes claims as commits on shared refs. */
export class ClaimStore {
  readonly #emptyTree = lazy(() => this.git.run(["mktree"]));
  readonly #byCommit = loadingCache(1000, async (commit): Promise<StoredClaim> => {
    const { message } = await readCommit(this.git, commit);
    return { commit, claim: parseClaim(message), seenAt: this.clock.now() };
  });

  /** Resolves once the commits of claims that have been begun so far are made. */
  #commitsMade: Promise<void> = Promise.resolve();

  constructor(
    private readonly refs: Refs,
    private readonly git: Git,
    private readonly clock: Clock,
  ) {}

  async read(ref: string): Promise<StoredClaim | undefined> {
    const commit = await this.refs.read(ref);
    return commit === undefined ? undefined : this.#byCommit.forceFetch(commit);
  }

  async list(prefix: string): Promise<Map<string, StoredClaim>> {
    const refs = await this.refs.list(prefix);
    if (refs.size > 0) await this.refs.fetch([...refs.values()]);
    const found = new Map<string, StoredClaim>();
    for (const [ref, commit] of refs) found.set(ref, await this.#byCommit.forceFetch(commit));
    return found;
  }

  /**
   * Replaces `expected` with the claim, or deletes the ref. If the result is `done`, the ref now holds `stored`.
   * `hurry` is as for `Refs.update`.
   */
  async swap(
    ref: string,
    claim?: Claim,
    expected?: StoredClaim,
    hurry?: AbortSignal,
  ): Promise<Pushed & { stored?: StoredClaim }> {
    if (!claim) return this.refs.update(ref, undefined, expected?.commit, hurry);
    const work = claim.cargo?.saved.progress.work?.commit;
    const draft = { tree: await this.#emptyTree(), parents: work ? [work] : [] };
    const making = commitAsRalph(this.git, draft, JSON.stringify(claim));
    this.#commitsMade = Promise.allSettled([this.#commitsMade, making]).then(() => {});
    const commit = await making;
    // Claims that are taken together wait for each other's commits, so that they share a push.
    await this.#commitsMade;
    const result = await this.refs.update(ref, commit, expected?.commit, hurry);
    return { ...result, stored: { commit, claim, seenAt: this.clock.now() } };
  }
}
