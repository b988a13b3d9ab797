import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import { onTestFinished } from "vitest";
import { serve } from "../../src/ui/page/server.ts";
import type { PageRenderer } from "../../src/ui/page/renderer.tsx";
import { scratch } from "../support/scratch.ts";

export async function servedAt(renderer: PageRenderer) {
  const server = await serve(renderer, 0);
  onTestFinished(() => server.close());
  return server;
}

export function savedAt(html: string) {
  const file = join(scratch(), "run.html");
  writeFileSync(file, html);
  return pathToFileURL(file).href;
}

/** The badges whose text has a contrast below 4.5:1 with what is behind it. */
export const faintBadges = (page: Page) =>
  page.evaluate(`{
    const canvas = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
    const luminance = (...layers) => {
      for (canvas.fillStyle of layers) canvas.fillRect(0, 0, 1, 1);
      const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map((value) => ((value / 255 + 0.055) / 1.055) ** 2.4);
      return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    };
    ["done", "needs-person", "working", "waiting", "publish", "fix", "error", "ready"].filter((tone) => {
      const badge = document.body.appendChild(Object.assign(document.createElement("span"), { className: "badge " + tone }));
      const { color, backgroundColor } = getComputedStyle(badge);
      badge.remove();
      const ratio = luminance(color) / luminance(getComputedStyle(document.body).backgroundColor, backgroundColor);
      return Math.max(ratio, 1 / ratio) < 4.5;
    });
  }`);
