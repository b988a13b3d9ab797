import { targetNotRed } from "../red-checks.ts";
import type { Rule } from "../situation.ts";
import { forPerson } from "../step.ts";
import { disputedMaintainer } from "../verdicts.ts";
import { waitFor } from "../wait.ts";

/** Nothing keeps Ralph from merging, and the target is not red. Holds on the task itself are routed earlier. */
export const notHeld: Rule = (...facts) => allowed(...facts) ?? targetNotRed(...facts);

/** No maintainer, setting or branch rule stands in the way. */
const allowed: Rule = ({ task, protectedPaths, targetTooBusy, waitedMs }, change, policy) => {
  const byHand = change.url
    ? "Look it over and merge it yourself."
    : `Look it over, then: git merge ${task.branch.name}`;
  const disputed = disputedMaintainer(change);
  if (change.objection) return forPerson(change.objection.why, change.objection.next);
  if (disputed) return forPerson(`The agent disputes what ${disputed} asked for.`, "Answer on the pull request.");
  if (!policy.merge) return forPerson("It is ready, and merging is turned off.", byHand);
  if (protectedPaths.length > 0) return forPerson(`It changes protected files: ${protectedPaths.join(", ")}.`, byHand);
  if (policy.needsChecks && change.checks.length === 0) {
    const why = "Nothing has tested it: there is no test command and no CI.";
    return forPerson(why, `Set "test" in ralph.toml. Or: ${byHand}`);
  }
  if (change.mergeability === "blocked") {
    // The forge can be slow to notice that its rules are met.
    const step = waitFor("the branch rules to allow the merge", waitedMs, policy);
    return step.kind === "wait"
      ? step
      : forPerson("The branch rules block the merge.", "Do what the pull request's merge box asks for.");
  }
  if (!targetTooBusy) return undefined;
  const why = `${task.target.name} moved during every gate, so the tree that would land was never the one tested.`;
  return forPerson(why, `Run Ralph again when ${task.target.name} is quieter. Or: ${byHand}`);
};
