/** Shortens the long texts of a saved page, and marks each cut. */
import { bound, equalShare } from "../../text/bound.ts";
import { count } from "../../text/units.ts";
import { type StoryAction, type StoryEvent, type TaskStory, withActions } from "../story.ts";

const SHORTEST = 2000;

/** Cuts only the longest texts, and only if all together have more than `limit` characters. A question stays whole. */
export function fitStories(stories: readonly TaskStory[], limit: number): TaskStory[] {
  const texts = stories
    .flatMap(({ chapters }) => chapters.flatMap(({ items }) => withActions(items)))
    .flatMap(({ event, actions }) => [event.body?.text ?? "", actions.map(({ action }) => action.text).join("")]);
  const share = Math.max(SHORTEST, equalShare(texts, limit));
  return stories.map((story) => ({
    ...story,
    chapters: story.chapters.map((chapter) => ({
      ...chapter,
      items: withActions(chapter.items).flatMap(({ actions, ...entry }) => [
        fitBody(entry, share),
        ...fitActions(actions, share),
      ]),
    })),
  }));
}

function fitBody(item: StoryEvent, limit: number): StoryEvent {
  const { body } = item.event;
  if (!body || body.kind === "question" || body.text.length <= limit) return item;
  const cut = { ...body, label: `${body.label}, shortened for this saved page`, text: bound(body.text, limit) };
  return { ...item, event: { ...item.event, body: cut } };
}

/** Keeps the first and the last actions, which show how the agent began and what it ended on. */
function fitActions(actions: StoryAction[], limit: number): StoryAction[] {
  if (howManyFit(actions, limit) === actions.length) return actions;
  const [start, end] = [howManyFit(actions, limit / 2), actions.length - howManyFit(actions.toReversed(), limit / 2)];
  const first = actions[start];
  if (!first) return actions;
  const text = `[… ${count(end - start, "action")} left out of this saved page …]`;
  const mark: StoryAction = { ...first, action: { kind: "text", text }, standsFor: end - start };
  return [...actions.slice(0, start), mark, ...actions.slice(end)];
}

function howManyFit(actions: readonly StoryAction[], limit: number): number {
  let length = 0;
  const index = actions.findIndex(({ action }) => (length += action.text.length) > limit);
  return index === -1 ? actions.length : index;
}
