/** What a claim says, and when it may be taken from its owner. */
import { z } from "zod";
import { Saved } from "../progress-store.ts";
import { ProcessIdentity } from "../../process/identity.ts";
import { parseJson } from "../../text/parse.ts";

export const RENEW_MS = 60_000;
/** How long a claim lasts without being renewed. */
export const LEASE_MS = 5 * 60_000;
/** How far two machines' clocks may differ. */
const SKEW_MS = 5 * 60_000;

/** The message of the commit that a claim's ref points at. */
export const Claim = z.object({
  version: z.literal(1),
  /** The same through every renewal. */
  id: z.string(),
  /** Missing once it is released. */
  owner: ProcessIdentity.optional(),
  /** When it was written, by its writer's clock. */
  at: z.number(),
  /** The task's progress, and the clone that it comes from. Its work is the commit's parent. */
  cargo: z.object({ clone: z.string(), saved: Saved }).optional(),
});
export type Claim = z.infer<typeof Claim>;

/** Undefined for what a newer Ralph, or something else, has written. */
export const parseClaim = (message: string): Claim | undefined => Claim.safeParse(parseJson(message)).data;

export type Standing = "held" | "released" | "abandoned";

export interface Sighting {
  claim: Claim | undefined;
  /** Undefined for an owner on another machine. */
  alive: boolean | undefined;
  now: number;
  /** How long this runner has seen it stay the same, which needs no trust in anyone else's clock. */
  unchangedMs: number;
}

export function standingOf({ claim, alive, now, unchangedMs }: Sighting): Standing {
  if (claim && !claim.owner) return "released";
  const expired = unchangedMs > LEASE_MS || (claim !== undefined && now - claim.at > LEASE_MS + SKEW_MS);
  return alive === false || expired ? "abandoned" : "held";
}

/** Whether the owner may rely on its claim. The wall clock goes on while a laptop sleeps, which timers do not. */
export const isFresh = (renewedAt: number, now: number): boolean => Math.abs(now - renewedAt) < LEASE_MS / 2;
