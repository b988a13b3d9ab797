import { bound } from "../../text/bound.ts";
import { readReport, withoutHeader, type AgentReport } from "../../model/answer.ts";
import { afterFixing, afterImplementing, type CurrentDescription } from "../../model/description.ts";
import type { Policy } from "../../model/policy.ts";
import type { AgentAnswer } from "../../model/ports/agent.ts";
import { type Failure, type Progress, withAttempt, type Work } from "../../model/progress.ts";
import { MESSAGE_LIMIT } from "./agent-call.ts";

/** A call in a writing mode, and what it left. */
export interface CallResult {
  answer: AgentAnswer;
  work: Work;
  /** This call changed the files. */
  changed: boolean;
  /** What the agent must put right before the work can count as finished. */
  refusals: string[];
  /** All the work so far amounts to nothing against the target. */
  empty: boolean;
  /** The description of the task's open change. */
  current?: CurrentDescription;
  at: number;
  /** For the escalation, should there be one. */
  id: string;
}

/** What a call in a writing mode means for the task's progress. */
export function progressAfterCall(progress: Progress, result: CallResult, policy: Policy): Partial<Progress> {
  const { answer, work, changed, refusals, empty, current, at, id } = result;
  const { mode } = work;
  const report: AgentReport = answer.kind === "answered" ? readReport(answer.message, policy.promise) : { text: "" };
  const summary = bound(report.text, MESSAGE_LIMIT);
  const by = answer.kind === "answered" ? answer.by : undefined;
  const [draft, said] = [work.description ?? {}, { ...report, text: summary }];
  const description =
    mode === "implement" ? afterImplementing(draft, said, changed) : afterFixing(draft, said, current);
  const ended = (finished: boolean, failure?: Failure): Partial<Progress> => ({
    work: empty && work.sealed && !finished ? undefined : { ...work, finished, summary, description },
    history: withAttempt(progress.history, { at, mode, summary, by, failure }),
  });
  const escalated = (cause: Failure["cause"], why: string): Partial<Progress> => ({
    ...ended(false, { cause, text: why }),
    escalation: { id, why, details: withoutHeader(summary), purpose: cause === "blocked" ? "question" : undefined },
  });

  if (answer.kind === "failed")
    return ended(false, { cause: answer.cause, text: bound(answer.why, MESSAGE_LIMIT), agent: answer.agent });
  if (report.signal === "blocked") return escalated("blocked", "The agent needs a person.");
  if (refusals.length > 0) return ended(false, { cause: "refused", text: refusals.join("\n\n") });
  if (mode !== "implement") return ended(report.signal !== "continue");

  const round = { rounds: progress.rounds + 1, plan: undefined };
  const lastRound = round.rounds >= (policy.plannedRounds ?? Infinity);
  const wantsMore = policy.promise === undefined ? report.signal === "continue" : report.signal !== "complete";
  if (wantsMore && !lastRound) {
    return changed
      ? { ...ended(false), ...round, attempts: {} }
      : ended(false, { cause: "no-change", text: `The call changed nothing. It said: ${summary}` });
  }
  // A prompt can ask for a state of affairs that already holds. The gate still has to agree.
  const keptPromise = policy.promise !== undefined && report.signal === "complete";
  if (empty && !keptPromise) return escalated("no-change", "The agent changed nothing.");
  return { ...ended(true), ...round };
}
