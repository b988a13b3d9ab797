import { doubtsIn } from "../../../model/evidence.ts";
import { BOT_TIMEOUT, MAX_BOT_REVIEWS, type Policy } from "../../../model/policy.ts";
import { shortCommit } from "../../../text/units.ts";
import { outOfAttempts } from "../attempt-limits.ts";
import { type Rule, type Situation, timeSince } from "../situation.ts";
import { botReviews, standingApproval, wasReadByAgent, wasReviewed } from "../verdicts.ts";

/** Whether the bot's approval counts. Ralph cannot keep the bot from obeying instructions that the change brings. */
export const trustsBot = ({ editsInstructions }: Situation, { review }: Policy): boolean =>
  review !== "comments" && !editsInstructions;

/** The head commit is approved, and no doubt about its tests is open. */
export const reviewed: Rule = (situation, change, policy) => {
  const { task, progress, botAvailable } = situation;
  const trustBot = trustsBot(situation, policy);
  if (policy.review === "none" || standingApproval(change, { trustBot: false })?.sawEvidence) return undefined;
  if (standingApproval(change, { trustBot })) return freeOfDoubts(situation, change, policy);
  const isRepeat = wasReviewed(change);
  const why = `${shortCommit(change.head)} ${isRepeat ? "needs a fresh verdict" : "has no verdict"}.`;
  // The bot reads neither replies nor the task, so it is asked only where its approval would count.
  if (trustBot && !isRepeat && wasReadByAgent(change, task.revision)) {
    const asked = progress.botAsked?.head === change.head ? progress.botAsked.at : undefined;
    const rounds = Math.max(botReviews(change.notes).length, progress.botAsked?.times ?? 0);
    if (asked === undefined && botAvailable && rounds < MAX_BOT_REVIEWS) return { kind: "ask-bot", change, why };
    if (asked !== undefined && timeSince(asked, situation) < BOT_TIMEOUT)
      return { kind: "wait", why: "Waiting for Copilot's review." };
  }
  return outOfAttempts("review", progress) ?? { kind: "review", change, why };
};

/** An approval that was given without Ralph's evidence, as Copilot's is, settles nothing. */
const freeOfDoubts: Rule = ({ progress }, change) => {
  const { evidence } = progress;
  const commit = shortCommit(change.head);
  if (evidence?.commit !== change.head)
    return { kind: "check-tests", change, why: `${commit} lacks Ralph's evidence.` };
  if (doubtsIn(evidence).length === 0) return undefined;
  const why = `The approval of ${commit} leaves a doubt about its tests open.`;
  return outOfAttempts("review", progress) ?? { kind: "review", change, why };
};
