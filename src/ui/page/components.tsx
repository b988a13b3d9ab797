/** The small pieces that every section uses. Preact escapes all text, so a title that holds HTML stays text. */
import type { ComponentChildren, VNode } from "preact";
import type { TaskView } from "../../events.ts";
import type { RunState } from "../../journal/state.ts";
import { TASK_STATE_LABELS } from "../../journal/wording.ts";
import { printable } from "../../text/inert.ts";

export const storyLink = (key: string): string => `#task=${encodeURIComponent(key)}`;

/** A length for SVG. Bars are drawn in SVG, since the content security policy allows no `style` attributes. */
export const percent = (share: number): string => `${(share * 100).toFixed(3)}%`;

/** A sentence of Ralph's or an agent's, with what is in backticks set as code. */
export const Prose = ({ text }: { text: string }): VNode => (
  <bdi>
    {printable(text)
      .split(/(?<!`)`([^`\n]+)`(?!`)/)
      .map((part, index) => (index % 2 === 1 ? <code>{part}</code> : part))}
  </bdi>
);

export const Paragraph = ({ text }: { text: string }): VNode => (
  <p>
    <Prose text={text} />
  </p>
);

/** An agent's words, whole and with their line breaks. */
export const Quote = ({ text }: { text: string | undefined }): VNode | null =>
  text ? (
    <blockquote>
      <Prose text={text.trim()} />
    </blockquote>
  ) : null;

export const Badge = ({ state }: { state: TaskView["state"] }): VNode => (
  <span class={`badge ${state}`}>{TASK_STATE_LABELS[state]}</span>
);

export const TaskName = ({ view }: { view: TaskView }): VNode => (
  <>
    <bdi class="name">{printable(view.name)}</bdi> <bdi>{printable(view.title)}</bdi>
  </>
);

/** Work on the target or on a feature branch as a whole has only its key for a name. */
export function TaskLink({ state, task }: { state: RunState; task: string }): VNode {
  const view = state.tasks.get(task)?.view;
  return (
    <a class="task" href={storyLink(task)} title={view && printable(view.title)}>
      {view ? <TaskName view={view} /> : printable(task)}
    </a>
  );
}

/** Renders nothing unless the address is http or https, so that a `javascript:` address cannot become a link. */
export const ExternalLink = ({ url, children }: { url: string | undefined; children: string }): VNode | null =>
  url && /^https?:\/\//i.test(url) ? (
    <a class="outside" href={url} target="_blank" rel="noreferrer">
      {children}
    </a>
  ) : null;

/** Where the task and its work are. */
export const Links = ({ view, children }: { view: TaskView; children: VNode }): VNode => (
  <p class="links">
    <ExternalLink url={view.changeUrl}>Pull request</ExternalLink>
    <ExternalLink url={view.url}>Issue</ExternalLink>
    {children}
    {view.branch && view.state !== "done" && (
      <small>
        Unmerged work on <code>{printable(view.branch)}</code>
      </small>
    )}
  </p>
);

/** A sentence about another run, and a link to that run. */
export const RunNotice = ({ run, text, tone = "other" }: { run: string; text: string; tone?: string }): VNode => (
  <p class={`notice ${tone}`}>
    <Prose text={text} />{" "}
    <a class="served" href={`./?run=${run}`}>
      See that run
    </a>
  </p>
);

/** A command that ends a sentence has no backticks, so that it can be copied from a terminal. */
const FINAL_COMMAND = /(?<=: )(?:ralph|git) [^`\n]+$/;

export const NextAction = ({ text }: { text: string | undefined }): VNode | null =>
  text ? (
    <p class="next">
      <b>Next</b> <Prose text={text.replace(FINAL_COMMAND, "`$&`")} />
    </p>
  ) : null;

interface SectionProps {
  id: string;
  title: string;
  aside?: ComponentChildren;
  children: ComponentChildren;
}

export const Section = ({ id, title, aside, children }: SectionProps): VNode => (
  <section id={id} aria-label={title}>
    <header>
      <h2>{title}</h2>
      {aside}
    </header>
    {children}
  </section>
);
