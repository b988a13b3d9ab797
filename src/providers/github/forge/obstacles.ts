/** Finds the rules under which no task could ever merge, so that no agent is paid for one. */
import { signsCommits } from "../../../git/commits.ts";
import { branchOf } from "../branch-names.ts";
import { ignoreStatus } from "../client/faults.ts";
import type { Connection, MergeMethod } from "../connect.ts";
import { type ClassicProtection, readProtection } from "../read/protection.ts";
import { readRuleset, type Ruleset, rulesOf } from "./branch-rules.ts";

export interface Obstacle {
  why: string;
  next: string;
  /** False where a run is still of use: a person can finish each merge, or the rule may not apply. */
  stopsRun: boolean;
}

export interface MergeConditions {
  target: string;
  viewer: string;
  /** Ralph is to merge, and not only to open pull requests. */
  merges: boolean;
  signsCommits: boolean;
  methods: readonly MergeMethod[];
  classic?: ClassicProtection;
  targetRules: Ruleset;
  /** The rules for the branches that Ralph pushes its work to. */
  workRules: Ruleset;
  /** The ids of the rulesets that this account is known to be unable to bypass. */
  binding: readonly number[];
}

/** Rules that refuse a plain push to a new branch, or the push of a fix. */
const AGAINST_PUSHES = ["creation", "update", "pull_request", "merge_queue", "required_deployments"];

const SIGN =
  "Add a signing key to the GitHub account that your commits name, and have git use it: set user.signingkey and commit.gpgsign.";

export function obstaclesIn(conditions: MergeConditions): Obstacle[] {
  const { target, viewer, merges, classic, targetRules, workRules, binding } = conditions;
  const rules = rulesOf(targetRules, classic, conditions.methods);
  const binds = (ruleset: Ruleset, types: readonly string[]): boolean =>
    ruleset.some(({ type, ruleset_id = 0 }) => types.includes(type) && binding.includes(ruleset_id));
  const signaturesOn = rules.signatures ? target : binds(workRules, ["required_signatures"]) && "ralph/*";
  const orByHand = "Or run with --no-merge, and merge by hand.";

  const obstacles: (Obstacle | false | undefined)[] = [
    signaturesOn !== false &&
      !conditions.signsCommits && {
        why: `The rules of ${signaturesOn} require signed commits, and git does not sign here.`,
        next: SIGN,
        stopsRun: merges || binds(workRules, ["required_signatures"]),
      },
    binds(workRules, AGAINST_PUSHES) && {
      why: `A ruleset keeps ${viewer} from pushing to the branches ralph/*.`,
      next: "Exclude ralph/** from that ruleset's target branches.",
      stopsRun: true,
    },
    !rules.method &&
      !rules.queue && {
        why: `The rules of ${target} leave none of the repository's merge methods (${conditions.methods.join(", ")}).`,
        next: "Allow squash merging, in the repository's settings and in the branch's rules.",
        stopsRun: merges,
      },
    classic?.locked && { why: `${target} is locked.`, next: "Unlock it in its branch protection.", stopsRun: merges },
    merges &&
      binds(targetRules, ["update"]) && {
        why: `A ruleset restricts updates of ${target}, and ${viewer} may not bypass it.`,
        next: `Add that account to the ruleset's bypass list. ${orByHand}`,
        stopsRun: true,
      },
    // GitHub does not document whether `viewerCanPush` is also false where merging a pull request is allowed.
    merges &&
      classic?.excludesViewer && {
        why: `${viewer} may not push to ${target}, so GitHub may refuse its merges too.`,
        next: `If the branch's protection restricts who can push, add that account. ${orByHand}`,
        stopsRun: false,
      },
    merges &&
      rules.approvals > 0 && {
        why: `The rules of ${target} require approval, so each pull request will wait for a person.`,
        next: `Approve each from an account other than ${viewer}, which may not approve its own.`,
        stopsRun: false,
      },
  ];
  return obstacles.filter((obstacle) => typeof obstacle === "object");
}

export async function findObstacles(connection: Connection, target: string): Promise<Obstacle[]> {
  const { repository, viewer, project, git } = connection;
  const [classic, targetRules, workRules, signs] = await Promise.all([
    readProtection(connection, repository, target),
    readRuleset(connection, target),
    readRuleset(connection, branchOf(1)),
    signsCommits(git),
  ]);
  const restricting = [
    ...targetRules.filter(({ type }) => type === "update"),
    ...workRules.filter(({ type }) => type === "required_signatures" || AGAINST_PUSHES.includes(type)),
  ];
  return obstaclesIn({
    target,
    viewer,
    merges: project.config.merge,
    signsCommits: signs,
    methods: repository.mergeMethods,
    classic,
    targetRules,
    workRules,
    binding: await withoutBypass(connection, new Set(restricting.flatMap(({ ruleset_id }) => ruleset_id ?? []))),
  });
}

async function withoutBypass({ client, repository }: Connection, rulesets: ReadonlySet<number>): Promise<number[]> {
  const binding: number[] = [];
  for (const ruleset_id of rulesets) {
    const reply = await client
      .get("GET /repos/{owner}/{repo}/rulesets/{ruleset_id}", { ...repository.at, ruleset_id })
      .catch(ignoreStatus(403, 404));
    if (reply?.data.current_user_can_bypass === "never") binding.push(ruleset_id);
  }
  return binding;
}
