/** Which boxes are tasks, which of them are held, and what they wait for. */
import { describe, expect, test } from "vitest";
import { parseTaskFile } from "../../../../src/providers/local/formats/task-file.ts";
import { kiro, openSpec, specKit } from "./samples.ts";
import { itemsOf, mark, skipped, statuses, waits } from "./support.ts";

describe("holds", () => {
  test.each([
    ["Deferred (do not pick)", "parked"],
    ["Not in this sprint", "parked"],
    ["Deferred technical debt", "parked"],
    ["Backlog — do not start without approval", "parked"],
    ["Pending approval", "blocked"],
    ["7. Later", "parked"],
    ["Low priority / Someday", "parked"],
    ["Phase 4: Stretch goals", "parked"],
    ["Won’t do", "parked"],
    ["阶段三（可选）", "parked"],
    ["🚫 Blocked", "blocked"],
    ["Waiting on the vendor", "blocked"],
    ["Deferred loading of images", "todo"],
    ["Phase 2: Foundation (blocking prerequisites)", "todo"],
    ["Tests (OPTIONAL - only if tests requested)", "todo"],
    ["Backlog", "todo"],
    ["Post-launch: Growth", "parked"],
    ["Medium priority (post-launch)", "todo"],
  ])("a task under the heading %j is %s", (heading, status) => {
    expect(statuses(`## ${heading}\n\n### Details\n\n- [ ] Dig\n`)).toEqual([`1 ${status}`]);
  });

  test.each([
    ["[ ] Add a fountain (stretch goal)", "parked"],
    ["[ ] **DEFERRED**: Add a fountain", "parked"],
    ["[ ] ~~Add a fountain~~", "parked"],
    ["[skip] Add a fountain", "parked"],
    ["[ ] Add a pump; blocked on the permit", "blocked"],
    ["[ ] [HITL] Sign the permit", "blocked"],
    ["[ ] Add a pump #blocked", "blocked"],
    ["[Q] Add a pump", "blocked"],
    ["[ ] Add a pump ✅ DONE (2026-02-27)", "blocked"],
    ["[ ] Take a depth (optional) and a width", "todo"],
    ["[ ] Warn of popups (when blocked by the browser)", "todo"],
    ["[ ] Skip empty rows", "todo"],
    ["[x] Add a fountain (optional)", "done"],
  ])("%j is %s", (box, status) => {
    expect(statuses(`- [x] Dig\n- ${box}\n`)).toEqual(["1 done", `2 ${status}`]);
  });

  test.each([
    ["- Blocked: no permit", "blocked"],
    ["* **Blocked:** no permit", "blocked"],
    ["Blocked: no permit", "blocked"],
    ["> ⚠️ BLOCKED — no permit", "blocked"],
    ["- Blocked:\n    - no permit", "blocked"],
    ["- Blocked by the permit", "blocked"],
    ["- Blocker: no permit", "blocked"],
    ["- Note: waiting on the permit", "blocked"],
    ["- On hold", "blocked"],
    ["- _Deferred to spring_", "parked"],
    ["- Do not start until May", "parked"],
    ["- Blocked: no", "todo"],
    ["- Blocked by: None (can start now)", "todo"],
    ["- Blocked by Task 1", "todo"],
    ["- Waiting on Task 1", "todo"],
    ["- Blocked until Task 1 is done", "todo"],
    ["- Blocked until the permit comes", "blocked"],
    ["- ~~Blocked: no permit~~", "todo"],
    ["- Blocked drains are reported", "todo"],
    ["- Optional: a filter", "todo"],
    ["- Do not start the pump twice", "todo"],
    ["- [ ] Blocked: the light is red", "todo"],
    ["blocked by leaves or not", "todo"],
    ["```\n  Blocked: 3\n  ```", "todo"],
  ])("a task with the note %j is %s", (note, status) => {
    const text = `- [ ] 1. Dig\n- [ ] 2. Add a pump\n  ${note}\n- [ ] 3. Fill\n`;
    for (const file of [text, text.replaceAll("\n", "\r\n")])
      expect(statuses(file)).toEqual(["1 todo", `2 ${status}`, "3 todo"]);
  });

  test.each([
    ["## Task 1: Dig\n\nBlocked: no permit\n\n- [ ] Deep\n\n## Task 2: Fill\n", "1 blocked,2 todo"],
    ["- [ ] 1. Dig\n  - Blocked: no permit\n  - [ ] 1.1 Mark\n- [ ] 2. Fill\n", "1.1 blocked,2 todo"],
    ["## Earth\n\n**Status:** Deferred\n\n- [ ] Dig\n\n## Water\n\n- [ ] Fill\n", "1 parked,2 todo"],
    ["## Work\n\n**Blocked:**\n- [ ] Dig\n\n**Ready:**\n- [ ] Fill\n", "1 blocked,2 todo"],
  ])("a note holds all that it stands below, and no more: %j", (text, expected) => {
    expect(statuses(text).join()).toBe(expected);
  });

  test.each([
    ["This release", "Next release", "parked"],
    ["Current sprint (May)", "v2: Next sprint", "parked"],
    ["Urgent", "Next release", "todo"],
    ["Current sprint", "Next steps", "todo"],
  ])("after the heading %j, a task under %j is %s", (first, second, status) => {
    expect(statuses(`## ${first}\n- [ ] Dig\n\n## ${second}\n- [ ] Fill\n`)).toEqual(["1 todo", `2 ${status}`]);
  });

  test("a label above a list holds it as a heading does, and the reason names it", () => {
    expect(itemsOf("**Now:**\n- [ ] Dig\n\n**Not now:**\n- [ ] Heat\n")).toMatchObject([
      { status: "todo" },
      { status: "parked", cause: { why: 'It is under "Not now".' } },
    ]);
  });

  test.each(["- Deferred\n  ", "<details><summary>Later</summary>\n\n", "Do not start these yet.\n\n"])(
    "%j parks the list below it",
    (label) => expect(statuses(`- [ ] Dig\n\n${label}- [ ] Heat\n`)).toEqual(["1 todo", "2 parked"]),
  );

  test("front matter can put the whole file on hold", () => {
    const statusOf = (field: string) => parseTaskFile(`---\n${field}\n---\n- [ ] Dig\n`)!.plans[0]!.status;
    expect(["status: on-hold", "active: false"].map(statusOf)).toEqual(["parked", "parked"]);
    expect(["status: draft", "draft: true"].map(statusOf)).toEqual(["active", "active"]);
  });
});

describe("boxes that are not work", () => {
  test.each(["## Success Criteria", "## 9. Definition of Done", "**Acceptance criteria:**", "## 验收标准"])(
    "those under %j are counted, and stay in the agent's background",
    (heading) => {
      const text = `## Work\n\n- [ ] Dig\n\n${heading}\n\n- [ ] It holds water\n`;
      expect(statuses(text)).toEqual(["1 todo"]);
      expect(skipped(text)).toEqual([expect.stringMatching(/^7: for checking the work/)]);
      expect(parseTaskFile(text)!.plans[0]!.body).toContain("It holds water");
    },
  );

  test("Verification is a check beside tasks with ids, and work in a plain list", () => {
    const verification = "\n## Verification\n\n- [ ] Run it all\n";
    expect(statuses(`## Task 1: Dig\n${verification}`)).toEqual(["1 todo"]);
    expect(statuses(`- [ ] Dig\n${verification}`)).toEqual(["1 todo", "2 todo"]);
  });

  test.each(["Acceptance Tests", "How to verify", "Goals"])(
    "those under %j check a plan of headed tasks",
    (heading) => {
      expect(statuses(`## Task 1: Dig\n\n## ${heading}\n\n- [ ] It holds water\n`)).toEqual(["1 todo"]);
    },
  );

  test("a phase whose only boxes are criteria is the task", () => {
    const text = "## Phase 1: Dig\n\n### Success criteria\n\n- [ ] Deep\n- [ ] Round\n";
    expect(itemsOf(text)).toMatchObject([{ id: "1", title: "Dig" }]);
    expect(mark(text, "1")).toBe(text.replaceAll("[ ]", "[x]"));
  });

  test("numbered headings with only criteria are tasks, unless they specify work that has its own boxes", () => {
    const spec = ["T001: Dig", "T002: Fill"].map((name) => `## ${name}\n**Acceptance:**\n- [ ] It is\n\n`).join("");
    expect(statuses(spec)).toEqual(["T001 todo", "T002 todo"]);
    expect(statuses(`${spec}## Work\n- [ ] a\n- [ ] b\n`)).toEqual(["1 todo", "2 todo"]);
  });

  test.each(["Phases (with exit criteria)", "Tasks & acceptance criteria", "Phase 6: Acceptance"])(
    "boxes under %j are work",
    (heading) => expect(statuses(`## ${heading}\n- [ ] a\n- [ ] No tests\n`)).toEqual(["1 todo", "2 todo"]),
  );

  test("placeholders, boxes in tables and items without a box are counted", () => {
    const text = "- [x] Dig\n- [ ] None\n\n| a | b |\n| - | - |\n| [ ] | Fill |\n\n## Next\n\n- Heat\n";
    expect(statuses(text)).toEqual(["1 done"]);
    expect(skipped(text)).toEqual([
      "2: with no work in the text",
      '10: without a box, under "Next"',
      "6: outside any list",
    ]);
  });
});

describe("headings as tasks", () => {
  test.each([
    ["### 3. [ ] Fill", "### 3. [x] Fill"],
    ["### [ ] Task 3: Fill", "### [x] Task 3: Fill"],
    ["### Task 3: Fill\n\n**Status:** In progress", "### Task 3: Fill\n\n**Status:** Done"],
  ])("%j is marked as %j", (before, after) => {
    const file = (task: string) => `- [x] Dig\n\n${task}\n`;
    expect(mark(file(before), "3")).toBe(file(after));
    expect(statuses(file(after))).toEqual(["box-1 done", "3 done"]);
  });

  test.each([
    ["Task 1: Dig ✅", "done"],
    ["Task 1: Dig (completed)", "done"],
    ["Task 1: Dig\nStatus: Blocked", "blocked"],
    ["Task 1: Dig (deferred)", "parked"],
    ["✅ Task 1: Dig", "blocked"],
    ["Task 1: Dig\nStatus: 80% complete", "todo"],
    ["Task 1: Dig\n```yaml\nStatus: done\n```", "todo"],
    ["Task 1: Mark an order as done", "todo"],
    ["Task 1: Show ✅ beside paid orders", "todo"],
  ])("%j is %s", (heading, status) => expect(statuses(`## ${heading}\n- [ ] Deep\n`)).toEqual([`1 ${status}`]));

  test("a file's title is a task if it is a ticket, and not if it is a project's name", () => {
    expect(statuses("# POND-11: Dig\n- [ ] a\n- [ ] b\n")).toEqual(["POND-11 todo"]);
    expect(statuses("# Apollo-11: Roadmap\n- [ ] a\n- [ ] b\n")).toEqual(["1 todo", "2 todo"]);
  });

  test("a numbered requirement, or a box in a heading's code, is no task", () => {
    expect(statuses("## FR-1: Depth\n\n## Write `- [ ] ID`\n\n- [ ] Dig\n")).toEqual(["1 todo"]);
  });
});

describe("ids", () => {
  test.each([
    ["- [ ] 1. a\n- [ ] 3. b", "1 3"],
    ["1. [ ] a\n3. [ ] b", "1 3"],
    ["- [ ] a\n- [ ] 3. b\n- [ ] c", "box-1 3 box-3"],
    ["- [ ] (1) a\n- [ ] (3) b", "1 3"],
    ["- [ ] 1 - a\n- [ ] 3 - b\n- [ ] c", "1 3 box-3"],
    ["- [ ] task 1: a\n- [ ] task 3: b", "1 3"],
    ["- [ ] 5 retries\n- [ ] 2 themes", "1 2"],
    ["1. [ ] a\n1. [ ] b", "1 2"],
    ["- [ ] **#7** a\n- [ ] **Task 9: b**\n- [ ] c", "7 9 box-3"],
    ["- [ ] US-4: a\n- [ ] US-2 — b", "US-4 US-2"],
    ["- [ ] 1. a\n- [ ] 2. b\n- [ ] 1. c", "1-1 2 1-2"],
    ["- [ ] S3 uploads\n- [ ] 404 page\n- [ ] P1 first\n- [ ] P2 second", "1 2 3 4"],
  ])("%j has the ids %s", (text, ids) => {
    expect(itemsOf(text).map(({ id }) => id)).toEqual(ids.split(" "));
  });

  test("a numbered box keeps the identity and the full title that its key and its holds were stored with", () => {
    expect(itemsOf("- [ ] 3. Fill it\n")).toMatchObject([
      { title: "Fill it", fullTitle: "3. Fill it", identity: "3. fill it" },
    ]);
  });
});

describe("dependencies", () => {
  const plan = (words: string) =>
    `## Phase 1: Earth\n- [ ] 1. Dig\n- [ ] 2. Line\n\n## Phase 2: Water\n- [ ] 3. Fill ${words}\n- [ ] 4. Pump\n`;

  test.each([
    ["(depends on Task 4)", "4"],
    ["\n  - **Blocked by:** #1, #2", "1 2"],
    ["\n  - _Dependencies: 1-2_", "1 2"],
    ["\n  Dependencies:\n  - Task 1\n  - Task 4", "1 4"],
    ["(depends on 4)", "4"],
    ["\n  - Waiting on Task 4", "4"],
    ["\n  - Blocked until Task 4 is done", "4"],
    ["(waits for 1 and 4)", "1 4"],
    ["\n  - depends_on: 4", "4"],
    ["and wait for 2 days", ""],
    ["— needs #2", "2"],
    ["after Phase 1", "1 2"],
    ["\n  - Depends on: Pump", "4"],
    ["\n  - Depends on: None", ""],
    ["\n  - _Requirements: 1, 2_", ""],
    ["after 2 days, which does not depend on task 1", ""],
    ["\n  - Dependencies: express, zod", ""],
  ])("%j waits for %j", (words, ids) => {
    expect(waits(plan(words))["3"]).toBe(ids);
    expect(statuses(plan(words))).toContain("3 todo");
  });

  test("no-break spaces hide no dependency and no status", () => {
    const pasted = (words: string) => words.replaceAll(" ", "\u00a0");
    expect(waits(plan(pasted("(depends on Task 4)")))["3"]).toBe("4");
    expect(waits(plan("").replace("Water\n", pasted("Water\nDepends on: Phase 1\n")))["3"]).toBe("1 2");
    expect(statuses(plan(`\n  ${pasted("Status: In review")}`))).toContain("3 blocked");
  });

  test("a task that blocks another is waited for", () => {
    expect(waits(plan("\n  - Blocks: 1"))).toMatchObject({ 1: "3", 3: "" });
  });

  test("a phase's own line holds for all its tasks", () => {
    const text = plan("").replace("Water\n", "Water\n**Depends on:** Phase 1\n");
    expect(waits(text)).toEqual({ 1: "", 2: "", 3: "1 2", 4: "1 2" });
  });

  test("a sentence elsewhere in the file counts too", () => {
    expect(waits(`${plan("")}\n## Order\n\n- Task 2 depends on Task 4\n`)).toMatchObject({ 2: "4", 4: "" });
  });

  test.each(["(depends on task 9)", "\n  - Depends on: the permit"])("%j is held for a person, by name", (words) => {
    expect(itemsOf(plan(words))[2]).toMatchObject({
      status: "blocked",
      cause: { why: expect.stringMatching(/"(9|the permit)"/) },
    });
  });
});

describe("spec-kit", () => {
  test("has its own ids, and no tags in its titles", () => {
    expect(parseTaskFile(specKit)!.format).toBe("spec-kit");
    expect(itemsOf(specKit)[3]).toMatchObject({ id: "T004", title: "Write the model", partOf: "Phase 2: Story 1" });
    expect(skipped(specKit)).toEqual(["17: without a task id, outside the phases"]);
  });

  test("runs in order, except for neighbours in one phase that are marked [P]", () => {
    expect(waits(specKit)).toEqual({ T001: "", T002: "", T003: "", T004: "T002 T003", T005: "T004" });
  });

  test("waits for an open task even behind finished ones", () => {
    expect(waits(mark(specKit, "T004")!)).toMatchObject({ T005: "T002 T003" });
  });
});

describe("Kiro", () => {
  test("[-] is begun, a star is optional, and a group is no task unless all its parts are optional", () => {
    expect(parseTaskFile(kiro)!.format).toBe("kiro");
    expect(statuses(kiro)).toEqual(["1.1 done", "1.2 todo", "1.3 parked", "2 todo", "2.1 parked", "3.1 todo"]);
    expect(itemsOf(kiro)[1]!.partOf).toBe("- 1. Dig the pond\n  - Use the small spade");
  });

  test("a plan with none of Kiro's other signs is known by its folder", () => {
    const { plans } = parseTaskFile("# Tasks\n- [x] 1. Dig\n- [-] 2. Fill\n", ".kiro/specs/pond/tasks.md")!;
    expect(plans[0]!.items.map(({ status }) => status)).toEqual(["done", "todo"]);
  });

  test("the last required part ticks its group", () => {
    expect(mark(kiro, "1.2")).toBe(kiro.replace("[-] 1.2", "[x] 1.2").replace("[ ] 1. Dig", "[x] 1. Dig"));
    expect(mark(kiro, "2")).toBe(kiro.replace("[ ] 2. Fill", "[x] 2. Fill"));
  });

  test("a group's line that is written twice is still no task", () => {
    expect(statuses(kiro.replace("- [ ] 3. Plant it\n", "- [-] 3. Plant it\n$&"))).toEqual(statuses(kiro));
  });

  test("waves order the tasks, and a task in no wave waits for those above it", () => {
    const graph = '\n```json\n{ "waves": [{ "tasks": ["3.1"] }, { "tasks": ["1.2", "1.3"] }] }\n```\n';
    expect(waits(kiro + graph)).toMatchObject({ "3.1": "", "1.2": "3.1", 2: "1.2" });
  });
});

test("OpenSpec's numbered boxes are tasks, also under Verification, and [-] is cancelled there", () => {
  expect(parseTaskFile(openSpec)!.format).toBe("openspec");
  expect(statuses(openSpec)).toEqual(["1.1 done", "1.2 todo", "1.3 parked", "2.1 todo"]);
});
