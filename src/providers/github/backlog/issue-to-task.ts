import { lazy } from "../../../cache.ts";
import type { MergedChange } from "../../../model/target.ts";
import type { Branch, Change, Hold } from "../../../model/task.ts";
import type { CheckReader } from "../ci/check-reader.ts";
import type { Connection } from "../connect.ts";
import { basisOf, changeOf } from "../forge/change.ts";
import { revisionOf, withAssumedRevision } from "../forge/revision.ts";
import { asAdmitted, type TrustedIssues } from "./trusted-issues.ts";
import { ConfirmedBlocks } from "../forge/confirmed-blocks.ts";
import { readRuleset, type BranchRules, type Ruleset, rulesOf } from "../forge/branch-rules.ts";
import { type IssueLink, nameOf } from "../../shared/issue-links.ts";
import { sameName } from "../../shared/labels.ts";
import { branchOf } from "../branch-names.ts";
import type { IssueDetails, Issue, Referrer, TargetBranch } from "../read/types.ts";
import { admissionHold, peopleIn, peopleInSummary } from "../trust/strangers-issues.ts";
import { type Conversation, conversationOf, conversationOfSummary } from "../trust/conversation.ts";
import type { Trust } from "../trust/maintainers.ts";
import { readRelations } from "../../shared/dependency-text.ts";
import { holdOn } from "./issue-holds.ts";
import { otherFeature, type IssueScope } from "./scope.ts";

/** An issue and what Ralph concludes from it. If only its summary was read, it has no history or pull request. */
export interface AssessedIssue extends Partial<IssueDetails> {
  issue: Issue;
  trust: Trust;
  admitted: boolean;
  hold?: Hold;
  dependencies: IssueLink[];
  parentLink?: IssueLink;
  /** The parent issue or PRD that agents read with this one. */
  parent?: Issue;
  /** Trusted issues that name this one as their parent. Only a full read finds them. */
  children: number[];
  conversation: Conversation;
  revision: string;
  branch: Branch;
  change?: Change;
  merges?: MergedChange[];
}

/** Turns issues into tasks' holds, dependencies and changes, given who wrote what, the scope and the branch rules. */
export class IssueAssessor {
  #ruleset: () => Promise<Ruleset>;
  readonly confirmedBlocks: ConfirmedBlocks;

  constructor(
    private readonly connection: Connection,
    private readonly scope: IssueScope,
    private readonly trusted: TrustedIssues,
    private readonly checkReader: CheckReader,
  ) {
    this.confirmedBlocks = new ConfirmedBlocks(connection.options.clock);
    this.#ruleset = this.#unreadRuleset();
  }

  forgetRules(): void {
    this.#ruleset = this.#unreadRuleset();
  }

  async rules({ protection }: TargetBranch): Promise<BranchRules> {
    return rulesOf(await this.#ruleset(), protection, this.connection.repository.mergeMethods);
  }

  async fromSummaries(issues: readonly Issue[]): Promise<AssessedIssue[]> {
    const trust = await this.connection.maintainers.among(issues.flatMap(peopleInSummary));
    return issues.map((issue) => this.#entry({ issue }, trust));
  }

  /** Groups the maintainers' issues among `referrers` by the parent that they name. */
  childrenByParent(referrers: readonly Referrer[]): Promise<Map<number, number[]>> {
    return this.trusted.childrenByParent(referrers, { readAdmitted: false });
  }

  /** `related` are further issues that were read with these, among which their parents may be. */
  async fromDetails(
    issues: readonly IssueDetails[],
    related: readonly IssueDetails[],
    target: TargetBranch,
  ): Promise<AssessedIssue[]> {
    const trust = await this.connection.maintainers.among(issues.flatMap(peopleIn));
    const entries = issues.map((details) => ({ ...this.#entry(details, trust), ...details }));
    const tasks = entries.filter(({ issue, hold }) => !issue.closed && hold?.kind !== "ignored");
    const parents = await this.trusted.parentsOf(tasks, related);
    const referrers = tasks.flatMap(({ history }) => history.referrers);
    const children = await this.trusted.childrenByParent(referrers, { readAdmitted: true });
    // The workflows of each open pull request are read from git. One fetch here saves one for each of them.
    const heads = entries.flatMap(({ pull, tip }) => (tip && pull && !pull.closed ? tip.commit : []));
    if (heads.length > 0 && target.tip) await this.connection.refs.fetch([...heads, target.tip.commit]);
    return Promise.all(
      entries.map(async (entry) => {
        const { issue, history, pull } = entry;
        const { issue: parent, edits: parentEdits = [] } = parents.get(issue.number) ?? {};
        const { comments } = history;
        const openPull = pull?.closed ? undefined : pull;
        const { admissions } = entry.conversation;
        const revision = revisionOf({ ...asAdmitted(issue, trust), parent, comments, openPull, admissions }, trust);
        const read = await this.#change(entry, target, trust);
        const edits = [...history.edits, ...parentEdits];
        const mayAssumeBasis = admissions.length === 0 && sameName(openPull?.author ?? "", this.connection.viewer);
        const change =
          read && pull && withAssumedRevision(read, revision, { pull, comments, edits, mayAssumeBasis }, trust);
        const merges = entry.merged.flatMap(({ number, url, mergeCommit, ...merged }) =>
          mergeCommit ? { number, url, commit: mergeCommit.oid, reversal: basisOf(merged, trust)?.reversal } : [],
        );
        return { ...entry, parent, children: children.get(issue.number) ?? [], revision, change, merges };
      }),
    );
  }

  #unreadRuleset(): () => Promise<Ruleset> {
    return lazy(() => readRuleset(this.connection, this.scope.target));
  }

  #entry(read: Partial<IssueDetails> & { issue: Issue }, trust: Trust): AssessedIssue {
    const { issue, history, pull, tip } = read;
    const untrusted = admissionHold(issue, history, trust);
    // An untrusted body is not parsed, so that a stranger cannot make Ralph look up other issues.
    const written = readRelations(untrusted ? "" : issue.body, this.connection.repository);
    const links = new Map([...issue.blockers, ...written.dependencies].map((link) => [nameOf(link), link]));
    links.delete(nameOf(issue));
    const { viewer, project } = this.connection;
    const facts = { trust, viewer, hasDependencies: links.size > 0 };
    const conversation = history
      ? conversationOf({ issue, history, pull }, facts)
      : conversationOfSummary(issue, facts);
    const { escalation } = conversation;
    const { skipLabels } = project.config;
    const hold = holdOn(this.scope, {
      issue,
      history,
      trust,
      viewer,
      skipLabels,
      untrusted,
      prose: written.prose,
      escalation,
    });
    const spent = pull !== undefined && pull.closed && pull.headRefOid === tip?.commit;
    return {
      ...read,
      trust,
      admitted: !untrusted,
      hold,
      dependencies: hold?.kind === "ignored" || (issue.closed && !pull) ? [] : [...links.values()],
      parentLink: issue.parent ?? written.parent,
      children: [],
      conversation,
      // A summary has no comments or parent. Each step starts with a full read, which adds them.
      revision: revisionOf({ title: issue.title, body: issue.body, comments: [] }, trust),
      branch: { name: branchOf(issue.number), head: tip?.commit, spent },
    };
  }

  async #change(
    { issue, history, pull, tip }: IssueDetails,
    target: TargetBranch,
    trust: Trust,
  ): Promise<Change | undefined> {
    // Reopening an issue starts a new change. A merged revert stays its change, since Ralph reopens the issue for it.
    const isRevert = pull && basisOf(pull, trust)?.reversal?.kind === "revert";
    const superseded = !isRevert && pull?.mergedAt && (history.lastReopened?.at ?? 0) >= Date.parse(pull.mergedAt);
    if (!pull || superseded || otherFeature(this.scope, issue)) return undefined;
    const facts = {
      trust,
      head: tip?.commit,
      subject: `${issue.title}\n${issue.body}`,
      issueComments: history.comments,
    };
    if (pull.closed || tip?.commit !== pull.headRefOid)
      return changeOf(pull, { ...facts, checks: [], uncertainChecks: [] });
    const rules = await this.rules(target);
    const checks = await this.checkReader.ofPull(pull, tip, target.tip, rules.requiredChecks);
    return changeOf(pull, { ...facts, rules, ...checks, refusedLately: this.confirmedBlocks.has(tip.commit) });
  }
}
