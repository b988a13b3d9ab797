import { expect, test } from "vitest";
import type { Event } from "../../src/events.ts";
import { stateDirOf } from "../../src/config/folders.ts";
import { runIds } from "../../src/journal/layout.ts";
import { showLog } from "../../src/ui/log.ts";
import { ralph } from "../support/cli.ts";
import { scratch, scratchCheckout } from "../support/scratch.ts";
import {
  changed,
  ended,
  fakeIo,
  logOf,
  night,
  reported,
  reporting,
  START,
  started,
  step,
  storeRun,
  USAGE,
} from "./night.ts";

const DAY = 86_400_000;
const untimed = (text: string) => text.replace(/^\d\d:\d\d:\d\d |\d{4}-\d\d-\d\d \d\d:\d\d.*/gm, "");

function checkout() {
  const { root, env } = scratchCheckout();
  return { stateDir: stateDirOf(root, env), log: (...args: string[]) => ralph(["log", ...args], { root, env }) };
}

test("it lists the runs, and sums up the latest", async () => {
  const { stateDir, log } = checkout();
  expect(await log()).toMatchObject({ code: 0, stdout: expect.stringContaining("No runs yet") });
  await reported(stateDir, [started, changed(1)]);
  await reported(stateDir, night(), { start: START + DAY });
  const [first] = await runIds(stateDir);

  const { stdout } = await log();

  expect(stdout).toMatch(/Killed · 0 of 1 task done[^]*Waiting for you · 1 of 3 tasks done[^]*Needs you \(1\)/);
  expect(stdout).toContain(first);
  expect((await log("--run", first!)).stdout).toMatch(/Run started[^]*Killed[^]*Run the same command again/);
});

test("with --full, a task's story has its prompts, actions, answers, gate output and verdicts, and why each step was taken", async () => {
  const { stateDir, log } = checkout();
  await reported(stateDir, night());

  expect(untimed((await log("1", "--full")).stdout)).toMatchInlineSnapshot(`
    "#1 Task 1
      done · Merged.
      https://github.com/acme/app/issues/1 · https://github.com/acme/app/pull/7
      3 calls · 22s · $0.75 · 36K tokens in, 2.4K out

    Run of 
    › implement · It is time to implement.
      Call 1 started · implement
               │ Prompt 1
               │ in two lines
               │ → Read file-1.ts
      Call 1 answered · claude · 3s · $0.25 · 12K tokens in, 800 out
               │ Answer 1
      Gate passed
               │ 3 tests passed
      Committed aaaaaaa · Do task 1
    › review · It is time to review.
      Call 2 started · review
               │ Prompt 2
               │ in two lines
               │ → Read file-2.ts
      Call 2 answered · claude · 3s · $0.25 · 12K tokens in, 800 out
               │ Answer 2
    ! Changes requested on aaaaaaa
               │ A test is missing.
    › fix · It is time to fix.
      Call 3 started · fix
               │ Prompt 3
               │ in two lines
               │ → Read file-3.ts
      Call 3 answered · claude · 3s · $0.25 · 12K tokens in, 800 out
               │ Answer 3
    › land · Nothing stands in its way.
    ✓ Landed on main as bbbbbbb
    › finish · Merged into main.
    "
  `);
});

test("a story goes on over several runs, and adds up what they cost", async () => {
  const { stateDir, log } = checkout();
  await reported(stateDir, night());
  await reported(stateDir, [started, changed(1), ...step(1, "review", 1, USAGE)], { start: START + DAY });

  const { stdout } = await log("#1");

  expect(stdout.match(/^Run of/gm)).toHaveLength(2);
  expect(stdout).toMatch(/4 calls .* \$1\.00/);
});

test("a long story keeps to about one screen, with its end and the cause of each failure", async () => {
  const stateDir = scratch();
  const output = ["The test command failed.", ...Array(50).fill("ok"), "Error: no okapi", ...Array(50).fill("at x")];
  const failed: Event = { type: "gate-ended", task: "issue-1", tree: "f", passed: false, output: output.join("\n") };
  const rounds = Array.from({ length: 30 }, (_, index) => step(1, "fix", index + 1, USAGE, [failed]));
  await reported(stateDir, [started, changed(1), ...rounds.flat(), ended]);

  const story = await logOf(stateDir, { task: "1" });

  expect(story.split("\n").length).toBeLessThan(50);
  expect(story).toMatch(/earlier entries are left out[^]*Error: no okapi\n.*100 more lines.*\n\nAdd --full/);
});

test.each([
  ["another title", { title: "Print a receipt" }, "needs-person", false],
  ["the same title, after the first was done", {}, "done", false],
  ["another key, as its branch is another", { key: "issue-2" }, "needs-person", false],
  ["a title that differs in one word", { title: "Task 2" }, "needs-person", false],
  ["a longer title, after the first was done", { title: "Task 1, again" }, "done", false],
  ["a longer title, while the first is open", { title: "Do task 1 well" }, "needs-person", true],
  ["the same title, while the first is open", {}, "needs-person", true],
] as const)("a later US-001 with %s", async (_, differences, state, isSameTask) => {
  const stateDir = scratch();
  const local = { name: "prd.json/US-001", url: undefined };
  const work = (number: number, call: number) => step(number, "implement", call, USAGE);
  await reported(stateDir, [started, changed(1, local), ...work(1, 1), changed(1, { ...local, state }), ended]);
  const later = [started, changed(1, { ...local, ...differences }), ...work("key" in differences ? 2 : 1, 2), ended];
  await reported(stateDir, later, { start: START + DAY });
  const [first] = await runIds(stateDir);

  const story = await logOf(stateDir, { task: "US-001", full: true });

  expect([story.includes("Answer 1"), story.includes("Answer 2")]).toEqual([isSameTask, true]);
  expect((await logOf(stateDir, { task: "US-001", run: first })).includes("Later, ")).toBe(isSameTask);
});

test("a transcript stays under its call, although a refused host came between", async () => {
  const stateDir = scratch();
  const refused: Event = { type: "hosts-refused", task: "issue-1", hosts: ["docs.example.com"], by: "the agent" };
  await reported(stateDir, [started, changed(1), ...step(1, "implement", 1).toSpliced(3, 0, refused), ended]);

  expect(await logOf(stateDir, { task: "1", full: true })).toMatch(/Call 1 started[^]*Read file-1[^]*sandbox refused/);
});

test("idle runs do not crowd the list, and --full reaches every run", async () => {
  const stateDir = scratch();
  for (let day = 0; day < 46; day++) storeRun(stateDir, day < 22 ? night() : [started, ended], START + day * DAY);
  const [first] = await runIds(stateDir);

  const listed = await logOf(stateDir);

  expect(listed).toContain("Not shown: 26 earlier or idle runs");
  expect(listed.match(/1 of 3 tasks done/g)).toHaveLength(19);
  expect(await logOf(stateDir, { full: true })).toContain(first);
});

test("a task or run that is unknown or ambiguous is an error that says what to do", async () => {
  const { stateDir, log } = checkout();
  const prd = (id: string) => changed(1, { key: `${id}-T-001`, name: `${id}/T-001` });
  await reported(stateDir, [started, prd("PRD-0001"), prd("PRD-0002")]);

  expect(await log("t-001")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("PRD-0001/T-001, PRD-0002/T-001"),
  });
  expect(await log("prd-0002/t-001")).toMatchObject({ code: 0, stdout: expect.stringContaining("PRD-0002/T-001") });
  expect(await log("9")).toMatchObject({ code: 1, stderr: expect.stringContaining('a task "9"') });
  expect(await log("--run", "..")).toMatchObject({ code: 1, stderr: expect.stringContaining('There is no run ".."') });
});

test.each([
  ["a run", undefined],
  ["a task", "1"],
])("--follow prints all of %s once, as it comes, and ends with it", async (_, task) => {
  const stateDir = scratch();
  const { emit, close } = await reporting(stateDir);
  const events = night();
  emit(...events.splice(0, 8));
  const show = async (follow: boolean) => {
    const { io, printed } = fakeIo(stateDir);
    // The run moves on whenever the reader pauses.
    const clock = { now: Date.now, sleep: async () => emit(...events.splice(0, 2)) };
    await showLog(stateDir, io, {
      task,
      follow,
      full: true,
      run: (await runIds(stateDir))[0],
      clock,
      signal: new AbortController().signal,
    });
    return printed.stdout.slice(printed.stdout.indexOf("Run "));
  };

  const followed = await show(true);

  expect(followed).toContain("Landed on main");
  expect(followed).toBe(await show(false));
  expect(events.length > 0).toBe(task !== undefined);
  await close();
});
