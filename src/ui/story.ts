import type { AgentAction, JournalEntry, TaskView } from "../events.ts";
import { addCost, type Cost, noCost } from "../journal/cost.ts";
import type { RunReader, TaskFilter } from "../journal/run-reader.ts";
import type { RunState } from "../journal/state.ts";
import { escalationDetails } from "../journal/task-groups.ts";
import { dateAndTime } from "../journal/wording.ts";
import { shortCommit } from "../text/units.ts";
import { describeEntry, type EventText, taskKeyOf } from "./event-text.ts";

export interface StoryEvent {
  at: number;
  task: string;
  type: JournalEntry["type"];
  event: EventText;
}

export interface StoryAction {
  at: number;
  task: string;
  action: AgentAction;
  /** Set where this is only the mark of a cut: the number of actions that were left out. */
  standsFor?: number;
}

export type StoryItem = StoryEvent | StoryAction;
export type StoryEntry = StoryEvent & { actions: StoryAction[] };

/** What one run holds on one key. A run that only listed the task has no items. */
export interface Chapter {
  run: string;
  startedAt: number;
  lacksStart: boolean;
  items: StoryItem[];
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
  cost: Cost;
  busy: number;
  /** The runs that worked on the task, oldest first. */
  chapters: Chapter[];
  /** The last of the later runs that worked on the task, or saw it done. */
  later?: Chapter;
}

/** What has happened to the wanted tasks since the run was last read. */
export async function* readStoryItems(run: RunReader, wanted: TaskFilter): AsyncGenerator<StoryItem> {
  for await (const entry of run.read(wanted)) {
    const { at, type } = entry;
    const task = taskKeyOf(entry) ?? (type === "hosts-refused" ? onlyRunningTask(run.state) : undefined);
    if (task === undefined || !wanted(task, run.state)) continue;
    if (entry.type === "agent-acted") yield { at, task, action: entry.action };
    const event = describeEntry(entry, run.state);
    if (event && (event.level !== "debug" || event.tone !== "plain" || event.body) && !isFirstSight(entry, run.state)) {
      yield { at, task, type, event };
    }
  }
}

/** A project's command does not know its task. Where several are under way, a failed command's output names the hosts. */
const onlyRunningTask = ({ running }: RunState): string | undefined =>
  running.every(({ task }) => task === running[0]?.task) ? running[0]?.task : undefined;

/** The state in which a run finds a task is no news. */
const isFirstSight = (entry: JournalEntry, before: RunState): boolean =>
  entry.type === "task-changed" && !before.tasks.has(entry.task.key);

/** The chapters of the wanted tasks, by key. `runs` must be new readers, oldest first. */
export async function readChapters(runs: Iterable<RunReader>, wanted: TaskFilter): Promise<Map<string, Chapter[]>> {
  const chapters = new Map<string, Chapter[]>();
  for (const run of runs) {
    const itemsOf = new Map<string, StoryItem[]>();
    for await (const item of readStoryItems(run, wanted)) listAt(itemsOf, item.task).push(item);
    const { id, lacksStart, state } = run;
    for (const key of new Set([...itemsOf.keys(), ...state.tasks.keys()])) {
      if (!wanted(key, state)) continue;
      const task = state.tasks.get(key);
      const { cost = noCost, busy = 0, landed } = task ?? {};
      const question = task?.view.state === "needs-person" ? escalationDetails(task) : undefined;
      const view = task && { ...task.view, question };
      const [items, { startedAt }] = [itemsOf.get(key) ?? [], state.totals];
      listAt(chapters, key).push({ run: id, startedAt, lacksStart, items, cost, busy, view, landed });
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
  const own = all.slice(start, index + 1);
  const afterwards = all.slice(index + 1, end === -1 ? undefined : end);
  return {
    key,
    lastRun: last.run,
    view: last.view,
    cost: own.reduce((sum, { cost }) => addCost(sum, cost), noCost),
    busy: own.reduce((sum, { busy }) => sum + busy, 0),
    chapters: withoutRepeatedReviews(own).filter(({ items }) => items.length > 0),
    later: afterwards.findLast((chapter) => firstStepIn(chapter) !== undefined || chapter.view?.state === "done"),
  };
}

/** An issue's number is never reused. A task file's id may be: the task then has a new title, or starts anew once done. */
function isAnotherTask(earlier: Chapter | undefined, chapter: Chapter): boolean {
  const [before, { view }] = [earlier?.view, chapter];
  if (!before || !view || view.url !== undefined) return false;
  if (before.title !== view.title) return true;
  const step = firstStepIn(chapter);
  return before.state === "done" && (step === undefined ? view.state !== "done" : step === "implement");
}

const firstStepIn = (chapter: Chapter): string | undefined =>
  eventsIn([chapter]).find(({ type }) => type === "step-started")?.event.headline;

export const eventsIn = (chapters: readonly Chapter[]): StoryEvent[] =>
  chapters.flatMap(({ items }) => items.filter((item) => "event" in item));

/** Puts what an agent did under the start of its call. */
export function withActions(items: readonly StoryItem[]): StoryEntry[] {
  const entries: StoryEntry[] = [];
  for (const item of items) {
    if ("event" in item) entries.push({ ...item, actions: [] });
    else entries.at(-1)?.actions.push(item);
  }
  return entries;
}

/** Each run that sees Copilot's review records it. */
function withoutRepeatedReviews(chapters: readonly Chapter[]): Chapter[] {
  const reviews = eventsIn(chapters).filter(({ type }) => type === "bot-reviewed");
  const repeats = new Set<StoryItem>(
    reviews.filter(({ event }, index) => event.headline === reviews[index - 1]?.event.headline),
  );
  return chapters.map((chapter) => ({ ...chapter, items: chapter.items.filter((item) => !repeats.has(item)) }));
}

/** What the task's work changed when it was last saved. */
export const latestDiff = ({ chapters }: TaskStory): string | undefined =>
  eventsIn(chapters).findLast(({ type }) => type === "work-saved")?.event.body?.text;

/** How a later run left the task, as sentences. */
export function describeLater({ startedAt, view, landed }: Chapter): string {
  const run = `the run of ${dateAndTime(startedAt)}`;
  if (view?.state !== "done") return `Later, ${run} worked on it again. ${view?.why ?? ""}`.trim();
  return landed ? `Later, ${run} landed it as ${shortCommit(landed)}.` : `Later, ${run} found it done. ${view.why}`;
}

/** Whether `12`, `#12`, `issue-12`, `T-002` or `PRD-0001/T-002` means this task. */
export function matchesTask(query: string, key: string, name = key): boolean {
  const plain = (text: string): string => text.trim().replace(/^#/, "").normalize().toLowerCase();
  return [key, name, name.slice(name.lastIndexOf("/") + 1)].some((known) => plain(known) === plain(query));
}
