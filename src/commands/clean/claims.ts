import { UserError } from "../../errors.ts";
import type { ListedClaim, RefClaims } from "../../git/claims/ref-claims.ts";
import { LocalRefs } from "../../git/local-refs.ts";
import { openGitHub } from "../../providers/open.ts";
import type { CleanAction, CleanContext, CleanItem } from "./action.ts";

/** Shorter than a run's patience with an outage, because a person is waiting. */
const PATIENCE_MS = 30_000;

/** The claims of local runs. `held` is true if a live run has one, perhaps in another of the user's worktrees. */
export async function localClaims(context: CleanContext): Promise<{ dead: CleanAction[]; held: boolean }> {
  const claims = context.claims(new LocalRefs(context.git));
  const views = await claims.list();
  return { dead: releaseActions(claims, views, ""), held: views.some(({ state }) => state === "held") };
}

/** An error from GitHub is only listed, since everything else can be cleaned without it. */
export async function claimsOnGitHub(context: CleanContext): Promise<CleanItem[]> {
  const { project, git, clock, dryRun } = context;
  const { repo } = project.config;
  if (repo === undefined) return [];
  const overdue = new AbortController();
  const timer = setTimeout(() => overdue.abort(), PATIENCE_MS);
  try {
    const signal = AbortSignal.any([context.signal, overdue.signal]);
    const github = await openGitHub({ project, git, write: !dryRun, clock, signal, emit() {} });
    const claims = context.claims(github.refs);
    return releaseActions(claims, await claims.list(), ` in ${repo}`);
  } catch (error) {
    const what = `Any claims in ${repo}`;
    if (overdue.signal.aborted) return [{ what, why: "GitHub did not answer." }];
    if (error instanceof UserError) return [{ what, why: `${error.message} ${error.fix}` }];
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

const releaseActions = (claims: RefClaims, views: ListedClaim[], where: string): CleanAction[] =>
  views
    .filter(({ state }) => state === "abandoned")
    .map(({ kind, name, by }) => ({
      what: `Release the dead claim on ${name}${where}, left by ${by}`,
      async act() {
        // Taking the claim before releasing it keeps the task's progress, which is stored in the claim.
        const claimed = await claims[kind](name);
        if (claimed.kind === "taken") throw new Error(`It now belongs to ${claimed.by}.`);
        await claimed.lease.release();
      },
    }));
