/** Shortens the long texts of a saved page, and marks each cut. */
import type { AgentAction } from "../../events.ts";
import { bound, equalShare } from "../../text/bound.ts";
import type { StoryEntry, TaskStory } from "../story.ts";

const SHORTEST = 2000;

/** Cuts only the longest texts, and only if all together have more than `limit` characters. A question stays whole. */
export function shortenStories(stories: readonly TaskStory[], limit: number): TaskStory[] {
  const texts = stories
    .flatMap(({ chapters }) => chapters.flatMap(({ entries }) => entries))
    .flatMap(({ event, actions }) => [event.body?.text ?? "", actions.map(({ text }) => text).join("")]);
  const share = Math.max(SHORTEST, equalShare(texts, limit));
  const shorten = (entry: StoryEntry): StoryEntry => shortenActions(shortenBody(entry, share), share);
  return stories.map((story) => ({
    ...story,
    chapters: story.chapters.map((chapter) => ({ ...chapter, entries: chapter.entries.map(shorten) })),
  }));
}

function shortenBody(entry: StoryEntry, limit: number): StoryEntry {
  const { body } = entry.event;
  if (!body || body.kind === "question" || body.text.length <= limit) return entry;
  const cut = { ...body, label: `${body.label}, shortened for this saved page`, text: bound(body.text, limit) };
  return { ...entry, event: { ...entry.event, body: cut } };
}

/** Keeps the first and the last actions, which show how the agent began and what it ended on. */
function shortenActions(entry: StoryEntry, limit: number): StoryEntry {
  const { actions } = entry;
  if (howManyFit(actions, limit) === actions.length) return entry;
  const index = howManyFit(actions, limit / 2);
  const size = actions.length - index - howManyFit(actions.toReversed(), limit / 2);
  return { ...entry, actions: actions.toSpliced(index, size), cut: { index, size } };
}

function howManyFit(actions: readonly AgentAction[], limit: number): number {
  let length = 0;
  const index = actions.findIndex(({ text }) => (length += text.length) > limit);
  return index === -1 ? actions.length : index;
}
