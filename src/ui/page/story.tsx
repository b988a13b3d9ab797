import type { VNode } from "preact";
import { timeOfDay } from "../../journal/wording.ts";
import { printable } from "../../text/inert.ts";
import { count } from "../../text/units.ts";
import { readDiff } from "../diff.ts";
import { type Body, isTurningPoint } from "../event-text.ts";
import {
  chapterTitle,
  describeEffort,
  describeLater,
  describeOldTitle,
  latestDiff,
  repeatsQuestion,
  type StoryEntry,
  type TaskStory,
} from "../story.ts";
import { Badge, Links, NextAction, Paragraph, Prose, Quote, RunNotice, TaskName } from "./components.tsx";
import { stepGroupOf } from "./timeline.tsx";

/** A longer patch starts folded, so that it does not push the story out of sight. */
const UNFOLDED_LINES = 14;
const FILES_LISTED = 8;

export function StoryView({ story }: { story: TaskStory }): VNode {
  const { key, view, chapters } = story;
  const diff = latestDiff(story);
  return (
    <article id={`story-of-${key}`}>
      <header class={view?.state}>
        {view && <Badge state={view.state} />}
        <h2 id="story-title">{view ? <TaskName view={view} /> : printable(key)}</h2>
        <Facts story={story} />
      </header>
      {diff && <Changes diff={diff} />}
      {chapters.length === 0 && <p class="idle">The logs hold no work on this task.</p>}
      {chapters.map((chapter) => (
        <section id={`chapter-${chapter.run}`}>
          <h3>{chapterTitle(chapter)}</h3>
          <ol class="story-items">
            {chapter.entries.map((entry) => (
              <Entry entry={entry} isOpen={isTurningPoint(entry.event) && !repeatsQuestion(entry, story)} />
            ))}
          </ol>
        </section>
      ))}
    </article>
  );
}

function Facts({ story }: { story: TaskStory }): VNode | null {
  const { view, later, underOldTitle } = story;
  if (!view) return null;
  return (
    <>
      {later && <RunNotice run={later.run} tone={later.view?.state} text={describeLater(later)} />}
      {underOldTitle && <RunNotice run={underOldTitle.run} text={describeOldTitle(underOldTitle)} />}
      <Paragraph text={view.why} />
      <Quote text={view.question} />
      {!later && <NextAction text={view.next} />}
      {view.omissions?.map((text) => (
        <Paragraph text={text} />
      ))}
      <Links view={later ? { ...view, branch: undefined } : view}>
        <small>{describeEffort(story)}</small>
      </Links>
    </>
  );
}

function Changes({ diff }: { diff: string }): VNode {
  const { files, lines } = readDiff(diff);
  const items = files.map((file) => <li>{printable(file)}</li>);
  return (
    <section id="changes">
      <h3>Changed {count(files.length, "file")}</h3>
      <ul class="files">{items.slice(0, FILES_LISTED)}</ul>
      {files.length > FILES_LISTED && (
        <details>
          <summary>and {files.length - FILES_LISTED} more</summary>
          <ul class="files">{items.slice(FILES_LISTED)}</ul>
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

function Entry({ entry, isOpen }: { entry: StoryEntry; isOpen: boolean }): VNode {
  const { at, type, event } = entry;
  return (
    <li class={type === "step-started" ? `step ${stepGroupOf(event.headline)}` : event.tone}>
      <time>{timeOfDay(at)}</time>
      <div>
        <p>
          <b>{printable(event.headline)}</b> {event.detail && <Prose text={event.detail} />}
        </p>
        {event.body?.text.trim() && (
          <details open={isOpen}>
            <summary>{event.body.label}</summary>
            <BodyText {...event.body} />
          </details>
        )}
        <Transcript {...entry} />
      </div>
    </li>
  );
}

function BodyText({ kind, text, label }: Body): VNode {
  if (kind === "diff") return <Patch diff={text} />;
  if (kind === "question" || kind === "explanation") return <Quote text={text} />;
  return (
    <pre tabindex={0} aria-label={label}>
      {printable(text).trim()}
    </pre>
  );
}

function Transcript({ actions, cut }: StoryEntry): VNode | null {
  const total = actions.length + (cut?.size ?? 0);
  if (total === 0) return null;
  const lines = actions.map(({ kind, text }) => <span class={kind}>{printable(text).trim()}</span>);
  if (cut) lines.splice(cut.index, 0, <span class="hunk">[… {count(cut.size, "action")} left out …]</span>);
  return (
    <details>
      <summary>
        Transcript, {count(total, "action")}
        {cut && `, ${cut.size} of them left out of this saved page`}
      </summary>
      <pre tabindex={0}>{lines}</pre>
    </details>
  );
}
