/** The page on made-up journals, for what no real run could give in seconds: crowds, prices and hostile text. */
import { join } from "node:path";
import { describe, expect } from "vitest";
import type { Event } from "../../src/events.ts";
import { scratch } from "../support/scratch.ts";
import { chromiumPath } from "./browser.ts";
import { changed, ended, night, reported, reporting, START, started, step, storeRun, USAGE } from "./night.ts";
import { DESKTOP, test } from "./reader.ts";

describe.skipIf(!chromiumPath)("the page", () => {
  test("a crowded night's first screen still starts each list, and the filter ignores its prices", async ({
    page,
    reader,
  }) => {
    const stateDir = scratch();
    const outcomes = Array.from({ length: 60 }, (_, index): Event[] => {
      const [n, task] = [index + 1, `issue-${index + 1}`];
      const state = n % 3 === 0 ? "needs-person" : "done";
      const caveats: Event = { type: "caveats", task, caveats: [{ kind: "flaky", text: "It failed once." }] };
      const work = step(n, "implement", n, { dollars: 0.5 }, n % 3 === 1 ? [caveats] : []);
      return [changed(n), ...work, changed(n, { state, question: n % 3 === 0 ? "Which rate applies?" : undefined })];
    });
    await reported(stateDir, [
      started,
      ...outcomes.flat(),
      { type: "reverted", task: "issue-3", commit: "c", target: "main", why: "It broke e2e." },
      { type: "hosts-refused", hosts: ["docs.example.com"], by: "the agent", task: "issue-3" },
      { type: "run-ended", outcome: "complete", why: "Everything is done.\nTODO.md:9: 2 left out." },
    ]);
    await reader.openSaved(stateDir);

    expect(await reader.bottomOf("#outcomes")).toBeLessThan(DESKTOP.height);
    expect(await reader.text("#to-read")).toMatch(/#3 Task 3\s+reverted/);
    expect(await reader.text(".run-summary")).toContain("2 left out");
    expect(await reader.text("#notes")).toMatch(/It broke e2e[^]*Flaky: It failed once[^]*docs\.example\.com/);

    await page.locator("#filter").fill("50");
    expect(await reader.listedTasks()).toEqual(["#50 Task 50"]);
  });

  test("it tells what landed, what needs a person and what it cost, in light and dark", async ({ page, reader }) => {
    const stateDir = scratch();
    await reported(stateDir, night());
    await reader.openServed(stateDir);

    expect(await reader.text("h1")).toBe("1 of 3 tasks done · 1 needs you");
    expect(await reader.text(".run-summary dl")).toContain("at least $0.75");
    expect(await reader.text("#needs")).toMatch(/#2 Task 2[^]*Which rate applies[^]*Answer it, then remove blocked/);
    expect(await reader.text("#task-issue-1")).toMatch(/Landed as bbbbbbb · 1 fix round[^]*\$0\.75/);
    expect(await page.locator("#graph .node").evaluateAll((nodes) => nodes.map((node) => node.className))).toEqual([
      "node done",
      "node blocked",
      "node needs-person",
    ]);
    expect(await page.locator("#timeline .lane").first().locator("a").count()).toBe(3);

    const background = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
    const light = await background();
    expect(await reader.faintBadges()).toEqual([]);
    await page.emulateMedia({ colorScheme: "dark" });
    expect(await reader.faintBadges()).toEqual([]);
    expect(await background()).not.toBe(light);
    expect(reader.problems).toEqual([]);
  });

  test.for(["openServed", "openSaved"] as const)(
    "HTML in a title stays text, and no other server is asked for anything: %s",
    async (open, { page, reader }) => {
      const title = `</template></title></script><img src=x onerror="console.log('ran')"><b id="made">&amp;`;
      const stateDir = scratch();
      await reported(stateDir, [
        ...night(title).slice(0, -1),
        changed(6, { url: "javascript:console.log(1)", state: "needs-person" }),
        ended,
      ]);
      await reader[open](stateDir);

      await page.locator("#need-issue-2 h3 a").click();

      expect(await reader.text("#story-title")).toBe(`#2 ${title}`);
      expect(await reader.text("#story")).toContain(`Which rate applies to ${title}?`);
      expect(await page.locator("img[onerror], #made, a[href^=javascript]").count()).toBe(0);
      expect(reader.problems).toEqual([]);
      expect(reader.requests.filter((url) => !url.startsWith(reader.requests[0]!))).toEqual([]);
    },
  );

  test("the keyboard reaches a task's story and comes back, and filters the tasks", async ({ page, reader }) => {
    const stateDir = scratch();
    await reported(stateDir, night());
    await reader.openSaved(stateDir);

    await reader.press("j", "j", "j", "k");
    expect(await reader.text(":focus")).toBe("#1 Task 1");
    await reader.press("Enter");
    await page.locator("#story article").waitFor();
    await reader.press("Tab", "Tab", "Tab", "Enter");
    expect(await reader.text("#story")).toContain("Prompt 1\nin two lines");
    await reader.closeStory();
    expect(await reader.text(":focus")).toBe("#1 Task 1");

    await reader.press("/");
    await page.keyboard.type("ignored");
    expect(await reader.listedTasks()).toEqual(["#5 Task 5"]);
    await reader.press("Enter");
    expect(await reader.text(":focus")).toBe("#5 Task 5");
  });

  test("it follows a run, keeps what the reader has opened, and says when the server is gone", async ({
    page,
    reader,
  }) => {
    const stateDir = scratch();
    const { emit, close } = await reporting(stateDir, { start: Date.now() });
    const events = night();
    emit(...events.splice(0, 9));
    await reader.openServed(stateDir);
    expect(await reader.text("#now")).toMatch(/implement[^]*#1 Task 1[^]*Read file-1\.ts/);
    await page.locator("#filter").fill("#1 ");
    await reader.openStory("#1");
    await page.locator("#story summary", { hasText: "Prompt" }).click();

    emit(...events);
    await close();

    await page.locator("#story").getByText("Landed on main").waitFor();
    await page.locator("#needs").waitFor({ state: "attached" });
    expect(await reader.text("#story")).toContain("Prompt 1\nin two lines");
    expect(await page.locator("tbody tr:visible").count()).toBe(1);
    expect(await page.title()).toContain("Waiting for you");
    expect(reader.problems).toEqual([]);
    reader.server!.close();
    await page.locator(".offline").waitFor();
  });

  test("it leads past idle runs to every earlier one", async ({ page, reader }) => {
    const stateDir = scratch();
    await reported(stateDir, night());
    for (let hour = 1; hour <= 25; hour++) storeRun(stateDir, [started, ended], START + hour * 3_600_000);
    await reported(stateDir, [started], { start: START + 26 * 3_600_000 });
    await reader.openServed(stateDir);
    expect(await reader.text(".notice")).toContain("it was killed");

    await page.locator("#runs summary").click();
    expect(await reader.text("#runs nav")).toMatch(/^.*\nKilled\n.*\n.*\nWaiting for you\n.*\nAll 27 runs$/);
    await page.locator("#runs .all").click();
    await page.locator("#all-runs a").nth(26).click();
    expect(await reader.text("#needs h3")).toBe("#2 Task 2");
  });

  test("500 tasks are all listed, the graph keeps to a readable size, and a story is fetched only when it is opened", async ({
    page,
    reader,
  }) => {
    const stateDir = scratch();
    const numbers = Array.from({ length: 500 }, (_, index) => index + 1);
    const tasks = numbers.map((n) => changed(n, { dependencies: [`issue-${Math.floor(n / 3)}`] }));
    await reported(stateDir, [started, ...tasks, ...step(500, "implement", 1, USAGE), ended]);
    await reader.openServed(stateDir);

    expect(await page.locator("tbody tr").count()).toBe(500);
    expect(await page.locator("#graph .node").count()).toBe(150);
    expect(await reader.text("#graph header")).toContain("350 more tasks not drawn");
    expect(await page.content()).not.toContain("Answer 1");
    await page.locator("#filter").fill("#500");
    await page.locator("tbody tr:visible a.task").click();
    expect(await page.locator("#story article").textContent()).toContain("Answer 1");
  });

  test("a journal of the first release opens whole", async ({ page, reader }) => {
    await reader.openServed(join(import.meta.dirname, "../journal/fixtures/first-release"));

    expect(await reader.text("#outcomes")).toMatch(/Needs you 1[^]*Which rate applies\?[^]*Landed 1[^]*d27e41a/);
    expect(await reader.openStory("US-001")).toMatch(/Transcript, 2 actions[^]*Approved c2ff8ab[^]*Landed on main/);
    expect(await page.locator("#story").textContent()).toMatch(/Add a sum[^]*Added the sum\./);
    expect(reader.problems).toEqual([]);
  });
});
