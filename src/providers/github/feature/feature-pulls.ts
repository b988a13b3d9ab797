import { isDeepStrictEqual } from "node:util";
import { creditsIn, readSignOff } from "../../../git/sign-off.ts";
import { withTrailers } from "../../../text/commit-message.ts";
import { inertText } from "../../../text/inert.ts";
import { UserError } from "../../../errors.ts";
import type { Merged } from "../../../model/ports/source.ts";
import type { FinishedFeature, Features } from "../../../model/prd.ts";
import { CheckReader } from "../ci/check-reader.ts";
import type { Connection, MergeMethod } from "../connect.ts";
import { findProposal } from "./proposal.ts";
import { changeOf } from "../forge/change.ts";
import { mergeRequest, refusalOfMerge } from "../forge/merge.ts";
import { isOpen, listPulls } from "../forge/pulls.ts";
import { readRuleset, rulesOf } from "../forge/branch-rules.ts";
import type * as Types from "../graphql/generated/types.ts";
import { featureBranch } from "../../../model/feature-branch.ts";
import { queryRepository } from "../read/batch.ts";
import { readCheckedCommit } from "../read/checked-commit.ts";
import { readIssueDetails } from "../read/issues.ts";
import type { Pull } from "../read/types.ts";
import { pullOf } from "../read/from-graphql.ts";
import { Maintainers } from "../trust/maintainers.ts";
import type { IssueTracker } from "../backlog/tracker.ts";

/** A merge commit is preferred for a feature, because it keeps each task as a commit of its own. */
const METHODS: MergeMethod[] = ["merge", "squash", "rebase"];

/** The pull requests from `feat/*` branches. */
export class FeaturePulls implements Features {
  constructor(
    private readonly connection: Connection,
    private readonly tracker: IssueTracker,
  ) {}

  async waiting(): Promise<string[]> {
    const pulls = await listPulls(this.connection, await this.connection.upstream(), { state: "open" });
    return pulls.flatMap(({ ownBranch = "" }) => /^feat\/(.+)/.exec(ownBranch)?.[1] ?? []);
  }

  async read(label: string): Promise<FinishedFeature> {
    const found = await findProposal(this.connection, label);
    if (found && !isOpen(found)) throw new UserError(`${found.url} is ${found.state}.`, "There is nothing to review.");
    if (!found) {
      throw new UserError(
        `${featureBranch(label)} has no pull request yet.`,
        `Finish it first: ralph run --label ${label}`,
      );
    }
    const repository = await this.connection.upstream();
    const maintainers = new Maintainers({ ...this.connection, repository, write: false });
    const upstream = { ...this.connection, repository, refs: repository.refs, maintainers };
    const [prd, pull, { target }, ruleset] = await Promise.all([
      this.tracker.feature(label),
      readPull(upstream, found.number),
      readIssueDetails(upstream, found.base, []),
      readRuleset(upstream, found.base),
    ]);
    const tip = await readCheckedCommit(upstream, pull.headRefOid);
    if (!tip || !target.tip)
      throw new UserError("One of the pull request's branches has vanished.", `See ${found.url}`);
    const base = { name: found.base, head: target.tip.commit };
    await Promise.all([upstream.refs.fetch([base.head]), this.connection.refs.fetch([tip.commit])]);

    const methods = METHODS.filter((method) => repository.mergeMethods.includes(method));
    const rules = rulesOf(ruleset, target.protection, methods);
    const trust = await maintainers.among([pull.author, ...pull.reviews.map(({ by }) => by)]);
    const checkReader = new CheckReader(upstream, this.connection.repository.name);
    const { checks, uncertainChecks } = await checkReader.ofPull(pull, tip, target.tip, rules.requiredChecks);
    const subject = `${prd.title}\n${prd.body}`;
    const { objection, draft } = changeOf(pull, { trust, head: tip.commit, rules, subject, checks, uncertainChecks });
    const objections = [
      repository.canPush === false ? `${upstream.viewer} may not merge into ${repository.name}.` : objection?.why,
      draft && "Its pull request is a draft.",
      uncertainChecks.length > 0 && checks.length === 0 && "CI has not reported on it.",
    ];
    return {
      name: featureBranch(label),
      url: found.url,
      title: prd.title,
      body: prd.body,
      tasks: prd.tasks,
      head: tip.commit,
      base,
      checks,
      objections: objections.filter((text) => typeof text === "string"),
      merge: () => merge(upstream, pull, base, rules.method),
    };
  }
}

async function readPull(upstream: Connection, number: number): Promise<Pull> {
  const { fields } = await queryRepository<{ pull: Types.PullFragment }>(upstream, upstream.repository.at, {
    name: "FeaturePull",
    variables: { number },
    fields: ["pull: pullRequest(number: $number) { ...Pull }"],
  });
  return pullOf(upstream, fields.pull);
}

/** GitHub's merge request can pin only the head, so the base and any new objection are checked just before it. */
async function merge(
  upstream: Connection,
  pull: Pull,
  base: FinishedFeature["base"],
  method?: MergeMethod,
): Promise<Merged> {
  const { client, repository } = upstream;
  async function settled(): Promise<Merged | undefined> {
    const now = await readPull(upstream, pull.number);
    if (now.mergedAt && now.mergeCommit) return { kind: "merged", commit: now.mergeCommit.oid };
    if (now.isInMergeQueue) return { kind: "queued" };
    const reviewState = (each: Pull): unknown[] => [each.title, each.labels, each.isDraft, each.reviews, each.comments];
    const isUnchanged =
      isDeepStrictEqual(reviewState(now), reviewState(pull)) &&
      now.baseRefName === base.name &&
      (await repository.refs.read(`refs/heads/${base.name}`)) === base.head;
    return isUnchanged ? undefined : { kind: "moved" };
  }
  const signOff = await readSignOff(upstream.git);
  // To sign off, Ralph replaces GitHub's own message, so it must repeat the credits of the commits that a squash drops.
  const credits = method === "squash" ? await creditsIn(upstream.git, base.head, pull.headRefOid) : [];
  const commit_message = signOff.length > 0 ? withTrailers(inertText(pull.title), [...credits, ...signOff]) : undefined;
  const send = mergeRequest(repository, pull, { sha: pull.headRefOid, merge_method: method, commit_message });
  return (await settled()) ?? client.write(send, settled).catch((error: unknown) => refusalOfMerge(error, pull));
}
