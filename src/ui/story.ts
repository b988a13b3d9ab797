import { addCost, type Cost, noCost } from "../journal/cost.ts";
import type { Action, TaskView } from "../events.ts";
import type { Run, Wanted } from "../journal/run.ts";
import { bound } from "../text/bound.ts";
import { type News, newsOf, taskOf } from "./event-text.ts";

export type Moment = { at: number; task: string } & ({ news: News } | { action: Action });

/** All that happened to one task, over every run that worked on it. */
export interface Story {
  /** How it stood last. Work on a feature branch as a whole has none. */
  view?: TaskView;
  cost: Cost;
  busy: number;
  chapters: { run: string; startedAt: number; moments: Moment[] }[];
}

/** What has happened to the wanted tasks since the run was last read. */
export async function* momentsOf(run: Run, wanted: Wanted): AsyncGenerator<Moment> {
  for await (const entry of run.read(wanted)) {
    const task = taskOf(entry);
    if (task === undefined || !wanted(task, run.state)) continue;
    if (entry.type === "agent-acted") yield { at: entry.at, task, action: entry.action };
    const news = newsOf(entry, run.state);
    if (news && (news.level !== "debug" || news.tone === "step" || news.body)) yield { at: entry.at, task, news };
  }
}

/** By task key. `runs` are unread, and oldest first. Each prompt, answer and transcript is cut to `limit` characters. */
export async function storiesOf(runs: Iterable<Run>, wanted: Wanted, limit = Infinity): Promise<Map<string, Story>> {
  const stories = new Map<string, Story>();
  const storyOf = (key: string): Story => {
    const story = stories.get(key) ?? { cost: noCost, busy: 0, chapters: [] };
    stories.set(key, story);
    return story;
  };
  for (const run of runs) {
    const transcribed = new Map<string, number>();
    for await (const moment of momentsOf(run, wanted)) {
      const { chapters } = storyOf(moment.task);
      if (chapters.at(-1)?.run !== run.id) {
        chapters.push({ run: run.id, startedAt: run.state.totals.startedAt, moments: [] });
      }
      const before = transcribed.get(moment.task) ?? 0;
      transcribed.set(moment.task, "action" in moment ? before + moment.action.text.length : 0);
      if ("news" in moment && moment.news.body) moment.news.body.text = bound(moment.news.body.text, limit);
      if ("news" in moment || before < limit) chapters.at(-1)?.moments.push(moment);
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
export function isCalled(query: string, key: string, name = key): boolean {
  const plain = (text: string): string => text.trim().replace(/^#/, "").normalize().toLowerCase();
  return [key, name, name.slice(name.lastIndexOf("/") + 1)].some((known) => plain(known) === plain(query));
}
