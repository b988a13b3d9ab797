/** What a claim says, and when it may be taken from its owner. */
import * as z from "zod";
import { SavedProgress } from "../progress-store.ts";
import { ProcessIdentity } from "../../process/identity.ts";
import { parseJson } from "../../text/parse.ts";

export const RENEW_MS = 60_000;
/** How long a claim lasts without being renewed. */
export const LEASE_MS = 5 * 60_000;

/** The message of the commit that a claim's ref points at. */
export const Claim = z.object({
  version: z.literal(1),
  /** Stays the same when the claim is renewed. */
  id: z.string(),
  /** Missing once the claim is released. */
  owner: ProcessIdentity.optional(),
  /** When the claim was written, by its writer's clock. That clock may be wrong, so this decides nothing. */
  at: z.number(),
  /** The task's progress, and the id of the clone that saved it. The saved work is the claim commit's parent. */
  cargo: z.object({ clone: z.string(), saved: SavedProgress }).optional(),
});
export type Claim = z.infer<typeof Claim>;

/** Undefined for a message that a newer Ralph, or another program, has written. */
export const parseClaim = (message: string): Claim | undefined => Claim.safeParse(parseJson(message)).data;

export type ClaimState = "held" | "released" | "abandoned";

export interface ObservedClaim {
  claim: Claim | undefined;
  /** Whether the owner still runs. Undefined for an owner on another machine. */
  alive: boolean | undefined;
  /** How long this runner has seen the claim unchanged, not counting the time that its machine slept. */
  unchangedMs: number;
}

export function claimState({ claim, alive, unchangedMs }: ObservedClaim): ClaimState {
  if (claim && !claim.owner) return "released";
  return alive === false || unchangedMs > LEASE_MS ? "abandoned" : "held";
}

/** Whether the owner may rely on its claim without renewing it. */
export const isFresh = (sinceRenewalMs: number): boolean => sinceRenewalMs < LEASE_MS / 2;
