import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { VNode } from "preact";
import type { TaskStory } from "../story.ts";
import { StoryView } from "./story.tsx";
import { packageFile } from "../../package-file.ts";

export interface Assets {
  style: string;
  library: string;
  script: string;
  icon: string;
  /** A content security policy that admits these and nothing else. */
  policy: string;
}

/** Reads the style, scripts and icon. They are put inside the page, so that it works offline and as one file. */
export function loadAssets(): Assets {
  // A browser hashes the text after it has made all line ends alike.
  const read = (path: string): string => readFileSync(path, "utf8").replaceAll("\r\n", "\n");
  const packaged = (path: string): string => read(packageFile(path));
  const allow = (text: string): string => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

  const style = packaged("assets/page.css");
  const library = read(createRequire(import.meta.url).resolve("morphdom/dist/morphdom-umd.min.js"));
  const script = packaged("dist/ui/browser/main.js");
  const policy = [
    "default-src 'none'",
    `style-src ${allow(style)}`,
    `script-src ${allow(library)} ${allow(script)}`,
    "img-src data:",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
  return {
    style,
    library,
    script,
    policy,
    icon: `data:image/svg+xml,${encodeURIComponent(packaged("assets/icon.svg"))}`,
  };
}

interface Props {
  assets: Assets;
  title: string;
  view: VNode;
  /** Only a saved page holds the stories. A served page fetches each story when the reader opens it. */
  stories?: TaskStory[];
  /** The page keeps its view up to date. */
  isLive?: boolean;
}

export const Document = ({ assets, title, view, stories = [], isLive }: Props): VNode => (
  <html lang="en">
    <head>
      <meta charset="utf-8" />
      <meta http-equiv="content-security-policy" content={assets.policy} />
      <meta name="viewport" content="width=device-width, initial-scale=1" />
      <title>{title}</title>
      <link rel="icon" href={assets.icon} />
      <style dangerouslySetInnerHTML={{ __html: assets.style }} />
    </head>
    <body data-served={isLive ? "" : undefined}>
      <p class="offline" role="status">
        This page is no longer updated. Start <code>ralph ui</code> again, and open its new address.
      </p>
      <div id="view">{view}</div>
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
      <script dangerouslySetInnerHTML={{ __html: assets.library }} />
      <script type="module" dangerouslySetInnerHTML={{ __html: assets.script }} />
    </body>
  </html>
);
