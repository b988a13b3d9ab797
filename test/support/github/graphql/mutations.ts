import { Issue, Topic } from "../model/issue.ts";
import { enqueue, merge } from "../model/merging.ts";
import { Pull, Thread } from "../model/pull.ts";
import { Label, Repository } from "../model/repository.ts";
import { invalid, Refusal, type Site } from "../model/site.ts";
import { lookUp } from "./basics.ts";
import { commentView, issueView } from "./issue.ts";
import { pullView, threadView } from "./pull.ts";

export function mutations(site: Site, by: string) {
  function writable<T extends { repo: Repository }>(id: string, kind: abstract new (...args: any[]) => T) {
    const thing = lookUp(site, id, kind);
    if (!thing.repo.canWrite(by)) throw new Refusal(403, `${by} does not have the correct permissions`);
    return thing;
  }
  const labelNames = (ids: string[] = []) => ids.map((id) => lookUp(site, id, Label).name);
  const onPull = (act: (pull: Pull, input: any) => object | void) => (input: any) => {
    const pull = writable(input.pullRequestId, Pull);
    return act(pull, input) ?? { pullRequest: pullView(pull) };
  };
  const onIssue = (act: (issue: Issue, input: any) => void) => (input: any) => {
    const issue = writable(input.issueId, Issue);
    act(issue, input);
    return { issue: issueView(issue) };
  };

  const all: Record<string, (input: any) => object | void> = {
    addComment: ({ subjectId, body }) => ({
      commentEdge: { node: commentView(lookUp(site, subjectId, Topic).comment(body, by)) },
    }),
    addLabelsToLabelable({ labelableId, labelIds }) {
      for (const name of labelNames(labelIds)) writable(labelableId, Topic).label(name, by);
    },
    removeLabelsFromLabelable({ labelableId, labelIds }) {
      for (const name of labelNames(labelIds)) writable(labelableId, Topic).unlabel(name, by);
    },
    createIssue({ repositoryId, title, body, labelIds, parentIssueId }) {
      const issue = lookUp(site, repositoryId, Repository).openIssue({ title, body, labels: labelNames(labelIds), by });
      if (parentIssueId) writable(parentIssueId, Issue).addSubIssue(issue);
      return { issue: issueView(issue) };
    },
    closeIssue: onIssue((issue, { stateReason }) => issue.close(by, stateReason)),
    addSubIssue: onIssue((issue, { subIssueId }) => issue.addSubIssue(lookUp(site, subIssueId, Issue))),
    addBlockedBy: onIssue((issue, { blockingIssueId }) => issue.addBlocker(lookUp(site, blockingIssueId, Issue))),
    createPullRequest({ repositoryId, headRepositoryId, headRefName, baseRefName, title, body, draft }) {
      const from = lookUp(site, headRepositoryId ?? repositoryId, Repository);
      const proposal = { from, head: headRefName.split(":").at(-1), base: baseRefName, title, body, draft, by };
      return { pullRequest: pullView(lookUp(site, repositoryId, Repository).openPull(proposal)) };
    },
    markPullRequestReadyForReview({ pullRequestId }) {
      const pull = lookUp(site, pullRequestId, Pull);
      (pull.author === by ? pull : writable(pullRequestId, Pull)).markReady(by);
      return { pullRequest: pullView(pull) };
    },
    mergePullRequest: onPull(
      (pull, { mergeMethod, expectedHeadOid: expectedHead, commitHeadline: title, commitBody: message }) =>
        merge(pull, { by, method: mergeMethod.toLowerCase(), expectedHead, title, message }),
    ),
    enqueuePullRequest: onPull((pull, { expectedHeadOid }) => {
      enqueue(pull, { by, expectedHead: expectedHeadOid });
      return { mergeQueueEntry: { id: "entry", state: "QUEUED" } };
    }),
    dequeuePullRequest({ id }) {
      const pull = writable(id, Pull);
      if (!pull.queued) throw invalid("The pull request is not in the merge queue.");
      pull.queued = false;
    },
    requestCopilotCodeReview: onPull((pull) =>
      pull.askCopilot(by)
        ? { success: true, failureReason: null }
        : { success: false, failureReason: "ACTOR_INELIGIBLE" },
    ),
    resolveReviewThread({ threadId }) {
      const thread = lookUp(site, threadId, Thread);
      thread.resolved = true;
      return { thread: threadView(thread) };
    },
  };
  return Object.fromEntries(
    Object.entries(all).map(([name, mutate]) => [
      name,
      ({ input }: any) => ({ clientMutationId: null, ...mutate(input) }),
    ]),
  );
}
