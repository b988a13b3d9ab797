import type { VNode } from "preact";
import type { Action } from "../../events.ts";
import { dateAndTime, joined, spentInFull, timeOfDay } from "../../journal/wording.ts";
import { printable } from "../../text/inert.ts";
import { count, formatDuration } from "../../text/units.ts";
import type { News } from "../event-text.ts";
import type { Moment, Story } from "../story.ts";
import { Badge, Links, Next, Prose, TaskName } from "./parts.tsx";
import { kindOf } from "./timeline.tsx";

export function StoryView({ name, story }: { name: string; story: Story | undefined }): VNode {
  const { view, chapters = [] } = story ?? {};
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
            <Next text={view.next} />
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
      {chapters.length === 0 && <p class="idle">No log tells of any work on this task.</p>}
      {chapters.map(({ startedAt, moments }) => (
        <section>
          <h3>Run of {dateAndTime(startedAt)}</h3>
          <ol class="moments">{withActions(moments).map(Item)}</ol>
        </section>
      ))}
    </article>
  );
}

interface Told {
  at: number;
  news: News;
  actions: Action[];
}

/** Puts what an agent did under the start of its call. */
function withActions(moments: readonly Moment[]): Told[] {
  const told: Told[] = [];
  for (const moment of moments) {
    if ("news" in moment) told.push({ ...moment, actions: [] });
    else told.at(-1)?.actions.push(moment.action);
  }
  return told;
}

const Item = ({ at, news: { tone, headline, detail, body }, actions }: Told): VNode => (
  <li class={tone === "step" ? `step ${kindOf(headline)}` : tone}>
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
