import { UserError } from "../../errors.ts";
import { LEASE_MS, parseClaim } from "../../git/claims/claim-format.ts";
import type { ListedClaim, RefClaims } from "../../git/claims/ref-claims.ts";
import { readCommit } from "../../git/commits.ts";
import { LocalRefs } from "../../git/local-refs.ts";
import { openGitHub } from "../../providers/open.ts";
import { formatDuration } from "../../text/units.ts";
import type { CleanAction, CleanContext, CleanItem } from "./action.ts";

/** Shorter than a run's patience with an outage, because a person is waiting. */
const PATIENCE_MS = 30_000;

/** The claims of local runs. `held` is true if a live run has one, perhaps in another of the user's worktrees. */
export async function localClaims(context: CleanContext): Promise<{ dead: CleanAction[]; held: boolean }> {
  const claims = context.claims(new LocalRefs(context.git));
  const listed = await claims.list();
  return {
    dead: await releaseActions(context, claims, listed, ""),
    held: listed.some(({ state }) => state === "held"),
  };
}

/** An error from GitHub is only listed, since everything else can be cleaned without it. */
export async function claimsOnGitHub(context: CleanContext): Promise<CleanItem[]> {
  const { project, git, clock, dryRun } = context;
  const { repo } = project.config;
  if (repo === undefined) return [];
  const overdue = AbortSignal.timeout(PATIENCE_MS);
  try {
    const signal = AbortSignal.any([context.signal, overdue]);
    const github = await openGitHub({ project, git, write: !dryRun, clock, signal, emit() {} });
    const claims = context.claims(github.refs);
    return await releaseActions(context, claims, await claims.list(), ` in ${repo}`);
  } catch (error) {
    const what = `Any claims in ${repo}`;
    if (overdue.aborted) return [{ what, why: "GitHub did not answer." }];
    if (error instanceof UserError) return [{ what, why: `${error.message} ${error.fix}` }];
    throw error;
  }
}

async function releaseActions(
  context: CleanContext,
  claims: RefClaims,
  listed: ListedClaim[],
  where: string,
): Promise<CleanAction[]> {
  const { clock, signal } = context;
  const listedAt = clock.now();
  const actions: CleanAction[] = [];
  for (const claim of listed) {
    const { state, name, by } = claim;
    if (state === "abandoned") {
      actions.push({
        what: `Release the dead claim on ${name}${where}, left by ${by}`,
        act: () => release(claims, claim),
      });
    } else if (state === "held" && (await looksExpired(context, claim))) {
      actions.push({
        what: `Wait ${formatDuration(LEASE_MS)}, and release the claim on ${name}${where} unless ${by} renews it`,
        async act() {
          while (clock.now() - listedAt <= LEASE_MS) await clock.sleep(listedAt + LEASE_MS + 1 - clock.now(), signal);
          await release(claims, claim);
        },
      });
    }
  }
  return actions;
}

/**
 * The claim's date comes from its owner's clock, which may be wrong. So a claim that looks expired is still watched for
 * a whole lease before it is released.
 */
async function looksExpired({ git, clock }: CleanContext, { commit }: ListedClaim): Promise<boolean> {
  const claim = parseClaim((await readCommit(git, commit)).message);
  return claim !== undefined && clock.wallTime() - claim.at > LEASE_MS;
}

/** Taking the claim before releasing it keeps the task's progress, which is stored in the claim. */
async function release(claims: RefClaims, { kind, name }: ListedClaim): Promise<void> {
  const claimed = await claims[kind](name);
  if (claimed.kind === "taken") throw new Error(`It now belongs to ${claimed.by}.`);
  await claimed.lease.release();
}
