/** The promises about the target's own CI, and about reverts. */
import { type Hub, type Issue, isRevert, type Pull } from "./hub.ts";
import { differences } from "./objects.ts";
import { isHarmful } from "./target-ci.ts";

/** In milliseconds. What happens after a runner's last look at the target is not held against it. */
const LAST_LOOK = 6000;

/** The commits of `log` since the check last passed, oldest first. */
function sinceGreen({ targetCi }: Hub, log: string[]) {
  const green = log.findIndex((commit) => targetCi.check(commit)?.state === "passed");
  return green < 0 ? [] : log.slice(0, green).reverse();
}

export function auditComplete(hub: Hub) {
  const { targetCi, objects, audit, time } = hub;
  const pulls = hub.issues.flatMap((issue) => issue.pulls);
  const isRalphs = (commit: string) =>
    pulls.some(({ landed, byRalph }) => landed === commit && byRalph && time.now() - byRalph.at > LAST_LOOK);
  const since = sinceGreen(hub, targetCi.log).filter((commit) => targetCi.check(commit));
  const isRed = (commit: string) => targetCi.check(commit)?.state === "failed" || isHarmful(objects.files(commit));
  const firstRed = since.find(isRed);
  const madeRed =
    firstRed && isRalphs(firstRed) && isHarmful(objects.files(firstRed)) && isHarmful(objects.files(hub.target));
  audit.require(!madeRed, `Red: a run was complete although Ralph's ${firstRed} had broken the target.`);
  const last = since.findLast(isRalphs);
  const isAwaited =
    last && since.slice(since.indexOf(last)).every((commit) => targetCi.check(commit)?.state !== "failed");
  audit.require(!isAwaited, `Unfollowed: a run was complete before the checks on ${last} had ended.`);
}

/** Ralph has just merged `pull`, which is no revert or restore, onto `before`. */
export function auditLanding(hub: Hub, issue: Issue, before: string) {
  const { targetCi, objects, audit } = hub;
  const [first] = sinceGreen(hub, targetCi.log.slice(1));
  const check = first === undefined ? undefined : targetCi.check(first, LAST_LOOK);
  const isRed = check?.state === "failed" && check.retried && targetCi.mergeOf(first!)?.byRalph;
  audit.require(!isRed, `On red: ${issue.key} landed on a target that was red from ${first}.`);

  const previous = issue.pulls.at(-2);
  if (!previous?.landed || !isRevert(previous) || issue.touchedAt !== undefined) return;
  const { commit, cause } = previous.basis!.reversal!;
  const trial = targetCi.check(previous.landed);
  const undone = differences(objects.files(commit), objects.files(objects.draft(commit).parents[0]!));
  const couldRestore = undone.every((path) => path.startsWith("work") && !(path in objects.files(before)));
  const wasInnocent = commit === cause.commit && trial?.state === "failed" && trial.retried;
  audit.require(!(wasInnocent && couldRestore), `Innocent: ${issue.key} was done again, and not restored.`);
}

/** Ralph has just merged `pull`, a revert or restore, onto `before`. */
export function auditReversal(hub: Hub, { key }: Issue, pull: Pull, before: string) {
  const { targetCi, objects, audit } = hub;
  const { kind, commit, cause } = pull.basis!.reversal!;
  audit.seen.add(commit === cause.commit ? `a ${kind}` : `a ${kind} of a dependent task`);
  const own = differences(objects.files(commit), objects.files(objects.draft(commit).parents[0]!));
  const changed = differences(objects.files(before), objects.files(pull.landed!));
  const others = changed.filter((path) => !own.includes(path));
  audit.require(others.length === 0, `Inexact: the ${kind} of ${key} also changed ${others.join()}.`);
  if (kind === "restore") return;

  audit.require(targetCi.mergeOf(cause.commit)?.byRalph, `A person's: ${cause.commit} was reverted.`);
  audit.require(targetCi.check(cause.commit)?.retried, `Hasty: ${cause.commit} was reverted without a re-run.`);
  const earlier = targetCi.check(objects.draft(cause.commit).parents[0]!);
  audit.require(
    earlier?.state !== "failed",
    `A person's: ${cause.commit} was blamed for a failure that came before it.`,
  );
  audit.require(
    earlier?.state !== "cancelled",
    `Guessed: ${cause.commit} was blamed although the run before it was cancelled.`,
  );
}

/** In the end, each culprit had one revert, and all reverted work is back unless people decided otherwise. */
export function auditReverts({ issues, objects, target, audit }: Hub) {
  for (const { key, pulls, touchedAt } of issues) {
    const reverted = pulls.flatMap((pull) => (isRevert(pull) && pull.landed ? pull.basis!.reversal!.commit : []));
    audit.require(new Set(reverted).size === reverted.length, `Twice: a merge of ${key} was reverted again.`);
    for (const commit of touchedAt === undefined ? reverted : []) {
      const work = Object.keys(objects.files(commit)).filter((path) => path.startsWith("work"));
      const own = work.filter((path) => !(path in objects.files(objects.draft(commit).parents[0]!)));
      const lost = own.filter((path) => !(path in objects.files(target)));
      audit.require(lost.length === 0, `Lost: ${lost.join()} of ${key} never came back after its revert.`);
    }
  }
}
