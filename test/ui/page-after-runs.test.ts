/** The page, the summary and `ralph log` on the journals of real runs. The built command also serves the page. */
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, onTestFinished } from "vitest";
import { sandboxStarts } from "../support/bubblewrap.ts";
import { blocked, implement, writes } from "../support/world/agent.ts";
import type { User } from "../support/world/user.ts";
import { World } from "../support/world/world.ts";
import { chromiumPath } from "./browser.ts";
import { logOf } from "./night.ts";
import { DESKTOP, PHONE, test } from "./reader.ts";
import { COMMANDS, QUESTION, realNights } from "./real-nights.ts";

async function servePage(user: User) {
  const ui = user.ralph("ui");
  await ui.until(() => ui.stdout.endsWith("\n"));
  return ui.stdout.trim();
}

describe.skipIf(!chromiumPath)("after three runs on GitHub", () => {
  let world: World;
  let real: Awaited<ReturnType<typeof realNights>>;
  let [night, idle] = ["", ""];
  beforeAll(async () => {
    world = await World.start();
    real = await realNights(world);
    const url = await servePage(real.user);
    [night, idle] = [`${url}?run=${real.ids[0]}`, `${url}?run=${real.ids[1]}`];
  }, 600_000);
  afterAll(() => world.close());

  test("the first screen names each outcome with its reason, and the figures agree with git", async ({
    page,
    reader,
  }) => {
    await page.goto(night);

    expect(await reader.bottomOf("#outcomes")).toBeLessThan(DESKTOP.height);
    expect(await reader.text("#for-you")).toMatch(
      /#3 Charge tax\s+question\s+Which rate applies[^]*#5 Give a discount/,
    );
    expect(await reader.text("#to-read")).toMatch(/#4 .*\s+landed again\s+These checks passed[^]*#1 [^]*with a comma/);
    const landed = (await reader.text("#landed")).match(/\b[\da-f]{7}\b/g);
    expect(landed).toHaveLength(3);
    expect(real.commits.map((commit) => commit.slice(0, 7))).toEqual(expect.arrayContaining(landed!));
    expect(await reader.text(".run-summary dl")).toContain(`Merges\n${real.commits.length}\nwith 1 revert`);
    expect(real.night.stdout).toContain(`${real.commits.length} merges into main, with 1 revert`);
    expect(real.night.stdout).toMatch(/Reverted \(1\)\n +#4 Show the cart · landed again .*\n.*failed since: e2e/);
  });

  test("the question stays whole in a later run, and each task says what to do", async ({ page, reader }) => {
    for (const url of [night, idle]) {
      await page.goto(url);
      expect(await reader.text("#need-issue-3 blockquote")).toBe(QUESTION);
      expect(await reader.text("#need-issue-3")).toMatch(/ralph resume 3 "ANSWER"[^]*ralph\/issue-3/);
      expect(await reader.text("#need-issue-5 .next")).toMatch(/approve pull request #\d+/);
    }
    for (const { stdout } of [real.night, real.idle]) expect(stdout.replace(/^ +│ ?/gm, "")).toContain(QUESTION);
  });

  test.for([
    ["1", "a hook and CI", /\+150[^]*No TODO may stay[^]*expected 150 cents[^]*Gate: .* passed[^]*Copilot approved/],
    ["2", "Copilot", /Copilot asked for changes[^]*Print the total[^]*Copilot approved[^]*Landed on main/],
    ["4", "a leak and a revert", /content of \.env[^]*Landed[^]*Reverted on main[^]*the cart is blank[^]*Landed/],
    ["5", "a maintainer", /work (is )?on ralph\/issue-5[^]*src\/cap.txt \(\+1 -0\)[^]*Cap it at half/],
  ] as const)("the story of #%s shows %s unasked, also on one screen", async ([task, , turns], { page, reader }) => {
    await page.goto(night);

    expect(await reader.openStory(`#${task}`)).toMatch(turns);
    expect(await page.locator("#story").textContent()).not.toContain("okapi");
    const printed = await logOf(real.stateDir, { task });
    expect(printed).toMatch(turns);
    expect(printed.split("\n").length).toBeLessThan(50);
    expect(reader.problems).toEqual([]);
  });

  test.skipIf(!sandboxStarts)("a refused host is named, with how to allow it", async ({ page, reader }) => {
    const host = `localhost:${new URL(world.github.url).port}`;
    await page.goto(night);

    const told = [await reader.text("#notes"), await reader.readStory("#3"), real.night.stdout];
    for (const text of [...told, await logOf(real.stateDir, { task: "3" })]) {
      expect(text).toContain(`sandbox_allow.hosts = ["${host}"]`);
    }
  });

  test("an earlier run's story says how the task ended later", async ({ page, reader }) => {
    const later = /Later, the run of .* landed it as [\da-f]{7}/;
    await page.goto(night);

    expect(await reader.openStory("#3")).toMatch(later);
    expect(await logOf(real.stateDir, { task: "3", run: real.ids[0] })).toMatch(later);
    await page.locator("#story").getByText("See that run").click();
    expect(await reader.text("#landed")).toContain("#3 Charge tax");
  });

  test("a task that merged as Ctrl-C came has landed, and a saved page has the real CLI's transcript", async ({
    page,
    reader,
  }) => {
    await real.user.ralph("ui", "--out", "../after.html").exits(0);
    await page.goto(pathToFileURL(join(real.user.home, "after.html")).href);

    expect(real.stopped.stdout).toMatch(/Done \(1\)[^]*Interrupted · 1 of 2 tasks done[^]*1 merge into main/);
    expect(await reader.text("#landed")).toContain("#3 Charge tax");
    await reader.openStory("#3");
    await page.locator("#story summary", { hasText: "Transcript" }).last().click();
    for (const command of COMMANDS) expect(await reader.text("#story")).toContain(command.trim());
  });

  test("a saved page marks each cut, and one saved during a run says when", async ({ page, reader }) => {
    const transcript = page.locator("#story details", { hasText: "Transcript" }).last();
    await reader.openSaved(real.stateDir);
    await reader.openStory("#3");
    const [total, whole] = [await transcript.innerText(), await transcript.locator(".tool").count()];

    await reader.openSaved(real.stateDir, 1);

    expect(await reader.openStory("#3")).toContain("Prompt, shortened for this saved page");
    const cut = whole - (await transcript.locator(".tool").count());
    expect(await transcript.innerText()).toBe(`${total}, ${cut} of them left out of this saved page`);
    expect(await transcript.textContent()).toMatch(new RegExp(`Check 1 .*\\[… ${cut} actions left out …\\].*Check 16`));
    await page.goto(pathToFileURL(join(real.user.home, "during.html")).href);
    expect(await reader.text("main > .notice")).toMatch(/^Saved on \d{4}-.*, while the run was going/);
  });

  test("a story opens at its top, and leaves no step for Back", async ({ page, reader }) => {
    await page.goto(idle);
    await page.locator("main > .notice a").click();

    await reader.openStory("#1");
    await page.locator("#story li").last().scrollIntoViewIfNeeded();
    await reader.closeStory();
    await reader.openStory("#4");
    expect(await page.evaluate('document.querySelector("#drawer").scrollTop')).toBe(0);
    await reader.closeStory();

    await page.goBack();
    expect(page.url()).toBe(idle);
  });

  test("the menu leaves out the idle run, and Esc closes it", async ({ page, reader }) => {
    await page.goto(night);

    await page.locator("#runs summary").click();
    expect(await page.locator("#runs .badge").allInnerTexts()).toEqual(["Interrupted", "Waiting for you"]);
    await reader.press("Escape");
    expect(await page.locator("#runs nav").isVisible()).toBe(false);
  });

  test("landed dependencies stay in the graph, and no bars of the timeline overlap", async ({ page }) => {
    await page.goto(idle);
    expect(await page.locator("#graph .node.done").innerText()).toContain("#1");
    await page.goto(night);
    expect(await page.locator("#graph .node.done").count()).toBe(2);

    const lanes = await page.locator(".lane").all();
    expect(lanes.length).toBeGreaterThan(1);
    for (const lane of lanes) {
      const bars = await lane
        .locator("rect")
        .evaluateAll((all) => all.map((bar) => bar.getBoundingClientRect().toJSON()));
      expect(bars.filter(({ right }, index) => right - bars[index + 1]?.left > 0.1)).toEqual([]);
    }
  });

  test("a right-to-left title keeps its own order, on the page and in the terminal", async ({ page, reader }) => {
    await page.goto(night);
    expect(await page.locator("#task-issue-2 a.task bdi:dir(rtl)").count()).toBe(1);

    const printed = real.night.output + (await logOf(real.stateDir, { task: "2" }));
    const lines = printed.split("\n").filter((line) => line.includes("Shop"));
    expect(lines.length).toBeGreaterThan(4);
    for (const line of lines) {
      const words = ["#2", "!", "Shop", "הדפסת", "fix round"].filter((word) => line.includes(word));
      expect(await reader.fromLeftToRight(line, words), line).toEqual(words);
    }
  });

  test("a phone needs no scrolling to find a task, and the filter ignores figures", async ({ page, reader }) => {
    await page.setViewportSize(PHONE);
    await page.goto(night);

    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(PHONE.width);
    expect(await reader.bottomOf("#filter")).toBeLessThan(120);
    // Other tasks than #3 took three calls.
    await page.locator("#filter").fill("3");
    expect(await reader.listedTasks()).toEqual(["#3 Charge tax"]);
    expect(await reader.bottomOf("#task-issue-3")).toBeLessThan(300);
    await page.locator("#filter").fill("okapi");
    expect(await reader.text("#matches")).toBe("No task matches “okapi”.");
  });
});

describe.skipIf(!chromiumPath)("with a prd.json", () => {
  const prd = (...titles: string[]) => {
    const userStories = titles.map((title, index) => ({ id: `US-00${index + 1}`, title, passes: false }));
    return { "prd.json": JSON.stringify({ userStories }) };
  };

  test("the focus stays on a task that lands, a story follows its own task, and a cleaned run says so", async ({
    page,
    reader,
  }) => {
    const world = await World.start();
    onTestFinished(() => world.close());
    const user = world.local({ files: prd("Charge tax", "Print a receipt") });
    const url = await servePage(user);
    world.agent.on(
      "implement",
      blocked("Which rate applies?"),
      async (call) => {
        await page.goto(url);
        await page.locator("tbody a.task", { hasText: "US-002" }).focus();
        return implement(call);
      },
      blocked("Is tea a food?"),
      writes({ "src/cart.txt": "Cart\n" }),
    );
    const story = async () => {
      await page.goto(url);
      return [await reader.readStory("US-001"), (await user.ralph("log", "US-001").exits(0)).stdout];
    };

    await user.ralph("run", "--local", "prd.json").exits(3);
    await page.locator("#landed").waitFor();
    expect(await reader.text("tbody :focus")).toContain("US-002 Print a receipt");

    user.commit(prd("Charge 7% tax"));
    await user.ralph("run", "--local", "prd.json").exits(3);
    for (const reworded of await story()) expect(reworded).toMatch(/Which rate applies\?/);

    user.commit(prd("Show the cart"));
    await user.ralph("run", "--local", "prd.json").exits(0);
    for (const another of await story()) {
      expect(another).toMatch(/Show the cart[^]*an unfinished task with another title[^]*Landed on main/);
      expect(another).not.toMatch(/Which rate|Is tea/);
    }
    await reader.openStory("US-001");
    await page.locator("#story").getByText("See that run").click();
    expect(await reader.text("#needs")).toContain("Is tea a food?");

    await user.ralph("clean", "--yes", "--keep-days", "0").exits(0);
    await page.getByText("This run's log is gone").waitFor();
    await page.reload();
    await page.getByText("See the latest run").click();
    expect(await reader.text("h1")).toBe("No runs yet");
  });
});
