import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test as anyTest } from "vitest";
import type { Event } from "../../src/events.ts";
import { runIds } from "../../src/journal/layout.ts";
import { removeRun } from "../../src/journal/prune.ts";
import { PageRenderer } from "../../src/ui/page/renderer.tsx";
import { scratch } from "../support/scratch.ts";
import { World } from "../support/world/world.ts";
import { chromiumPath, launchBrowser } from "./browser.ts";
import { changed, ended, logOf, night, reported, reporting, START, started, step, storeRun, USAGE } from "./night.ts";
import { faintBadges, savedAt, servedAt } from "./pages.ts";
import { QUESTION, realNights } from "./real-nights.ts";

const DESKTOP = { width: 1280, height: 800 };

if (!chromiumPath) console.warn("There is no Chromium on the PATH or in CHROMIUM, so the page's tests are skipped.");
const test = anyTest.skipIf(!chromiumPath);

let browser: Browser;
let page: Page;
let problems: string[];
let requests: string[];

beforeAll(async () => {
  browser = await launchBrowser();
  page = await browser.newPage({ viewport: DESKTOP });
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => problems.push(message.text()));
  page.on("request", (request) => requests.push(request.url()));
});
afterAll(() => browser.close());

async function visit(url: string) {
  [problems, requests] = [[], []];
  onTestFinished(async () => {
    await page.goto("about:blank");
    await page.setViewportSize(DESKTOP);
  });
  await page.goto(url);
}

async function openServed(stateDir: string, run?: string) {
  const server = await servedAt(new PageRenderer(stateDir));
  await visit(server.url + (run ? `?run=${run}` : ""));
  return server;
}

async function openSaved(stateDir: string, savedText?: number) {
  await visit(savedAt(await new PageRenderer(stateDir).file((await runIds(stateDir)).at(-1)!, savedText)));
}

async function openStory(key: string) {
  await page.locator(`#task-${key} a.task`).click();
  await page.locator(`#story-of-${key}`).waitFor();
}

async function closeStory() {
  await page.keyboard.press("Escape");
  await expect
    .poll(() => page.evaluate('!location.hash && !document.querySelector("#story article")'), { timeout: 60_000 })
    .toBeTruthy();
}

const boxOf = async (selector: string) => (await page.locator(selector).first().boundingBox())!;
const textOf = (selector: string) => page.locator(selector).innerText();
const focused = () => textOf(":focus");

describe.skipIf(!chromiumPath)("after real runs", () => {
  let world: World;
  let real: Awaited<ReturnType<typeof realNights>>;
  beforeAll(async () => {
    world = await World.start();
    real = await realNights(world);
  }, 600_000);
  afterAll(() => world.close());

  test("the first screen names each outcome, the figures agree with git, and a question stays whole", async () => {
    await openServed(real.stateDir, real.ids[0]);

    expect(await textOf("#outcomes")).toMatch(/Needs you[^]*#3[^]*with caveats[^]*#1[^]*comma[^]*Landed 2[^]*#2/);
    const { y, height } = await boxOf("#outcomes");
    expect(y + height).toBeLessThan(DESKTOP.height);
    expect(await textOf(".run-summary dl")).toContain(`Merges\n${real.gained}\n`);
    expect(real.night.stdout).toContain(`${real.gained} merges into main`);
    expect(await page.locator("#graph .node.done").count()).toBe(2);
    // A Hebrew title ends at its left, whatever the language of its last word.
    expect(await page.locator("#task-issue-2 a.task bdi:dir(rtl)").count()).toBe(1);

    await openServed(real.stateDir, real.ids[1]);
    expect(await textOf("#need-issue-3 blockquote")).toBe(QUESTION);
    expect(await textOf("#need-issue-3")).toMatch(/ralph resume 3 "ANSWER"[^]*ralph\/issue-3/);
    expect(real.idle.stdout).toContain("│ Which rate applies to tea: 7% or 19%?");
  });

  test("a story shows the change and all that turned it, on the page and on one screen of the terminal", async () => {
    await openServed(real.stateDir, real.ids[0]);
    const steps = await page.evaluate("history.length");
    const turns = /No TODO may stay[^]*expected 150 cents[^]*Gate: .* passed[^]*Copilot approved[^]*Landed on main/;

    await openStory("issue-1");
    expect(await textOf("#changes")).toMatch(/src\/price.txt \(\+1 -0\)[^]*\+150/);
    expect(await textOf("#story")).toMatch(turns);
    await page.locator("#story li").last().scrollIntoViewIfNeeded();
    await closeStory();
    await openStory("issue-2");
    expect(await page.evaluate('document.querySelector("#drawer").scrollTop')).toBe(0);
    expect(await textOf("#story")).toMatch(/Copilot asked for changes[^]*Print the total[^]*Copilot approved/);
    await closeStory();
    await openStory("issue-3");
    expect(await textOf("#story")).toMatch(/Later, the run of .* landed it[^]*Rate: \?/);
    expect(await page.evaluate("history.length")).toBe(Number(steps) + 1);

    const story = await logOf(real.stateDir, { task: "1" });
    expect(story).toMatch(turns);
    expect(story.split("\n").length).toBeLessThan(52);
    expect(problems).toEqual([]);
  });

  test("a task that merged as Ctrl-C came has landed, and its saved story has the real CLI's transcript", async () => {
    await openSaved(real.stateDir);

    expect(real.stopped.stdout).toMatch(/Done \(1\)[^]*Interrupted · 1 of 1 task done[^]*1 merge into main/);
    expect(await textOf("#landed")).toContain("#3 Charge tax");
    await openStory("issue-3");
    await page.locator("#story summary", { hasText: "Transcript" }).last().click();
    expect(await textOf("#story")).toMatch(/Which rate applies[^]*cat src\/tax.txt/);
  });
});

test("a crowded night's first screen still starts each list, and a phone finds a task without scrolling", async () => {
  const stateDir = scratch();
  const outcomes = Array.from({ length: 60 }, (_, index): Event[] => {
    const [n, task] = [index + 1, `issue-${index + 1}`];
    const state = n % 3 === 0 ? "needs-person" : "done";
    const caveats: Event = { type: "caveats", task, caveats: [{ kind: "flaky", text: "It failed once." }] };
    const work = step(n, "implement", n, { dollars: 0.5 }, n % 3 === 1 ? [caveats] : []);
    return [changed(n), ...work, changed(n, { state, question: n % 3 === 0 ? QUESTION : undefined })];
  });
  await reported(stateDir, [
    started,
    ...outcomes.flat(),
    { type: "reverted", task: "issue-3", commit: "c", target: "main", why: "It broke e2e." },
    { type: "hosts-refused", hosts: ["docs.example.com"], by: "the agent", task: "issue-3" },
    { type: "run-ended", outcome: "complete", why: "Everything is done.\nTODO.md:9: 2 left out." },
  ]);
  await openSaved(stateDir);

  const { y, height } = await boxOf("#outcomes");
  expect(y + height).toBeLessThan(DESKTOP.height);
  expect(await textOf("#to-read")).toMatch(/#3 Task 3\s+reverted/);
  expect(await textOf(".run-summary")).toContain("2 left out");
  expect(await textOf("#notes")).toMatch(/It broke e2e[^]*Flaky: It failed once[^]*docs\.example\.com/);

  await page.setViewportSize({ width: 390, height: 844 });
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(390);
  await page.locator("#filter").fill("50");
  expect(await page.locator("tbody tr:visible a.task").allInnerTexts()).toEqual(["#50 Task 50"]);
  expect((await boxOf("#task-issue-50")).y).toBeLessThan(300);
  await page.locator("#filter").fill("okapi");
  expect(await textOf("#matches")).toBe("No task matches “okapi”.");
});

test("a page saved during a run says when, and marks each cut", async () => {
  const stateDir = scratch();
  const { emit, close } = await reporting(stateDir);
  const call = { task: "issue-1", call: 1 };
  emit(started, changed(1), { type: "call-started", ...call, mode: "implement", prompt: "Do it. ".repeat(1000) });
  for (let n = 1; n <= 121; n++)
    emit({ type: "agent-acted", ...call, action: { kind: "tool", text: `Read ${n} `.padEnd(100, "x") } });
  await openSaved(stateDir, 4000);
  await close();

  expect(await textOf("main > .ending")).toMatch(/^Saved on \d{4}-.*, while the run was going/);
  await openStory("issue-1");
  expect(await textOf("#story")).toMatch(/Prompt, shortened[^]*121 actions, 101 of them left out/);
  expect(await page.locator("#story").textContent()).toMatch(/Read 10 x+\[… 101 actions left out.*\]Read 112 /);
});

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
  expect(await faintBadges(page)).toEqual([]);
  await page.emulateMedia({ colorScheme: "dark" });
  expect(await faintBadges(page)).toEqual([]);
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

  await press("j", "j", "j", "k");
  expect(await focused()).toBe("#1 Task 1");
  await press("Enter");
  await page.locator("#story article").waitFor();
  await press("Tab", "Tab", "Tab", "Enter");
  expect(await textOf("#story")).toContain("Prompt 1\nin two lines");
  await closeStory();
  expect(await focused()).toBe("#1 Task 1");

  await press("/");
  await page.keyboard.type("ignored");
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
  await openStory("issue-1");
  await page.locator("#story summary", { hasText: "Prompt" }).click();

  emit(...events);
  await close();

  await page.locator("#story").getByText("Landed on main").waitFor();
  await page.locator("#needs").waitFor({ state: "attached" });
  expect(await textOf("#story")).toContain("Prompt 1\nin two lines");
  expect(await page.locator("tbody tr:visible").count()).toBe(1);
  expect(await page.title()).toContain("Waiting for you");
  expect(problems).toEqual([]);
  server.close();
  await page.locator(".offline").waitFor();
});

test("the focus stays on a task that lands", async () => {
  const stateDir = scratch();
  const { emit, close } = await reporting(stateDir, { start: Date.now() });
  emit(started, changed(1, { state: "working" }), changed(2, { state: "working" }), changed(3));
  await openServed(stateDir);
  await page.keyboard.press("j");

  emit(changed(1, { state: "done" }), changed(3, { state: "working" }));
  await page.locator("#landed").waitFor();

  expect(await focused()).toBe("#1 Task 1");
  await close();
});

test("it leads past idle runs to every earlier one, and says when one has been cleaned away", async () => {
  const stateDir = scratch();
  await reported(stateDir, night());
  for (let hour = 1; hour <= 25; hour++) storeRun(stateDir, [started, ended], START + hour * 3_600_000);
  await reported(stateDir, [started], { start: START + 26 * 3_600_000 });
  await openServed(stateDir);
  expect(await textOf(".ending")).toContain("it was killed");

  await page.locator("#runs summary").click();
  expect(await textOf("#runs nav")).toMatch(/^.*\nKilled\n.*\n.*\nWaiting for you\n.*\nAll 27 runs$/);
  await page.keyboard.press("Escape");
  expect(await page.locator("#runs nav").isVisible()).toBe(false);
  await page.locator("#runs summary").click();
  await page.locator("#runs .all").click();
  await page.locator("#all-runs a").nth(26).click();
  expect(await textOf("#needs h3")).toBe("#2 Task 2");

  await removeRun(stateDir, (await runIds(stateDir))[0]!);
  await page.getByText("This run's log is gone").waitFor();
  await page.reload();
  await page.getByText("See the latest run").click();
  expect(await textOf(".ending")).toContain("it was killed");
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
