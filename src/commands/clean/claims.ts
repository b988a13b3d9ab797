import { type ListedClaim, RefClaims } from "../../git/claims/ref-claims.ts";
import { UserError } from "../../errors.ts";
import { LocalRefs } from "../../git/local-refs.ts";
import { FileProgressStore } from "../../git/progress-store.ts";
import type { Refs } from "../../git/refs.ts";
import type { CleanAction, CleanItem, CleanContext } from "./action.ts";

/** A run sits out an outage, whereas here somebody is waiting. */
const PATIENCE_MS = 30_000;

const claimsOn = (refs: Refs, { project, git, clock }: CleanContext): RefClaims =>
  new RefClaims({ refs, git, clock, secrets: project.secrets, store: new FileProgressStore(git, project.gitDir) });

/** Those of runs over task files and prompts. `held`: a live run has one, perhaps in another of the user's worktrees. */
export async function localClaims(context: CleanContext): Promise<{ dead: CleanAction[]; held: boolean }> {
  const claims = claimsOn(new LocalRefs(context.git), context);
  const views = await claims.list();
  return { dead: releaseActions(claims, views, ""), held: views.some(({ state }) => state === "held") };
}

/** All else can be tidied without GitHub, so trouble with it is only reported. */
export async function claimsOnGitHub(context: CleanContext): Promise<CleanItem[]> {
  const { project, clock } = context;
  const { repo } = project.config;
  if (repo === undefined) return [];
  const { connect } = await import("../../providers/github/connect.ts");
  const overdue = new AbortController();
  const timer = setTimeout(() => overdue.abort(), PATIENCE_MS);
  try {
    const signal = AbortSignal.any([context.signal, overdue.signal]);
    const claims = claimsOn((await connect(project, { clock, signal, emit() {} })).refs, context);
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
        // Taken as a run would take it, so that the progress which travels with a claim is not lost.
        const claimed = await claims[kind](name);
        if (claimed.kind === "taken") throw new Error(`It now belongs to ${claimed.by}.`);
        await claimed.lease.release();
      },
    }));
