import type { VNode } from "preact";
import { dateAndTime, joined, spentInFull, timeOfDay } from "../../journal/wording.ts";
import { printable } from "../../text/inert.ts";
import { count, formatDuration } from "../../text/units.ts";
import { readDiff } from "../diff.ts";
import { type Body, isTurningPoint } from "../event-text.ts";
import { describeLater, latestDiff, type StoryAction, type StoryEntry, type TaskStory, withActions } from "../story.ts";
import { Badge, Branch, Links, NextAction, Prose, Quote, TaskName } from "./parts.tsx";
import { stepGroupOf } from "./timeline.tsx";

/** A longer patch starts folded, so that it does not push the story out of sight. */
const UNFOLDED_LINES = 14;
const FILES_LISTED = 8;

export function StoryView({ name, story }: { name: string; story: TaskStory | undefined }): VNode {
  const { view, chapters = [] } = story ?? {};
  const diff = story && latestDiff(story);
  return (
    <article id={`story-of-${name}`}>
      <header class={view?.state}>
        {view && <Badge state={view.state} />}
        <h2 id="story-title">{view ? <TaskName view={view} /> : printable(name)}</h2>
        {story && <Facts story={story} />}
      </header>
      {diff && <Changes diff={diff} />}
      {chapters.length === 0 && <p class="idle">The logs hold no work on this task.</p>}
      {chapters.map(({ run, startedAt, lacksStart, items }) => (
        <section id={`chapter-${run}`}>
          <h3>{joined(`Run of ${dateAndTime(startedAt)}`, lacksStart && "the log no longer holds its start")}</h3>
          <ol class="story-items">{withActions(items).map(Entry)}</ol>
        </section>
      ))}
    </article>
  );
}

function Facts({ story: { view, later, cost, busy } }: { story: TaskStory }): VNode | null {
  if (!view) return null;
  return (
    <>
      {later && (
        <p class={`later ending ${later.view?.state}`}>
          <span>
            <Prose text={describeLater(later)} />{" "}
            <a class="served" href={`./?run=${later.run}`}>
              See that run
            </a>
          </span>
        </p>
      )}
      <p>
        <Prose text={view.why} />
      </p>
      <Quote text={view.question} />
      {!later && <NextAction text={view.next} />}
      {view.omissions?.map((text) => (
        <p class="idle">
          <Prose text={text} />
        </p>
      ))}
      <p class="links">
        <Links view={view} />
        {!later && <Branch view={view} />}
        {cost.calls > 0 && <small>{joined(count(cost.calls, "call"), formatDuration(busy), spentInFull(cost))}</small>}
      </p>
    </>
  );
}

function Changes({ diff }: { diff: string }): VNode {
  const { files, lines } = readDiff(diff);
  const listed = files.length > FILES_LISTED ? files.slice(0, FILES_LISTED) : files;
  const list = (some: string[]): VNode => (
    <ul class="files">
      {some.map((file) => (
        <li>{printable(file)}</li>
      ))}
    </ul>
  );
  return (
    <section id="changes">
      <h3>Changed {count(files.length, "file")}</h3>
      {list(listed)}
      {listed !== files && (
        <details>
          <summary>and {files.length - listed.length} more</summary>
          {list(files.slice(FILES_LISTED))}
        </details>
      )}
      <details open={lines.length <= UNFOLDED_LINES}>
        <summary>Diff</summary>
        <Patch diff={diff} />
      </details>
    </section>
  );
}

const Patch = ({ diff }: { diff: string }): VNode => (
  <pre class="patch" tabindex={0}>
    {readDiff(diff).lines.map(({ kind, text }) => (
      <span class={kind}>{printable(text)}</span>
    ))}
  </pre>
);

const Entry = ({ at, type, event, actions }: StoryEntry): VNode => (
  <li class={type === "step-started" ? `step ${stepGroupOf(event.headline)}` : event.tone}>
    <time>{timeOfDay(at)}</time>
    <div>
      <p>
        <b>{printable(event.headline)}</b> {event.detail && <Prose text={event.detail} />}
      </p>
      {event.body?.text.trim() && (
        <details open={isTurningPoint(event)}>
          <summary>{event.body.label}</summary>
          <BodyText body={event.body} />
        </details>
      )}
      {actions.length > 0 && <Transcript actions={actions} />}
    </div>
  </li>
);

function BodyText({ body: { kind, text, label } }: { body: Body }): VNode {
  if (kind === "diff") return <Patch diff={text} />;
  if (kind === "question" || kind === "explanation") return <Quote text={text} />;
  return (
    <pre tabindex={0} aria-label={label}>
      {printable(text).trim()}
    </pre>
  );
}

function Transcript({ actions }: { actions: StoryAction[] }): VNode {
  const total = actions.reduce((sum, { standsFor = 1 }) => sum + standsFor, 0);
  const omitted = actions.find(({ standsFor }) => standsFor)?.standsFor;
  return (
    <details>
      <summary>
        Transcript, {count(total, "action")}
        {omitted && `, ${omitted} of them left out of this saved page`}
      </summary>
      <pre tabindex={0}>
        {actions.map(({ action: { kind, text }, standsFor }) => (
          <span class={standsFor ? "hunk" : kind}>{printable(text).trim()}</span>
        ))}
      </pre>
    </details>
  );
}
