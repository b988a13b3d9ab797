/** The small pieces that every section uses. Preact escapes all text, so a title that holds HTML stays text. */
import type { ComponentChildren, VNode } from "preact";
import type { TaskView } from "../../events.ts";
import { TASK_STATE_LABELS } from "../../journal/wording.ts";
import { printable } from "../../text/inert.ts";

export const storyLink = (key: string): string => `#task=${encodeURIComponent(key)}`;

/** A length for SVG. Bars are drawn in SVG, since the content security policy allows no `style` attributes. */
export const percent = (share: number): string => `${(share * 100).toFixed(3)}%`;

/** A sentence of Ralph's or an agent's, with what is in backticks set as code. */
export const Prose = ({ text }: { text: string }): VNode => (
  <>
    {printable(text)
      .split(/`([^`\n]+)`/)
      .map((part, index) => (index % 2 === 1 ? <code>{part}</code> : part))}
  </>
);

export const Badge = ({ state }: { state: TaskView["state"] }): VNode => (
  <span class={`badge ${state}`}>{TASK_STATE_LABELS[state]}</span>
);

export const TaskName = ({ view }: { view: TaskView }): VNode => (
  <>
    <span class="name">{printable(view.name)}</span> {printable(view.title)}
  </>
);

export const TaskLink = ({ view }: { view: TaskView }): VNode => (
  <a class="task" href={storyLink(view.key)}>
    <TaskName view={view} />
  </a>
);

/** Renders nothing unless the address is http or https, so that a `javascript:` address cannot become a link. */
export const ExternalLink = ({ url, children }: { url: string | undefined; children: string }): VNode | null =>
  url && /^https?:\/\//i.test(url) ? (
    <a class="outside" href={url} target="_blank" rel="noreferrer">
      {children}
    </a>
  ) : null;

export const Links = ({ view }: { view: TaskView }): VNode => (
  <>
    <ExternalLink url={view.changeUrl}>Pull request</ExternalLink>
    <ExternalLink url={view.url}>Issue</ExternalLink>
  </>
);

export const NextAction = ({ text }: { text: string | undefined }): VNode | null =>
  text ? (
    <p class="next">
      <b>Next</b> <Prose text={text} />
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
