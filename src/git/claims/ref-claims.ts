import { randomUUID } from "node:crypto";
import { unescape } from "node:querystring";
import { LRUCache } from "lru-cache";
import { type Clock, stopwatch } from "../../clock.ts";
import { UserError } from "../../errors.ts";
import type { Claimed, Claims } from "../../model/ports/state.ts";
import { isAlive, thisProcess } from "../../process/identity.ts";
import { cut } from "../git.ts";
import type { Refs } from "../refs.ts";
import { claimState, RENEW_MS, type Claim, type ClaimState } from "./claim-format.ts";
import { ClaimStore, type StoredClaim } from "./claim-store.ts";
import { RefLease, type ReplaceClaim } from "./lease.ts";
import { exportProgress, importProgress, withoutWork, type TransferContext } from "./progress-transfer.ts";

const PREFIX = "refs/ralph/claims/";
/** A claim that changes this many times while this runner tries to take it counts as taken. */
const TRIES = 3;

export interface ListedClaim {
  kind: "task" | "target";
  /** The task's key, or the branch. */
  name: string;
  /** A released claim exists only to carry an unfinished task's progress. */
  state: ClaimState;
  by: string;
  ref: string;
  commit: string;
}

/** The name is encoded, since git cannot hold refs for both `feat` and `feat/x`. */
const refOf = (kind: ListedClaim["kind"], name: string): string => `${PREFIX}${kind}/${encodeURIComponent(name)}`;

function describeOwner({ claim }: StoredClaim): string {
  if (!claim?.owner) return "another runner";
  const { owner } = claim;
  return isAlive(owner) === undefined ? "a runner on another machine" : `process ${owner.pid} on this machine`;
}

/** Takes claims by compare-and-swap on refs that all runners share. */
export class RefClaims implements Claims {
  readonly #claims: ClaimStore;
  readonly #self = thisProcess();
  /** The prefix of this runner's claim ids. It lets the runner take back a claim that it failed to release. */
  readonly #runnerId = randomUUID();
  /** The refs that this runner holds, or is trying to take. */
  readonly #ownRefs = new Set<string>();
  /** What each ref held when it was last seen. If it still does, taking the claim needs no read. */
  readonly #lastSeen = new LRUCache<string, StoredClaim>({ max: 1000 });
  readonly #leases = new Set<RefLease>();
  /** One timer renews all the leases, so that they share a push. */
  #renewals?: NodeJS.Timeout;
  #claimsMade = 0;

  constructor(private readonly context: TransferContext & { refs: Refs; clock: Clock }) {
    this.#claims = new ClaimStore(context.refs, context.git, context.clock);
  }

  task(key: string): Promise<Claimed> {
    return this.#claim(refOf("task", key), key);
  }

  target(branch: string): Promise<Claimed> {
    return this.#claim(refOf("target", branch), undefined);
  }

  async list(): Promise<ListedClaim[]> {
    return [...(await this.#claims.list(PREFIX))].map(([ref, stored]) => this.#describe(ref, stored));
  }

  /** Releases what dead runners left, and withdraws this clone's progress on tasks that it has since finished. */
  async sweep(): Promise<{ othersHold: boolean }> {
    const { store } = this.context;
    const tidy = async ([ref, stored]: [string, StoredClaim]): Promise<void> => {
      const { kind, name, state } = this.#describe(ref, stored);
      // The claim may carry the only sound copy of the progress. The run holds that task, and says why.
      if (kind === "task" && store.isDamaged(name)) return;
      const finished = stored.claim?.cargo?.clone === (await store.id()) && !store.saved(name);
      this.#lastSeen.set(ref, stored);
      if (state === "held" || (state === "released" && !finished)) return;
      // Taking the claim imports its progress, and releasing it publishes whichever progress is newest.
      const claimed = await this.#claim(ref, kind === "task" ? name : undefined);
      if (claimed.kind === "held") await claimed.lease.release();
    };
    const claims = [...(await this.#claims.list(PREFIX))];
    const othersHold = claims.some(([, stored]) => this.#stateOf(stored) === "held");
    await Promise.all(claims.map(tidy));
    return { othersHold };
  }

  async #claim(ref: string, key: string | undefined): Promise<Claimed> {
    if (this.#ownRefs.has(ref)) return { kind: "taken", by: "this run" };
    this.#ownRefs.add(ref);
    let claimed: Claimed | undefined;
    try {
      return (claimed = await this.#tryToTake(ref, key));
    } finally {
      if (claimed?.kind !== "held") this.#ownRefs.delete(ref);
    }
  }

  async #tryToTake(ref: string, key: string | undefined): Promise<Claimed> {
    let found = this.#lastSeen.get(ref);
    for (let tries = 0; tries < TRIES; tries++) {
      if (tries > 0 || (found && this.#stateOf(found) === "held")) found = await this.#claims.read(ref);
      this.#lastSeen.set(ref, found);
      if (found && this.#stateOf(found) === "held") return { kind: "taken", by: describeOwner(found) };

      // The new claim keeps the old one's progress, in case this runner dies before it has imported that.
      const claim = { ...this.#newClaim(), owner: this.#self, cargo: found?.claim?.cargo };
      const age = stopwatch(this.context.clock);
      const result = await this.#claims.swap(ref, claim, found);
      if (result.kind === "refused") {
        throw new UserError(result.why, `Ralph claims its tasks under ${PREFIX}, so let this account push there.`);
      }
      if (result.kind === "moved") continue;
      if (key && claim.cargo) await importProgress(this.context, key, claim.cargo);
      const lease = new RefLease({
        store: this.#claims,
        clock: this.context.clock,
        ref,
        claim,
        stored: result.stored,
        age,
        writeRelease: (replace) => this.#writeRelease(key, replace),
        onEnd: (last) => {
          this.#lastSeen.set(ref, last);
          this.#ownRefs.delete(ref);
          this.#leases.delete(lease);
          if (this.#leases.size === 0) clearInterval(this.#renewals);
        },
      });
      this.#keepRenewing(lease);
      return { kind: "held", lease };
    }
    return { kind: "taken", by: "another runner" };
  }

  #keepRenewing(lease: RefLease): void {
    if (this.#leases.add(lease).size > 1) return;
    this.#renewals = setInterval(() => this.#leases.forEach((each) => each.renewSoon()), RENEW_MS).unref();
  }

  /** Leaves as much of the task's progress on the ref as the remote accepts. With none, it deletes the ref. */
  async #writeRelease(key: string | undefined, replace: ReplaceClaim): Promise<void> {
    const progress = key === undefined ? undefined : await exportProgress(this.context, key);
    for (const cargo of progress ? [progress, withoutWork(progress)] : []) {
      if ((await replace({ ...this.#newClaim(), cargo })).kind !== "refused") return;
    }
    await replace(undefined);
  }

  /** Each claim has its own id, since git reports success for a push of the commit that the ref already holds. */
  #newClaim(): Claim {
    return { version: 1, id: `${this.#runnerId}.${++this.#claimsMade}`, at: this.context.clock.wallTime() };
  }

  #stateOf({ claim, seenAt }: StoredClaim): ClaimState {
    const failedToRelease = claim?.id.startsWith(this.#runnerId);
    const alive = failedToRelease ? false : claim?.owner && isAlive(claim.owner);
    return claimState({ claim, alive, unchangedMs: this.context.clock.now() - seenAt });
  }

  #describe(ref: string, stored: StoredClaim): ListedClaim {
    const [kind, name] = cut(ref.slice(PREFIX.length), "/");
    return {
      kind: kind === "task" ? kind : "target",
      name: unescape(name),
      state: this.#ownRefs.has(ref) ? "held" : this.#stateOf(stored),
      by: describeOwner(stored),
      ref,
      commit: stored.commit,
    };
  }
}
