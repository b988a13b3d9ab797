import { Issue } from "./issue.ts";
import type { Pull } from "./pull.ts";
import { Refusal } from "./site.ts";

export type Method = "merge" | "squash" | "rebase";

/** What the default branch demands. */
export interface Rules {
  checks?: string[];
  /** The branch must be up to date. */
  strict?: boolean;
  approvals?: number;
  resolvedThreads?: boolean;
  linear?: boolean;
  queue?: boolean;
  signatures?: boolean;
  /** It must have been deployed, which never happens here. */
  deployment?: boolean;
  /** Only admins may update the branch. */
  restricted?: boolean;
  /** Branch protection instead of a ruleset. It does not bind admins. */
  classic?: boolean;
}

export function reviewDecision(pull: Pull) {
  const { approvals } = pull.repo.rulesFor(pull.baseRef);
  if (pull.opinions.some((review) => review.state === "CHANGES_REQUESTED")) return "CHANGES_REQUESTED";
  if (!approvals) return null;
  return pull.opinions.length >= approvals ? "APPROVED" : "REVIEW_REQUIRED";
}

export const hasConflicts = (pull: Pull) => !pull.repo.git.mergedTree(pull.base, pull.head);

function brokenRule(pull: Pull) {
  const { checks = [], strict, approvals, resolvedThreads, signatures, deployment } = pull.repo.rulesFor(pull.baseRef);
  const unmet = checks.find((name) => pull.repo.ci.statesOn(pull.head).get(name) !== "SUCCESS");
  if (strict && !pull.repo.git.contains(pull.head, pull.base)) {
    return { state: "BEHIND", message: `Required status check "${checks[0]}" is expected.` };
  }
  if (unmet) return { state: "BLOCKED", message: `Required status check "${unmet}" is expected.` };
  if (approvals && reviewDecision(pull) !== "APPROVED") {
    return {
      state: "BLOCKED",
      message: `At least ${approvals} approving review is required by reviewers with write access.`,
    };
  }
  if (resolvedThreads && pull.threads.some((thread) => !thread.resolved)) {
    return { state: "BLOCKED", message: "A conversation must be resolved before this pull request can be merged." };
  }
  if (signatures && hasUnsignedCommit(pull))
    return { state: "BLOCKED", message: "Commits must have verified signatures." };
  if (deployment) return { state: "BLOCKED", message: "Missing successful active staging deployment." };
  return undefined;
}

function hasUnsignedCommit({ repo: { git }, base, head }: Pull) {
  const commits = git.ask("rev-list", `${base}..${head}`)!.match(/\w+/g) ?? [];
  return commits.some((commit) => !/^gpgsig /m.test(git.ask("cat-file", "commit", commit)!));
}

export const mayBypass = (pull: Pull, login: string) =>
  Boolean(pull.repo.rulesFor(pull.baseRef).classic) && pull.repo.permissionOf(login) === "admin";

export function mergeState(pull: Pull) {
  if (pull.state !== "open") return "UNKNOWN";
  if (hasConflicts(pull)) return "DIRTY";
  if (pull.staleBlock) return "BLOCKED";
  const green = [...pull.repo.ci.statesOn(pull.head).values()].every((state) => state === "SUCCESS");
  return brokenRule(pull)?.state ?? (green ? "CLEAN" : "UNSTABLE");
}

interface Request {
  by?: string;
  method?: Method;
  expectedHead?: string;
  title?: string;
  message?: string;
}

function checkMergeable(pull: Pull, { by = "maintainer", expectedHead = pull.head }: Request) {
  if (pull.state !== "open" || hasConflicts(pull)) throw new Refusal(405, "Pull Request is not mergeable");
  if (expectedHead !== pull.head) throw new Refusal(409, "Head branch was modified. Review and try the merge again.");
  if (pull.draft) throw new Refusal(405, "Pull Request is still a draft");
  const broken = brokenRule(pull);
  if (broken && !mayBypass(pull, by)) throw new Refusal(405, broken.message);
}

export function merge(pull: Pull, request: Request = {}) {
  const { queue, linear } = pull.repo.rulesFor(pull.baseRef);
  const { method = "merge" } = request;
  checkMergeable(pull, request);
  if (queue) throw new Refusal(405, "Changes must be made through the merge queue");
  if (!pull.repo.mergeMethods.includes(method) || (linear && method === "merge")) {
    throw new Refusal(405, `The ${method} method is not allowed on this repository.`);
  }
  land(pull, request);
}

export function enqueue(pull: Pull, request: Request) {
  if (!pull.repo.rulesFor(pull.baseRef).queue) throw new Refusal(422, "The base branch has no merge queue");
  checkMergeable(pull, request);
  pull.queued = true;
}

/** Merges whatever the rules say, as the queue does once an entry's turn has come. */
export function land(pull: Pull, { by = "maintainer", method = "merge", title, message }: Request = {}) {
  const { repo, base, head } = pull;
  const text = `${title ?? `${pull.title} (#${pull.number})`}\n\n${message ?? pull.body}`;
  const parents = method === "merge" ? [base, head] : [base];
  const commit =
    method === "rebase" ? rebase(pull) : repo.git.commitTree(repo.git.mergedTree(base, head)!, parents, text);
  repo.git.run(["update-ref", `refs/heads/${pull.baseRef}`, commit, base]);
  Object.assign(pull, {
    state: "merged",
    mergeCommit: commit,
    mergedBy: by,
    mergedInto: base,
    queued: false,
    closedAt: repo.site.now(),
  });
  pull.record("Closed", by);
  if (pull.baseRef === repo.defaultBranch) {
    const messages = repo.git.run(["log", "--format=%B", `${base}..${commit}`]);
    for (const issue of closedBy(pull, `${pull.body}\n${messages}`)) issue.close(by);
  }
  if (repo.deleteBranchOnMerge) pull.headRepo.git.run(["update-ref", "-d", `refs/heads/${pull.headRef}`]);
  repo.pushed();
}

function rebase({ repo: { git }, base, head }: Pull) {
  const cannot = new Refusal(405, "This branch can't be rebased");
  if (git.run(["rev-list", "--merges", `${base}..${head}`])) throw cannot;
  let tip = base;
  for (const commit of git.run(["rev-list", "--reverse", `${base}..${head}`]).split("\n")) {
    const tree = git.mergedTree(base, commit);
    if (!tree) throw cannot;
    // The copy keeps its author and message, and gets a new committer.
    const copy = git.run(["cat-file", "commit", commit]).replace(/^tree .*\nparent .*/, `tree ${tree}\nparent ${tip}`);
    tip = git.run(
      ["hash-object", "-w", "-t", "commit", "--stdin"],
      `${copy.replace(/^committer .*>/m, "committer GitHub <noreply@github.com>")}\n`,
    );
  }
  return tip;
}

/** The issues that closing keywords in `text` name. */
export function closedBy({ repo }: Pull, text: string) {
  return [...text.matchAll(/\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s+([\w.-]+\/[\w.-]+)?#(\d+)/gi)]
    .map(([, name, number]) => (name ? repo.site.repository(name) : repo)?.topics[Number(number) - 1])
    .filter((topic) => topic instanceof Issue);
}
