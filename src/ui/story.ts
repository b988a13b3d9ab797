/** A task's story: what the journals of all runs say about it, for `ralph log TASK` and the page. */
import type { AgentAction, JournalEntry, TaskView } from "../events.ts";
import { addCost, type Cost, noCost } from "../journal/cost.ts";
import type { RunReader, TaskFilter } from "../journal/run-reader.ts";
import type { RunState } from "../journal/state.ts";
import { escalationDetails } from "../journal/task-groups.ts";
import { dateAndTime, joined, spentInFull } from "../journal/wording.ts";
import { count, formatDuration, shortCommit } from "../text/units.ts";
import { describeEntry, type EventText, taskKeyOf } from "./event-text.ts";

export interface StoryEntry {
  at: number;
  task: string;
  type: JournalEntry["type"];
  event: EventText;
  /** The start of a call holds what the agent did in it. */
  actions: AgentAction[];
  /** The actions that a saved page has taken out of `actions`: how many, and from which index. */
  cut?: { index: number; size: number };
}

export type StoryItem = StoryEntry | { task: string; action: AgentAction };

/** What one run's journal holds on one task. A run that only listed the task has no entries. */
export interface Chapter {
  run: string;
  startedAt: number;
  lacksStart: boolean;
  entries: StoryEntry[];
  cost: Cost;
  busy: number;
  /** The task as the run left it. Work on the target or on a feature branch as a whole has no view. */
  view?: TaskView;
  landed?: string;
}

/** All that happened to one task up to some run. */
export interface TaskStory {
  key: string;
  lastRun: string;
  view?: TaskView;
  /** The runs that worked on the task, oldest first. */
  chapters: Chapter[];
  /** The last of the later runs that worked on the task, or saw it done. */
  later?: Chapter;
  /** The last run in which the key belonged to an unfinished task with another title, whose work may live on. */
  underOldTitle?: Chapter;
}

/** What has happened to the wanted tasks since the run was last read. */
export async function* readStoryItems(run: RunReader, wanted: TaskFilter): AsyncGenerator<StoryItem> {
  for await (const entry of run.read(wanted)) {
    const { at, type } = entry;
    const task = taskKeyOf(entry) ?? (type === "hosts-refused" ? onlyRunningTask(run.state) : undefined);
    if (task === undefined || !wanted(task, run.state)) continue;
    // The state in which a run finds a task is no event of that run.
    if (type === "task-changed" && !run.state.tasks.has(task)) continue;
    if (type === "agent-acted") yield { task, action: entry.action };
    const event = describeEntry(entry, run.state);
    if (!event || (event.level === "debug" && event.tone === "plain" && !event.body)) continue;
    yield { at, task, type, event, actions: [] };
  }
}

/** A refusal to the project's own commands names no task. With several under way, only a failure's output shows it. */
const onlyRunningTask = ({ running }: RunState): string | undefined =>
  running.every(({ task }) => task === running[0]?.task) ? running[0]?.task : undefined;

/** The chapters of the wanted tasks, by key. `runs` must be new readers, oldest first. */
export async function readChapters(runs: Iterable<RunReader>, wanted: TaskFilter): Promise<Map<string, Chapter[]>> {
  const chapters = new Map<string, Chapter[]>();
  for (const run of runs) {
    const entriesOf = new Map<string, StoryEntry[]>();
    for await (const item of readStoryItems(run, wanted)) {
      const entries = listAt(entriesOf, item.task);
      if ("action" in item) entries.findLast(({ type }) => type === "call-started")?.actions.push(item.action);
      else entries.push(item);
    }
    const { id, lacksStart, state } = run;
    const { startedAt } = state.totals;
    for (const key of new Set([...entriesOf.keys(), ...state.tasks.keys()])) {
      if (!wanted(key, state)) continue;
      const task = state.tasks.get(key);
      const { cost = noCost, busy = 0, landed } = task ?? {};
      const question = task?.view.state === "needs-person" ? escalationDetails(task) : undefined;
      const view = task && { ...task.view, question };
      const entries = entriesOf.get(key) ?? [];
      listAt(chapters, key).push({ run: id, startedAt, lacksStart, entries, cost, busy, view, landed });
    }
  }
  return chapters;
}

function listAt<Item>(lists: Map<string, Item[]>, key: string): Item[] {
  const list = lists.get(key) ?? [];
  lists.set(key, list);
  return list;
}

/** The story of the task that had this key in the run `upTo`, or in the latest. Undefined if that run lacks the key. */
export function storyOf(key: string, all: readonly Chapter[], upTo = all.at(-1)?.run): TaskStory | undefined {
  const index = all.findIndex(({ run }) => run === upTo);
  const last = all[index];
  if (!last) return undefined;
  const startsTask = all.map((chapter, position) => isAnotherTask(all[position - 1], chapter));
  const start = Math.max(0, startsTask.lastIndexOf(true, index));
  const end = startsTask.indexOf(true, index + 1);
  const afterwards = all.slice(index + 1, end === -1 ? undefined : end);
  const before = all[start - 1];
  return {
    key,
    lastRun: last.run,
    view: last.view,
    chapters: withoutRepeatedReviews(all.slice(start, index + 1)).filter(({ entries }) => entries.length > 0),
    later: afterwards.findLast((chapter) => firstStepIn(chapter) !== undefined || chapter.view?.state === "done"),
    underOldTitle: before?.view?.state === "done" ? undefined : before,
  };
}

/** An issue's number is never reused, but a new task file may reuse an id, and so a key. */
function isAnotherTask(earlier: Chapter | undefined, chapter: Chapter): boolean {
  const [before, now] = [earlier?.view, chapter.view];
  if (!before || !now || now.url !== undefined) return false;
  if (before.state !== "done") return !isRewording(before.title, now.title);
  // A finished task goes on only to be tidied up or reverted.
  const step = firstStepIn(chapter);
  return before.title !== now.title || (step === undefined ? now.state !== "done" : step === "implement");
}

/** Words were only added, or only taken out. Titles of different tasks are often alike but for one word. */
function isRewording(oldTitle: string, newTitle: string): boolean {
  const wordsOf = (title: string): string[] => title.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [title];
  const isWithin = (part: string, whole: string): boolean =>
    wordsOf(part).every((word) => wordsOf(whole).includes(word));
  return isWithin(oldTitle, newTitle) || isWithin(newTitle, oldTitle);
}

const firstStepIn = (chapter: Chapter): string | undefined =>
  entriesOfType("step-started", [chapter])[0]?.event.headline;

export const entriesOfType = (wanted: StoryEntry["type"], chapters: readonly Chapter[]): StoryEntry[] =>
  chapters.flatMap(({ entries }) => entries.filter(({ type }) => type === wanted));

/** Each run that sees Copilot's review records it. */
function withoutRepeatedReviews(chapters: readonly Chapter[]): Chapter[] {
  const reviews = entriesOfType("bot-reviewed", chapters);
  const repeats = new Set(reviews.filter(({ event }, index) => event.headline === reviews[index - 1]?.event.headline));
  return chapters.map((chapter) => ({ ...chapter, entries: chapter.entries.filter((entry) => !repeats.has(entry)) }));
}

/** What the task's work changed when it was last saved. */
export const latestDiff = ({ chapters }: TaskStory): string =>
  entriesOfType("work-saved", chapters).at(-1)?.event.body?.text ?? "";

/** Whether the entry holds the question that the story's heading shows. */
export const repeatsQuestion = ({ event }: StoryEntry, { view }: TaskStory): boolean =>
  event.body !== undefined && event.body.text.trim() === view?.question?.trim();

/** `3 calls · 22s · $0.75 · 36K tokens in, 2.4K out`, or nothing if there was no call. */
export function describeEffort({ chapters }: TaskStory): string {
  const cost = chapters.reduce((sum, chapter) => addCost(sum, chapter.cost), noCost);
  const busy = chapters.reduce((sum, chapter) => sum + chapter.busy, 0);
  return cost.calls > 0 ? joined(count(cost.calls, "call"), formatDuration(busy), spentInFull(cost)) : "";
}

export const chapterTitle = ({ startedAt, lacksStart }: Chapter): string =>
  joined(`Run of ${dateAndTime(startedAt)}`, lacksStart && "the log no longer holds its start");

/** How a later run left the task, as sentences. */
export function describeLater({ startedAt, view, landed }: Chapter): string {
  const run = `the run of ${dateAndTime(startedAt)}`;
  if (view?.state !== "done") return `Later, ${run} worked on it again. ${view?.why ?? ""}`.trim();
  return landed ? `Later, ${run} landed it as ${shortCommit(landed)}.` : `Later, ${run} found it done. ${view.why}`;
}

export const describeOldTitle = ({ startedAt }: Chapter): string =>
  `Up to the run of ${dateAndTime(startedAt)}, this id belonged to an unfinished task with another title.`;
