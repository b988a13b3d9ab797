import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test as anyTest } from "vitest";
import { runIds } from "../../src/journal/layout.ts";
import { serve } from "../../src/ui/page/server.ts";
import { PageRenderer } from "../../src/ui/page/renderer.tsx";
import { scratch } from "../support/scratch.ts";
import { chromiumPath, launchBrowser } from "./browser.ts";
import { changed, ended, night, reported, reporting, START, started, step, USAGE } from "./night.ts";

if (!chromiumPath) console.warn("There is no Chromium on the PATH or in CHROMIUM, so the page's tests are skipped.");
const test = anyTest.skipIf(!chromiumPath);

let browser: Browser;
let page: Page;
let problems: string[];
let requests: string[];

beforeAll(async () => {
  browser = await launchBrowser();
  page = await browser.newPage();
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => problems.push(message.text()));
  page.on("request", (request) => requests.push(request.url()));
});
afterAll(() => browser.close());

async function visit(url: string) {
  [problems, requests] = [[], []];
  onTestFinished(() => page.goto("about:blank").then(() => {}));
  await page.goto(url);
}

async function openServed(stateDir: string) {
  const server = await serve(new PageRenderer(stateDir), 0);
  onTestFinished(() => server.close());
  await visit(server.url);
  return server;
}

async function openSaved(stateDir: string) {
  const file = join(stateDir, "run.html");
  writeFileSync(file, await new PageRenderer(stateDir).file((await runIds(stateDir)).at(-1)!));
  await visit(pathToFileURL(file).href);
}

const textOf = (selector: string) => page.locator(selector).innerText();
const focused = () => textOf(":focus");

test("it tells what landed, what needs a person and what it cost, in light and dark", async () => {
  const stateDir = scratch();
  await reported(stateDir, night());
  await openServed(stateDir);

  expect(await textOf("h1")).toBe("1 of 3 tasks done · 1 needs you");
  expect(await textOf(".run-summary dl")).toContain("at least $0.75");
  expect(await textOf("#needs")).toMatch(/#2 Task 2[^]*Which rate applies[^]*Answer it, then remove blocked/);
  expect(await textOf("#task-issue-1")).toMatch(/Landed as bbbbbbb · 1 fix round[^]*\$0\.75/);
  expect(await page.locator("#graph .node").evaluateAll((nodes) => nodes.map((node) => node.className))).toEqual([
    "node done",
    "node blocked",
    "node needs-person",
  ]);
  expect(await page.locator("#timeline .lane").first().locator("a").count()).toBe(3);

  const background = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  expect(await background()).not.toBe(light);
  expect(problems).toEqual([]);
});

test.each([
  ["served", openServed],
  ["saved", openSaved],
])("HTML in a title stays text on a %s page, which asks no other server for anything", async (_, open) => {
  const title = `</template></title></script><img src=x onerror="console.log('ran')"><b id="made">&amp;`;
  const stateDir = scratch();
  await reported(stateDir, [
    ...night(title).slice(0, -1),
    changed(6, { url: "javascript:console.log(1)", state: "needs-person" }),
    ended,
  ]);
  await open(stateDir);

  await page.locator("#need-issue-2 h3 a").click();

  expect(await textOf("#story-title")).toBe(`#2 ${title}`);
  expect(await textOf("#story")).toContain(`Which rate applies to ${title}?`);
  expect(await page.locator("img, #made, a[href^=javascript]").count()).toBe(0);
  expect(problems).toEqual([]);
  expect(requests.filter((url) => !url.startsWith(requests[0]!))).toEqual([]);
});

test("the keyboard reaches a task's story and comes back, and filters the tasks", async () => {
  const stateDir = scratch();
  await reported(stateDir, night());
  await openSaved(stateDir);
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };

  await press("j", "j", "j", "j", "k");
  expect(await focused()).toBe("#1 Task 1");
  await press("Enter");
  await page.locator("#story article").waitFor();
  await press("Tab", "Tab", "Tab", "Enter");
  expect(await textOf("#story")).toContain("Prompt 1\nin two lines");
  await press("Escape");
  await page.locator("#story article").waitFor({ state: "detached" });
  expect(await focused()).toBe("#1 Task 1");

  await press("/");
  await page.keyboard.type("stranger");
  expect(await page.locator("tbody tr:visible a.task").allInnerTexts()).toEqual(["#5 Task 5"]);
  await press("Enter");
  expect(await focused()).toBe("#5 Task 5");
});

test("it follows a run, keeps what the reader has opened, and says when the server is gone", async () => {
  const stateDir = scratch();
  const { emit, close } = await reporting(stateDir, { start: Date.now() });
  const events = night();
  emit(...events.splice(0, 9));
  const server = await openServed(stateDir);
  expect(await textOf("#now")).toMatch(/implement[^]*#1 Task 1[^]*Read file-1\.ts/);
  await page.locator("#filter").fill("#1 ");
  await page.locator("#now a").click();
  await page.locator("#story summary", { hasText: "Prompt" }).click();

  emit(...events);
  await close();

  await page.locator("#story").getByText("Landed on main").waitFor();
  await page.locator("#needs").waitFor();
  expect(await textOf("#story")).toContain("Prompt 1\nin two lines");
  expect(await page.locator("tbody tr:visible").count()).toBe(1);
  expect(await page.title()).toContain("Waiting for you");
  expect(problems).toEqual([]);
  server.close();
  await page.locator(".offline").waitFor();
});

test("it leads to earlier runs", async () => {
  const stateDir = scratch();
  await reported(stateDir, night());
  await reported(stateDir, [started], { start: START + 3_600_000 });
  await openServed(stateDir);
  expect(await textOf(".ending")).toContain("it was killed");

  await page.locator("#runs summary").click();
  await page.locator("#runs a", { hasText: "Waiting for you" }).click();

  expect(await textOf("#needs h3")).toBe("#2 Task 2");
});

test("500 tasks are all listed, the graph keeps to a readable size, and a story is fetched only when it is opened", async () => {
  const stateDir = scratch();
  const numbers = Array.from({ length: 500 }, (_, index) => index + 1);
  const tasks = numbers.map((n) => changed(n, { dependencies: [`issue-${Math.floor(n / 3)}`] }));
  await reported(stateDir, [started, ...tasks, ...step(500, "implement", 1, USAGE), ended]);
  await openServed(stateDir);

  expect(await page.locator("tbody tr").count()).toBe(500);
  expect(await page.locator("#graph .node").count()).toBe(150);
  expect(await textOf("#graph header")).toContain("350 more tasks not drawn");
  expect(await page.content()).not.toContain("Answer 1");
  await page.locator("#filter").fill("#500");
  await page.locator("tbody tr:visible a.task").click();
  expect(await page.locator("#story article").textContent()).toContain("Answer 1");
});
