import type { VNode } from "preact";
import type { AgentAction } from "../../events.ts";
import { dateAndTime, joined, spentInFull, timeOfDay } from "../../journal/wording.ts";
import { printable } from "../../text/inert.ts";
import { count, formatDuration } from "../../text/units.ts";
import type { EventText } from "../event-text.ts";
import type { StoryItem, TaskStory } from "../story.ts";
import { Badge, Links, NextAction, Prose, TaskName } from "./parts.tsx";
import { stepGroupOf } from "./timeline.tsx";

export function StoryView({ name, story }: { name: string; story: TaskStory | undefined }): VNode {
  const { view, runs = [] } = story ?? {};
  return (
    <article id={`story-of-${name}`}>
      <header>
        {view && <Badge state={view.state} />}
        <h2 id="story-title">{view ? <TaskName view={view} /> : printable(name)}</h2>
        {view && (
          <>
            <p>
              <Prose text={view.why} />
            </p>
            <NextAction text={view.next} />
            <p class="links">
              <Links view={view} />
              {story && story.cost.calls > 0 && (
                <small>
                  {joined(count(story.cost.calls, "call"), formatDuration(story.busy), spentInFull(story.cost))}
                </small>
              )}
            </p>
          </>
        )}
      </header>
      {runs.length === 0 && <p class="idle">The logs hold no work on this task.</p>}
      {runs.map(({ startedAt, items }) => (
        <section>
          <h3>Run of {dateAndTime(startedAt)}</h3>
          <ol class="story-items">{withActions(items).map(Item)}</ol>
        </section>
      ))}
    </article>
  );
}

interface EventWithActions {
  at: number;
  event: EventText;
  actions: AgentAction[];
}

/** Puts what an agent did under the start of its call. */
function withActions(items: readonly StoryItem[]): EventWithActions[] {
  const events: EventWithActions[] = [];
  for (const item of items) {
    if ("event" in item) events.push({ ...item, actions: [] });
    else events.at(-1)?.actions.push(item.action);
  }
  return events;
}

const Item = ({ at, event: { tone, headline, detail, body }, actions }: EventWithActions): VNode => (
  <li class={tone === "step" ? `step ${stepGroupOf(headline)}` : tone}>
    <time>{timeOfDay(at)}</time>
    <div>
      <p>
        <b>{printable(headline)}</b> {detail && <Prose text={detail} />}
      </p>
      {body?.text.trim() && (
        <details open={tone === "bad" || tone === "attention"}>
          <summary>{body.label}</summary>
          <pre tabindex={0}>{printable(body.text).trim()}</pre>
        </details>
      )}
      {actions.length > 0 && (
        <details>
          <summary>Transcript, {count(actions.length, "action")}</summary>
          <pre tabindex={0}>
            {actions.map(({ kind, text }) => (
              <span class={kind}>{printable(text).trim()}</span>
            ))}
          </pre>
        </details>
      )}
    </div>
  </li>
);
