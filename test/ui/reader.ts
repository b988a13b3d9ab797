import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser, Page } from "playwright-core";
import { expect, test as base } from "vitest";
import { runIds } from "../../src/journal/layout.ts";
import { PageRenderer } from "../../src/ui/page/renderer.tsx";
import { serve } from "../../src/ui/page/server.ts";
import { scratch } from "../support/scratch.ts";
import { chromiumPath, launchBrowser } from "./browser.ts";

export const DESKTOP = { width: 1280, height: 800 };
export const PHONE = { width: 390, height: 844 };

/** Someone who reads the page in Chromium. */
export class Reader {
  /** What the page threw or logged. */
  readonly problems: string[] = [];
  readonly requests: string[] = [];
  server?: Awaited<ReturnType<typeof serve>>;

  constructor(readonly page: Page) {
    page.setDefaultTimeout(60_000);
    page.on("pageerror", (error) => this.problems.push(error.message));
    page.on("console", (message) => this.problems.push(message.text()));
    page.on("request", (request) => this.requests.push(request.url()));
  }

  async openServed(stateDir: string) {
    this.server = await serve(new PageRenderer(stateDir), 0);
    await this.page.goto(this.server.url);
  }

  async openSaved(stateDir: string, savedText?: number) {
    const file = join(scratch(), "run.html");
    writeFileSync(file, await new PageRenderer(stateDir).file((await runIds(stateDir)).at(-1)!, savedText));
    await this.page.goto(pathToFileURL(file).href);
  }

  /** Opens the story of the table's row with this text, and returns what is in sight without unfolding anything. */
  async openStory(row: string) {
    await this.page.locator("tbody a.task", { hasText: row }).click();
    await this.page.locator("#story article").waitFor();
    return this.text("#story");
  }

  async closeStory() {
    await this.page.keyboard.press("Escape");
    const isClosed = () => this.page.evaluate('!location.hash && !document.querySelector("#story article")');
    await expect.poll(isClosed, { timeout: 60_000 }).toBeTruthy();
  }

  async readStory(row: string) {
    const story = await this.openStory(row);
    await this.closeStory();
    return story;
  }

  async press(...keys: string[]) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  text(selector: string) {
    return this.page.locator(selector).innerText();
  }

  listedTasks() {
    return this.page.locator("tbody tr:visible a.task").allInnerTexts();
  }

  async bottomOf(selector: string) {
    const { y, height } = (await this.page.locator(selector).boundingBox())!;
    return y + height;
  }

  /** The badges whose text has a contrast below 4.5:1 with what is behind it. */
  faintBadges() {
    return this.page.evaluate(`{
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
  }

  /** Lays a terminal's line out by Unicode's rules of direction, and returns the `words` in order from the left. */
  async fromLeftToRight(line: string, words: string[]) {
    await this.page.goto("about:blank");
    const leftEdges = await this.page.evaluate<number[]>(`{
      const text = document.body.appendChild(new Text(${JSON.stringify(line)}));
      ${JSON.stringify(words)}.map((word) => {
        const range = new Range();
        range.setStart(text, text.data.indexOf(word));
        range.setEnd(text, text.data.indexOf(word) + word.length);
        return range.getBoundingClientRect().left;
      });
    }`);
    return words.toSorted((a, b) => leftEdges[words.indexOf(a)]! - leftEdges[words.indexOf(b)]!);
  }
}

if (!chromiumPath) console.warn("There is no Chromium on the PATH or in CHROMIUM, so the page's tests are skipped.");

export const test = base.extend<{ browser: Browser; reader: Reader; page: Page }>({
  browser: [
    // oxlint-disable-next-line no-empty-pattern -- vitest reads a fixture's needs from this pattern.
    async ({}, use) => {
      const browser = await launchBrowser();
      await use(browser);
      await browser.close();
    },
    { scope: "file" },
  ],
  async reader({ browser }, use) {
    const reader = new Reader(await browser.newPage({ viewport: DESKTOP }));
    await use(reader);
    await reader.page.close();
    reader.server?.close();
  },
  page: ({ reader }, use) => use(reader.page),
});
