import { randomUUID } from "node:crypto";
import { unescape } from "node:querystring";
import type { Clock } from "../../clock.ts";
import { UserError } from "../../errors.ts";
import { cut } from "../git.ts";
import type { Refs } from "../refs.ts";
import type { Claimed, Claims } from "../../model/ports.ts";
import { isAlive, thisProcess } from "../../process/identity.ts";
import { pack, unpack, withoutWork, type Hold } from "./progress-transfer.ts";
import { standingOf, type Claim, type Standing } from "./claim.ts";
import { RefLease, type Replace } from "./lease.ts";
import { Ledger, type Entry } from "./claim-store.ts";

const PREFIX = "refs/ralph/claims/";
/** A claim that changes hands this often while it is being read is as good as taken. */
const TRIES = 3;
const REMEMBERED = 1000;

export interface ClaimView {
  kind: "task" | "target";
  /** The task's key, or the branch. */
  name: string;
  /** A released claim only carries an unfinished task's progress. */
  standing: Standing;
  by: string;
  ref: string;
  commit: string;
}

/** Encoded, since the refs for `feat` and `feat/x` could not both exist. */
const refOf = (kind: ClaimView["kind"], name: string): string => `${PREFIX}${kind}/${encodeURIComponent(name)}`;

function ownerOf({ claim }: Entry): string {
  if (!claim?.owner) return "another runner";
  const { owner } = claim;
  return isAlive(owner) === undefined ? "a runner on another machine" : `process ${owner.pid} on this machine`;
}

/** Claims by compare-and-swap on refs that all runners share. */
export class RefClaims implements Claims {
  readonly #hold: Hold;
  readonly #clock: Clock;
  readonly #ledger: Ledger;
  readonly #self = thisProcess();
  /** Starts the id of each claim, so that one which this runner failed to release does not lock it out. */
  readonly #runner = randomUUID();
  /** The refs that this runner holds, or is about to. */
  readonly #busy = new Set<string>();
  /** What each ref held last. A right guess saves reading it. */
  readonly #last = new Map<string, Entry>();
  #made = 0;

  constructor({ refs, clock, ...hold }: Hold & { refs: Refs; clock: Clock }) {
    this.#hold = hold;
    this.#clock = clock;
    this.#ledger = new Ledger(refs, hold.git, clock);
  }

  task(key: string): Promise<Claimed> {
    return this.#claim(refOf("task", key), key);
  }

  target(branch: string): Promise<Claimed> {
    return this.#claim(refOf("target", branch), undefined);
  }

  async list(): Promise<ClaimView[]> {
    return (await this.#ledger.list(PREFIX)).map(([ref, entry]) => this.#view(ref, entry));
  }

  /** Releases what dead runners left, and withdraws this clone's progress on tasks that it has since finished. */
  async sweep(): Promise<void> {
    const { store } = this.#hold;
    const tidy = async ([ref, entry]: [string, Entry]): Promise<void> => {
      const { kind, name, standing } = this.#view(ref, entry);
      const cargo = entry.claim?.cargo;
      const finished = cargo?.clone === (await store.id()) && !store.saved(name);
      this.#remember(ref, entry);
      if (standing === "held" || (standing === "released" && !finished)) return;
      // Taking it as any claimant would brings its progress here, and lets go of it with the newest there is.
      const claimed = await this.#claim(ref, kind === "task" ? name : undefined);
      if (claimed.kind === "held") await claimed.lease.release();
    };
    await Promise.all((await this.#ledger.list(PREFIX)).map(tidy));
  }

  async #claim(ref: string, key: string | undefined): Promise<Claimed> {
    if (this.#busy.has(ref)) return { kind: "taken", by: "this run" };
    this.#busy.add(ref);
    let claimed: Claimed | undefined;
    try {
      return (claimed = await this.#contend(ref, key));
    } finally {
      if (claimed?.kind !== "held") this.#busy.delete(ref);
    }
  }

  async #contend(ref: string, key: string | undefined): Promise<Claimed> {
    let found = this.#last.get(ref);
    for (let tries = 0; tries < TRIES; tries++) {
      if (tries > 0 || (found && this.#standing(found) === "held")) found = await this.#ledger.read(ref);
      this.#remember(ref, found);
      if (found && this.#standing(found) === "held") return { kind: "taken", by: ownerOf(found) };

      // The cargo stays aboard, in case this runner dies before it has unpacked it.
      const claim = { ...this.#blank(), owner: this.#self, cargo: found?.claim?.cargo };
      const result = await this.#ledger.swap(ref, claim, found);
      if (result.kind === "refused") {
        throw new UserError(result.why, `Ralph claims its tasks under ${PREFIX}, so let this account push there.`);
      }
      if (result.kind === "moved") continue;
      if (key && claim.cargo) await unpack(this.#hold, key, claim.cargo);
      const lease = new RefLease({
        ledger: this.#ledger,
        clock: this.#clock,
        ref,
        claim,
        entry: result.entry,
        leave: (replace) => this.#leave(key, replace),
        onEnd: (last) => {
          this.#remember(ref, last);
          this.#busy.delete(ref);
        },
      });
      return { kind: "held", lease };
    }
    return { kind: "taken", by: "another runner" };
  }

  /** Leaves as much of the task's progress as the remote will take. */
  async #leave(key: string | undefined, replace: Replace): Promise<void> {
    const cargo = key === undefined ? undefined : await pack(this.#hold, key);
    for (const offer of cargo ? [cargo, withoutWork(cargo)] : []) {
      if ((await replace({ ...this.#blank(), cargo: offer })).kind !== "refused") return;
    }
    await replace(undefined);
  }

  /** Git calls a push done if the ref already holds that commit, so no two claims may be the same. */
  #blank(): Claim {
    return { version: 1, id: `${this.#runner}.${++this.#made}`, at: this.#clock.now() };
  }

  #standing({ claim, seenAt }: Entry): Standing {
    const now = this.#clock.now();
    const leftOver = claim?.id.startsWith(this.#runner);
    return standingOf({
      claim,
      alive: leftOver ? false : claim?.owner && isAlive(claim.owner),
      now,
      unchangedMs: now - seenAt,
    });
  }

  #view(ref: string, entry: Entry): ClaimView {
    const [kind, name] = cut(ref.slice(PREFIX.length), "/");
    return {
      kind: kind === "task" ? kind : "target",
      name: unescape(name),
      standing: this.#busy.has(ref) ? "held" : this.#standing(entry),
      by: ownerOf(entry),
      ref,
      commit: entry.commit,
    };
  }

  #remember(ref: string, entry: Entry | undefined): void {
    if (this.#last.size >= REMEMBERED) this.#last.clear();
    if (entry) this.#last.set(ref, entry);
    else this.#last.delete(ref);
  }
}
