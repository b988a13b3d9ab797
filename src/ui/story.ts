import { addCost, type Cost, noCost } from "../journal/cost.ts";
import type { AgentAction, TaskView } from "../events.ts";
import type { RunReader, TaskFilter } from "../journal/run-reader.ts";
import { bound } from "../text/bound.ts";
import { type EventText, describeEntry, taskKeyOf } from "./event-text.ts";

export type StoryItem = { at: number; task: string } & ({ event: EventText } | { action: AgentAction });

/** All that happened to one task, over every run that worked on it. */
export interface TaskStory {
  /** The task's latest view. Work on a feature branch as a whole has none. */
  view?: TaskView;
  cost: Cost;
  busy: number;
  runs: { run: string; startedAt: number; items: StoryItem[] }[];
}

/** What has happened to the wanted tasks since the run was last read. */
export async function* readStoryItems(run: RunReader, wanted: TaskFilter): AsyncGenerator<StoryItem> {
  for await (const entry of run.read(wanted)) {
    const task = taskKeyOf(entry);
    if (task === undefined || !wanted(task, run.state)) continue;
    if (entry.type === "agent-acted") yield { at: entry.at, task, action: entry.action };
    const event = describeEntry(entry, run.state);
    if (event && (event.level !== "debug" || event.tone === "step" || event.body)) yield { at: entry.at, task, event };
  }
}

/**
 * The wanted tasks' stories, by key. `runs` must be new readers, oldest first.
 * Each prompt, answer and transcript is cut to `limit` characters.
 */
export async function readStories(
  runs: Iterable<RunReader>,
  wanted: TaskFilter,
  limit = Infinity,
): Promise<Map<string, TaskStory>> {
  const stories = new Map<string, TaskStory>();
  const storyOf = (key: string): TaskStory => {
    const story = stories.get(key) ?? { cost: noCost, busy: 0, runs: [] };
    stories.set(key, story);
    return story;
  };
  for (const run of runs) {
    const transcribed = new Map<string, number>();
    for await (const item of readStoryItems(run, wanted)) {
      const story = storyOf(item.task);
      if (story.runs.at(-1)?.run !== run.id) {
        story.runs.push({ run: run.id, startedAt: run.state.totals.startedAt, items: [] });
      }
      const before = transcribed.get(item.task) ?? 0;
      transcribed.set(item.task, "action" in item ? before + item.action.text.length : 0);
      if ("event" in item && item.event.body) item.event.body.text = bound(item.event.body.text, limit);
      if ("event" in item || before < limit) story.runs.at(-1)?.items.push(item);
    }
    for (const [key, { view, cost, busy }] of run.state.tasks) {
      if (!wanted(key, run.state)) continue;
      const story = storyOf(key);
      Object.assign(story, { view, cost: addCost(story.cost, cost), busy: story.busy + busy });
    }
  }
  return stories;
}

/** Whether `12`, `#12`, `issue-12`, `T-002` or `PRD-0001/T-002` means this task. */
export function matchesTask(query: string, key: string, name = key): boolean {
  const plain = (text: string): string => text.trim().replace(/^#/, "").normalize().toLowerCase();
  return [key, name, name.slice(name.lastIndexOf("/") + 1)].some((known) => plain(known) === plain(query));
}
