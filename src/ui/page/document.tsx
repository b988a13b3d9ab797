import type { ComponentChildren, VNode } from "preact";
import type { TaskStory } from "../story.ts";
import { CONTENT_SECURITY_POLICY, ICON, MORPHDOM, SCRIPT, STYLE } from "./assets.ts";
import { StoryView } from "./story.tsx";

interface DocumentProps {
  title: string;
  children: ComponentChildren;
  /** Only a saved page holds the stories. A served page fetches each story when the reader opens it. */
  stories?: TaskStory[];
  /** The page keeps itself up to date. */
  isLive?: boolean;
}

export const Document = ({ title, children, stories = [], isLive }: DocumentProps): VNode => (
  <html lang="en">
    <head>
      <meta charset="utf-8" />
      <meta http-equiv="content-security-policy" content={CONTENT_SECURITY_POLICY} />
      <meta name="viewport" content="width=device-width, initial-scale=1" />
      <title>{title} · Ralph</title>
      <link rel="icon" href={ICON} />
      <style dangerouslySetInnerHTML={{ __html: STYLE }} />
    </head>
    <body data-served={isLive ? "" : undefined}>
      <p class="offline" role="status">
        This page is no longer updated. Start <code>ralph ui</code> again, and open its new address.
      </p>
      <div id="view">{children}</div>
      <dialog id="drawer" aria-labelledby="story-title">
        <form method="dialog">
          <button aria-label="Close">✕</button>
        </form>
        <div id="story" />
      </dialog>
      {stories.map((story) => (
        <template data-task={story.key}>
          <StoryView story={story} />
        </template>
      ))}
      <script dangerouslySetInnerHTML={{ __html: MORPHDOM }} />
      <script type="module" dangerouslySetInnerHTML={{ __html: SCRIPT }} />
    </body>
  </html>
);
