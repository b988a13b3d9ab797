import type { Cost } from "../journal/cost.ts";
import type { JournalEntry, LogLevel, TargetView, TaskView } from "../events.ts";
import { type RunState, type TaskState } from "../journal/state.ts";
import { readDiff } from "./diff.ts";
import { howToAllow } from "../text/refused-hosts.ts";
import { count, formatDuration, shortCommit } from "../text/units.ts";
import { describeCaveat, isNoticed, newCaveats } from "../model/evidence.ts";
import { dateAndTime, joined, price, RUN_STATUS_LABELS, targetHeadline, tokens } from "../journal/wording.ts";

/** A journal entry in words. The text is not escaped: the terminal and the page each do that for themselves. */
export interface EventText {
  level: LogLevel;
  tone: "step" | "plain" | "good" | "attention" | "bad";
  headline: string;
  /** The task's title, for a list of entries on several tasks. */
  title?: string;
  detail?: string;
  /** A long text that belongs to the entry, such as a prompt or the gate's output. */
  body?: Body;
}

export interface Body {
  label: string;
  text: string;
  /** A `question` is never cut. An `explanation` is shown unfolded even where nothing went wrong. */
  kind?: "question" | "explanation" | "log" | "diff";
}

/** Whether the body tells why the task took another course, so that a story shows it without being asked. */
export const isTurningPoint = ({ tone, body }: EventText): boolean =>
  tone === "bad" || tone === "attention" || body?.kind === "explanation";

/** `before` is the state without this entry. Undefined where there is nothing to tell. */
export function describeEntry(entry: JournalEntry, before: RunState): EventText | undefined {
  const text = textFor(entry, before);
  return text && { level: "info", tone: "plain", ...text };
}

/** The key of the task that an entry is about. */
export function taskKeyOf(entry: JournalEntry): string | undefined {
  if (entry.type === "task-changed") return entry.task.key;
  return "task" in entry ? entry.task : undefined;
}

type PartialText = Pick<EventText, "headline"> & Partial<EventText>;

function textFor(entry: JournalEntry, before: RunState): PartialText | undefined {
  switch (entry.type) {
    case "run-started": {
      const detail = joined(entry.scope, `into ${entry.target}`, entry.lanes > 1 && count(entry.lanes, "lane"));
      return { tone: "step", headline: "Run started", detail };
    }
    case "task-changed":
      return describeTaskChange(entry.task, before.tasks.get(entry.task.key));
    case "step-started": {
      const { task, step, why } = entry;
      const title = step === "implement" ? before.tasks.get(task)?.view.title : undefined;
      return { level: ROUTINE_STEPS.has(step) ? "debug" : "info", tone: "step", headline: step, title, detail: why };
    }
    case "call-started": {
      const body = { label: "Prompt", text: entry.prompt };
      return { level: "debug", headline: `Call ${entry.call} started`, detail: entry.mode, body };
    }
    case "call-ended": {
      const call = before.calls.get(entry.call);
      const detail =
        call && joined(call.agents.join(", "), formatDuration(entry.at - call.from), reportedCost(call.cost));
      const body = { label: entry.answered ? "Answer" : "Failure", text: entry.message };
      if (entry.answered) return { headline: `Call ${entry.call} answered`, detail, body };
      return { level: "warn", tone: "bad", headline: `Call ${entry.call} failed`, detail, body };
    }
    case "agent-paused": {
      const headline = `${entry.agent} is paused until ${dateAndTime(entry.until)}`;
      return { level: "warn", tone: "attention", headline, detail: entry.why };
    }
    case "hosts-refused": {
      // Only a new host is a warning, since an agent may be refused the same one in every call.
      const known = before.totals.refusedHosts ?? [];
      const level = entry.hosts.every((host) => known.includes(host)) ? "debug" : "warn";
      const headline = `The sandbox refused ${entry.hosts.join(", ")} to ${entry.by}`;
      return { level, tone: "attention", headline, detail: howToAllow(entry.hosts) };
    }
    case "gate-started":
      return { level: "debug", headline: "Gate started", detail: `tree ${shortCommit(entry.tree)}` };
    case "gate-ended": {
      const body = { label: "Output", text: entry.output, kind: "log" } as const;
      if (entry.willRetry)
        return { headline: `${entry.check ? "The old tests" : "The gate"} failed, so Ralph tries once more`, body };
      if (entry.check) return { ...CHECK_RESULTS[entry.check][entry.passed ? "passed" : "failed"], body };
      return entry.passed ? { headline: "Gate passed", body } : { tone: "bad", headline: "Gate failed", body };
    }
    case "committed":
      return { headline: `Committed ${shortCommit(entry.commit)}`, detail: entry.subject };
    case "work-saved": {
      const headline = `Work saved on ${entry.branch}`;
      if (entry.diff === undefined)
        return { tone: "attention", headline, detail: "The leak check withholds its diff." };
      const body = { label: "Diff", text: entry.diff, kind: "diff" } as const;
      return { level: "debug", headline, detail: count(readDiff(entry.diff).files.length, "file"), body };
    }
    case "work-refused": {
      const [detail, ...rest] = entry.why.split("\n");
      const body = { label: "Output", text: rest.join("\n"), kind: "log" } as const;
      return { tone: "bad", headline: "Sent back to the agent", detail, body };
    }
    case "evidence": {
      const body = { label: "What Ralph ran", text: entry.text.replace(/^.*\n\n/, ""), kind: "explanation" } as const;
      return { level: "debug", headline: `Evidence on ${shortCommit(entry.commit)}`, body };
    }
    case "bot-reviewed": {
      const body = { label: "Review", text: entry.text };
      const commit = shortCommit(entry.commit);
      if (entry.approved) return { tone: "good", headline: `Copilot approved ${commit}` };
      const verb = entry.approved === false ? "asked for changes" : "gave no verdict";
      return { tone: "attention", headline: `Copilot ${verb} on ${commit}`, body };
    }
    case "finding": {
      const [first = "", ...rest] = entry.text.split("\n");
      const [headline, text] = [first.replace(/:$/, ""), rest.join("\n")];
      if (entry.source === "ci") return { tone: "bad", headline, body: { label: "Log", text, kind: "log" } };
      return { tone: "attention", headline, body: { label: "Request", text } };
    }
    case "reviewed": {
      const body = { label: "Review", text: entry.text, kind: "explanation" } as const;
      const commit = shortCommit(entry.commit);
      if (entry.approved) return { tone: "good", headline: `Approved ${commit}`, body };
      return { tone: "attention", headline: `Changes requested on ${commit}`, body };
    }
    case "caveats": {
      const known = before.tasks.get(entry.task ?? "")?.caveats;
      const added = newCaveats(entry.caveats, known).filter((caveat) => !isNoticed(caveat));
      if (added.length === 0) return undefined;
      return { tone: "attention", headline: "Caveat", detail: added.map(describeCaveat).join(" · ") };
    }
    case "review-bought":
      return { level: "debug", headline: `Asked Copilot to review ${shortCommit(entry.commit)}` };
    case "escalated": {
      // Older journals do not say whether the details are a question, so theirs stay whole too.
      const kind = entry.isQuestion === false ? undefined : "question";
      const body: Body = { label: entry.isQuestion ? "Question" : "Details", text: entry.details, kind };
      return { level: "warn", tone: "attention", headline: "Needs you", detail: entry.why, body };
    }
    case "merged":
    case "landed": {
      // One merge sends both events, and a revert is reported by its own `reverted` event.
      const isRepeat = before.tasks.get(entry.task)?.landed === entry.commit;
      if (isRepeat || (entry.type === "merged" && entry.isRevert)) return undefined;
      const headline = `Landed on ${entry.target} as ${shortCommit(entry.commit)}`;
      return { tone: "good", headline, title: before.tasks.get(entry.task)?.view.title };
    }
    case "reverted": {
      const headline = `Reverted on ${entry.target} by ${shortCommit(entry.commit)}`;
      return { level: "warn", tone: "attention", headline, detail: joined(entry.why, entry.url) };
    }
    case "restored":
      return { tone: "good", headline: `Restored on ${entry.target}`, detail: joined(entry.why, entry.url) };
    case "target-changed":
      return describeTargetChange(entry.target, before.totals.target);
    case "feature-proposed":
      return { tone: "good", headline: `Proposed ${entry.branch}`, detail: entry.url };
    case "notice":
      return { level: entry.level, tone: NOTICE_TONES[entry.level], headline: entry.text };
    case "run-ended":
      return { level: "debug", tone: "step", headline: RUN_STATUS_LABELS[entry.outcome], detail: entry.why };
    case "step-ended":
    case "agent-acted":
    case "agent-used":
      return undefined;
  }
}

const reportedCost = (cost: Cost): string => joined(price(cost), cost.usage.inputTokens !== undefined && tokens(cost));

/** The start of these steps is shown only with --verbose, since the line that follows says more. */
const ROUTINE_STEPS = new Set(["publish", "post", "ask-bot", "ready", "land", "finish", "reopen", "escalate"]);

const CHECK_RESULTS = {
  "old-tests": {
    passed: { headline: "The old tests pass on the change" },
    failed: { tone: "attention", headline: "The old tests fail on the change" },
  },
  "new-tests": {
    passed: { tone: "attention", headline: "The new tests pass without the change" },
    failed: { headline: "The new tests fail without the change" },
  },
} as const;

const NOTICE_TONES = { debug: "plain", info: "plain", warn: "attention", error: "bad" } as const;

function describeTargetChange(target: TargetView, before: TargetView | undefined): PartialText | undefined {
  const { name, state, why, failingAlready } = target;
  const newlyNamed = failingAlready.filter((check) => !before?.failingAlready.includes(check));
  if (newlyNamed.length > 0) {
    const headline = `Checks were already failing on ${name}, and stop nothing: ${newlyNamed.join(", ")}`;
    return { level: "warn", tone: "attention", headline, detail: state === "green" ? undefined : why };
  }
  const headline = targetHeadline(target);
  if (state === "green") return { level: before && before.state !== state ? "info" : "debug", tone: "good", headline };
  return state === "pending" ? { headline, detail: why } : { level: "warn", tone: "attention", headline, detail: why };
}

function describeTaskChange(task: TaskView, before: TaskState | undefined): PartialText | undefined {
  if (task.state === before?.view.state && task.why === before.view.why) return undefined;
  // The `landed` or `escalated` entry just before this one has already said the same.
  if (task.state === "done" && before?.landed !== undefined) return undefined;
  if (task.state === "needs-person" && before?.escalation !== undefined) return undefined;
  // A backlog may hold thousands, so a task's first state is shown only with --verbose.
  const level = before ? "info" : "debug";
  switch (task.state) {
    case "needs-person":
      return { level: before ? "warn" : level, tone: "attention", headline: "Needs you", detail: task.why };
    case "done":
      return { level, tone: "good", headline: "Done", title: task.title };
    case "waiting":
      return { level: "info", headline: "Waiting", detail: task.why };
    case "blocked":
      return { level: "debug", headline: "Blocked", detail: task.why };
    case "ignored":
      return { level, headline: "Ignored", detail: task.why };
    case "ready":
    case "working":
      return undefined;
  }
}
