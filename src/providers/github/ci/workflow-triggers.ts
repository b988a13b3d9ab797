/** Works out from their triggers which workflows GitHub must start for a pull request's head commit, or for a push. */
import type { Trigger, Workflow } from "./workflow-file.ts";

export type Certainty = "no" | "maybe" | "yes";

export interface TriggerFacts {
  branch: string;
  base: string;
  /** The files that the pull request changes, and those that its head commit changes. */
  paths: string[];
  lastCommitPaths: string[];
  /** The head commit's message. */
  message: string;
  /** Whether the pull request was opened with this head. Otherwise the head was pushed to it later. */
  openedWithHead: Certainty;
  wasMarkedReady: boolean;
}

export interface ExpectedRun {
  workflow: Workflow;
  certainty: Exclude<Certainty, "no">;
  /** A run for the push does not stand in for it. */
  forPullRequest: boolean;
  /** Marking the pull request as ready starts the workflow again. */
  restartsWhenReady: boolean;
}

/** GitHub promises to match path filters only against this many changed files. */
const FILES_MATCHED = 300;
const DEFAULT_TYPES = ["opened", "synchronize", "reopened"];
const SKIP_CI = /\[(?:(?:skip|no) ci|ci skip|skip actions|actions skip)\]|^skip-checks: ?true$/im;

const known = (fact: boolean): Certainty => (fact ? "yes" : "no");
const all = (...each: Certainty[]): Certainty =>
  each.includes("no") ? "no" : each.includes("maybe") ? "maybe" : "yes";
const any = (...each: Certainty[]): Certainty =>
  each.includes("yes") ? "yes" : each.includes("maybe") ? "maybe" : "no";
const agreed = (one: Certainty, other: Certainty): Certainty => (one === other ? one : "maybe");

const allowsBranch = (trigger: Trigger, branch: string): boolean =>
  (trigger.branches?.(branch) ?? true) && !trigger["branches-ignore"]?.(branch);

function allowsPaths({ paths: included, "paths-ignore": ignored }: Trigger, paths: readonly string[]): Certainty {
  if (!included && !ignored) return "yes";
  const index = paths.findIndex((path) => (included?.(path) ?? true) && !ignored?.(path));
  return index >= FILES_MATCHED ? "maybe" : known(index >= 0);
}

function allowsActivity({ types = DEFAULT_TYPES }: Trigger, facts: TriggerFacts): Certainty {
  const onOpening = known(types.includes("opened"));
  const onReady = known(types.includes("ready_for_review") && facts.wasMarkedReady);
  const ifOpeningHead = any(onOpening, onReady);
  // A later head may have been pushed before or after the pull request was marked as ready.
  const ifLaterHead = any(known(types.includes("synchronize")), all(onReady, "maybe"));
  return { yes: ifOpeningHead, no: ifLaterHead, maybe: agreed(ifOpeningHead, ifLaterHead) }[facts.openedWithHead];
}

function startsOnPull(trigger: Trigger | undefined, facts: TriggerFacts): Certainty {
  if (!trigger || !allowsBranch(trigger, facts.base)) return "no";
  return all(allowsActivity(trigger, facts), allowsPaths(trigger, facts.paths));
}

/** Whether some pushes to the branch start the workflow. */
export function watchesBranch(push: Trigger | undefined, branch: string): boolean {
  if (!push || !allowsBranch(push, branch)) return false;
  return !((push.tags ?? push["tags-ignore"]) && !(push.branches ?? push["branches-ignore"]));
}

/** The runs that a push of these files calls for, among workflows that watch its branch. */
export function expectedOnPush(workflows: Workflow[], paths: readonly string[], message = ""): ExpectedRun[] {
  return workflows.flatMap((workflow) => {
    const byPaths = allowsPaths(workflow.on.push ?? {}, paths);
    const certainty = all(known(!SKIP_CI.test(message)), byPaths, workflow.conditional ? "maybe" : "yes");
    return certainty === "no" ? [] : { workflow, certainty, forPullRequest: false, restartsWhenReady: false };
  });
}

function startsOnPush(trigger: Trigger | undefined, facts: TriggerFacts): Certainty {
  if (!trigger || !watchesBranch(trigger, facts.branch)) return "no";
  // A push is matched by the files that it changed. It held the head commit, and perhaps earlier ones.
  return any(allowsPaths(trigger, facts.lastCommitPaths), all(allowsPaths(trigger, facts.paths), "maybe"));
}

/** `onHead` and `onTarget` are the workflows in the head commit and in the target branch. */
export function expectedRuns(onHead: Workflow[], onTarget: Workflow[], facts: TriggerFacts): ExpectedRun[] {
  const notSkipped = known(!SKIP_CI.test(facts.message));
  const workflows = new Map([...onTarget, ...onHead].map((workflow) => [workflow.path, workflow]));
  return [...workflows.values()].flatMap((workflow) => {
    const [head, target] = [onHead, onTarget].map((list) => list.find(({ path }) => path === workflow.path)?.on);
    // If the target has changed the file since the branch left it, either version may have applied to the push.
    const starts = (event: "pull_request" | "pull_request_target", ifEdited: typeof head): Certainty =>
      facts.paths.includes(workflow.path)
        ? startsOnPull(ifEdited?.[event], facts)
        : agreed(startsOnPull(head?.[event], facts), startsOnPull(target?.[event], facts));
    const onPull = any(all(notSkipped, starts("pull_request", head)), starts("pull_request_target", target));
    const onPush = all(notSkipped, startsOnPush(head?.push, facts));
    const certainty = all(any(onPull, onPush), workflow.conditional ? "maybe" : "yes");
    const types = [workflow.on.pull_request, workflow.on.pull_request_target].flatMap((each) => each?.types ?? []);
    const restartsWhenReady = onPull !== "no" && types.includes("ready_for_review");
    return certainty === "no" ? [] : { workflow, certainty, forPullRequest: onPull === "yes", restartsWhenReady };
  });
}
