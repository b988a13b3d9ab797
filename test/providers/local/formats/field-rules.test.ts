/** Where a JSON file keeps its tasks, and what their fields mean. */
import { describe, expect, test } from "vitest";
import { otherFormat } from "../../../../src/providers/local/formats/other-formats.ts";
import { parseTaskFile } from "../../../../src/providers/local/formats/task-file.ts";
import { prd, taskMaster } from "./samples.ts";
import { faultIn, itemsOf, mark, skipped, statuses, waits } from "./support.ts";

const dig = { id: "A-1", title: "Dig", passes: false };
const fill = { id: "A-2", title: "Fill", passes: false };
const withFields = (fields: object, root = {}) => JSON.stringify({ ...root, stories: [dig, { ...fill, ...fields }] });

test.each([
  ["a top-level array", [dig, fill]],
  ["one outer key", { prd: { userStories: [dig, fill] } }],
  ["phases", { phases: [{ tasks: [dig] }, { stories: [fill] }] }],
  ["an array of phases", [{ tasks: [dig] }, { tasks: [fill] }]],
  ["features without tasks", { features: [dig, fill] }],
  ["phases that are listed as tasks", { tasks: [{ name: "Earth", tasks: [dig, fill] }] }],
  ["phases with items", { phases: [{ status: "pending", items: [dig, fill] }] }],
  ["phases with a flag of their own", { phases: [{ tasks: [dig, fill], passes: false }] }],
  ["a key for each phase", { phase1: { tasks: [dig] }, phase2: { tasks: [fill] } }],
  ["the list after a finished one", { completed: [{ title: "Plan", status: "done" }], work: [dig, fill] }],
  ["the list after a deferred one", { deferred: [{ title: "Heat", status: "todo" }], work: [dig, fill] }],
  ["a list of any name", { work: [dig, fill] }],
])("tasks are read and marked in %s", (_name, json) => {
  const text = JSON.stringify(json);
  expect(statuses(text)).toEqual(["A-1 todo", "A-2 todo"]);
  expect(mark(text, "A-1")).toBe(text.replace("false", "true"));
});

test("tasks without ids are numbered, and known by their titles", () => {
  const text = JSON.stringify([
    { description: "Dig", complete: true },
    { description: "Fill", complete: false },
  ]);
  expect(itemsOf(text)[1]).toMatchObject({ id: "2", title: "Fill", identity: "fill", status: "todo" });
  expect(mark(text, "2")).toBe(text.replace("false", "true"));
});

test("a phase passes its dependencies, its hold and its being done to its tasks", () => {
  const phases = [
    { id: "earth", tasks: [dig] },
    { id: "water", dependsOn: ["earth"], tasks: [fill] },
    { id: "fish", status: "deferred", tasks: [{ id: "A-3", title: "Stock" }] },
    { id: "survey", status: "completed", tasks: [{ id: "A-4", title: "Measure" }] },
  ];
  expect(statuses(JSON.stringify({ phases }))).toEqual(["A-1 todo", "A-2 todo", "A-3 parked", "A-4 done"]);
  expect(waits(JSON.stringify({ phases }))["A-2"]).toBe("A-1");
});

test("a phase's name can park its tasks", () => {
  const phases = [{ tasks: [dig] }, { name: "Deferred (do not pick)", tasks: [fill] }];
  expect(statuses(JSON.stringify({ phases }))).toEqual(["A-1 todo", "A-2 parked"]);
});

test("the next release's tasks are parked beside the current one's", () => {
  const phases = [
    { name: "Current release", tasks: [dig] },
    { name: "Next release", tasks: [fill] },
  ];
  expect(statuses(JSON.stringify({ phases }))).toEqual(["A-1 todo", "A-2 parked"]);
});

test("a map of tasks is refused as one", () => {
  expect(faultIn(JSON.stringify({ tasks: { dig, fill } }))).toMatch(/tasks is a map of tasks/);
});

test("a second list of tasks is counted", () => {
  expect(skipped(withFields({}, { bugs: [{ title: "Leak", passes: false }] }))).toEqual([
    "1: under bugs, since Ralph reads one list of a file",
  ]);
});

describe("a field that names other tasks", () => {
  test.each([
    { blockedBy: ["A-1"] },
    { blocked_by: "A-1 (the hole)" },
    { requires: ["Node 20", "A-1"] },
    { after: "A-1" },
    { waitsOn: ["A-1"] },
    { afterTask: "#A-1" },
    { metadata: { dependsOn: ["A-1"] } },
    { notes: "Use rain. Depends on A-1 (the hole) and B-7." },
    { notes: "Waiting on A-1" },
    { notes: "Blocked until A-1 is done" },
    { notes: "Depends\u00a0on\u00a0A-1" },
    { dependencies: [], deps: [{ id: "A-1" }] },
  ])("%j is obeyed", (fields) => expect(waits(withFields(fields))).toEqual({ "A-1": "", "A-2": "A-1" }));

  test("a sentence about other tasks is no dependency", () => {
    expect(waits(withFields({ notes: "Planting depends on A-1. Depends on A-2." }))["A-2"]).toBe("");
  });

  test("is obeyed in reverse, and beside the list", () => {
    expect(waits(withFields({ blocks: ["A-1"] }))).toEqual({ "A-1": "A-2", "A-2": "" });
    expect(waits(withFields({}, { dependencies: { "A-1": ["A-2"] } }))["A-1"]).toBe("A-2");
    expect(itemsOf(withFields({}, { executionOrder: ["A-2", "A-1"] })).map(({ phase }) => phase)).toEqual([1, 0]);
    expect(statuses(withFields({}, { deferredStories: ["A-2"] }))).toEqual(["A-1 todo", "A-2 parked"]);
  });

  test.each([
    { mustFollow: "A-1, A-9" },
    { upstream: [{ id: "A-1" }] },
    { gatedBy: ["A-1", "the permit"] },
    { order: { first: ["A-1"] } },
    { links: [{ type: "blocked_by", id: "A-1" }] },
  ])("%j is not passed over", (fields) => {
    expect(faultIn(withFields(fields))).toContain(`The field ${Object.keys(fields)[0]} names the task A-1`);
  });

  test("is an error that names it, if its meaning is unknown and the task is open", () => {
    expect(faultIn(withFields({ upstream: ["A-1"] }))).toMatch(/The field upstream names the task A-1/);
    expect(faultIn(withFields({ upstream: ["A-1"], passes: true }))).toBeUndefined();
    expect(faultIn(withFields({ related: ["A-1"] }))).toBeUndefined();
  });
});

test.each([
  [{ blocked: true }, "blocked"],
  [{ blockedReason: "No permit" }, "blocked"],
  [{ blockedBy: ["the permit"] }, "blocked"],
  [{ blocked: { reason: "No permit" } }, "blocked"],
  [{ blockedBy: true }, "blocked"],
  [{ blockers: [{ description: "No permit" }] }, "blocked"],
  [{ metadata: { blocked: true } }, "blocked"],
  [{ state: "blocked" }, "blocked"],
  [{ notes: "BLOCKED: no permit" }, "blocked"],
  [{ title: "[Deferred] Fill" }, "parked"],
  [{ title: "ON\u00a0HOLD: Fill" }, "blocked"],
  [{ doNotStart: true }, "parked"],
  [{ title: "Blocked drains", blocker: true, skip: 0, links: [{ type: "related", id: "A-1" }] }, "todo"],
  [{ requires_human: true }, "blocked"],
  [{ needsDesign: true }, "blocked"],
  [{ notBefore: "the permit" }, "blocked"],
  [{ labels: ["ui", "HITL"] }, "blocked"],
  [{ status: "review" }, "blocked"],
  [{ skip: true }, "parked"],
  [{ enabled: false }, "parked"],
  [{ active: false }, "parked"],
  [{ is_active: 0 }, "parked"],
  [{ inactive: true }, "parked"],
  [{ readyForDev: "no" }, "parked"],
  [{ shouldRun: false }, "parked"],
  [{ status: "inactive" }, "parked"],
  [{ active: true, started: false, tested: false }, "todo"],
  [{ notes: "Blocked: no permit" }, "blocked"],
  [{ notes: "Blocked:\n- no permit" }, "blocked"],
  [{ notes: "Waiting on the permit" }, "blocked"],
  [{ notes: "Deferred to spring" }, "parked"],
  [{ description: "On hold: no permit" }, "blocked"],
  [{ notes: "Blocked by A-1" }, "todo"],
  [{ notes: "Blocked until A-1 is done" }, "todo"],
  [{ notes: "Blocked by PRD-0002/T-3.", dependsOn: ["PRD-0002/T-3"] }, "todo"],
  [{ notes: "Waiting on the permit", dependsOn: ["A-1"] }, "blocked"],
  [{ notes: "Blocked: no", title: "Waiting for players screen" }, "todo"],
  [{ priority: "Won't" }, "parked"],
  [{ blocked: false, blockedBy: "none", blocking: true, skip: null }, "todo"],
  [{ passes: "partial" }, "todo"],
  [{ status: "🔄 In Progress" }, "todo"],
  [{ passes: true, blocked: true }, "done"],
])("a task with %j is %s", (fields, status) => {
  expect(statuses(withFields(fields))).toEqual(["A-1 todo", `A-2 ${status}`]);
});

test.each([
  [{ active: false }, "parked"],
  [{ status: "on hold" }, "parked"],
  [{ active: true, status: "draft", draft: true, blocked: 2, needsApproval: true }, "active"],
])("a file with %j at its top is %s", (root, status) => {
  expect(parseTaskFile(withFields({}, root))!.plans[0]!.status).toBe(status);
});

test.each([
  [[{ status: "pending" }], "pending"],
  [[{ status: "in-progress", testStrategy: "" }], "pending"],
  [[{ status: "in-progress" }], "todo"],
])("beside %j, a resumed task gets the status %s, which the file's own tool knows", (others, word) => {
  const file = (status: string) =>
    JSON.stringify({ tasks: [{ status }, ...others].map((task, at) => ({ id: at + 1, title: "Dig", ...task })) });
  expect(mark(file("blocked"), "1", "todo")).toBe(file(word));
});

test("a hold's reason names its field", () => {
  expect(itemsOf(withFields({ onHold: true }))[1]!.cause!.why).toBe("It has onHold: true.");
});

test("a flag that says partial becomes true", () => {
  expect(mark(withFields({ passes: "partial" }), "A-2")).toBe(withFields({ passes: true }));
});

test("a done flag of an unknown name is an error", () => {
  expect(faultIn('{"tasks": [{"id": 1, "title": "Dig", "shipped": true}]}')).toMatch(/The field shipped/);
});

test.each([
  ["P0-Critical", 0],
  ["p2 (medium)", 2],
  ["must-have", 1],
  ["🔴 High", 1],
  ["-1", -1],
])("the priority %j is %d", (priority, rank) => expect(itemsOf(withFields({ priority }))[1]!.priority).toBe(rank));

test("Task Master's tags are plans, and a dependency on a subtask is one on its task", () => {
  expect(parseTaskFile(taskMaster)).toMatchObject({
    format: "task-master",
    plans: [
      { id: "master", onlyByName: false },
      { id: "winter", onlyByName: true },
    ],
  });
  expect(waits(taskMaster)).toMatchObject({ 2: "1", 3: "2" });
  expect(mark(taskMaster, "2")).toBe(taskMaster.replace('"in-progress"', '"done"'));
});

test.each([
  ['{"id":"p-1","title":"Dig","issue_type":"task"}\n{"id":"p-2","title":"Fill","issue_type":"task"}\n', "Beads"],
  ['{"id":"p-1","title":"Dig","status":"open","issue_type":"task"}\n', "Beads"],
  ['[{"id":"p-1","status":"open","issue_type":"task","created_at":"2026-01-01"}]', "Beads"],
  ["---\nid: POND-3\nstatus: To Do\n---\n## Acceptance Criteria\n- [ ] #1 Deep\n## Plan\n- [ ] Dig\n", "Backlog.md"],
  ['{"title":"Dig"}\n{"title":"Fill"}\n', "JSON Lines"],
  ["---\nid: task-3\ntitle: Dig\nstatus: To Do\n---\n## Plan\n- [ ] Deep\n", "Backlog.md"],
  ['```json\n{"tasks": []}\n```\n', "code block"],
  ["tasks:\n  - title: Dig\n", "YAML"],
  ["| Task | Status |\n| --- | --- |\n| Dig | open |\n", "table"],
])("%j is named as a format that Ralph does not read", (text, name) => {
  expect(parseTaskFile(text)).toBeUndefined();
  expect(otherFormat(text)!.name).toContain(name);
});

test.each([
  ["JSON", (depth: number) => `{"tasks": ${"[".repeat(depth)}${"]".repeat(depth)}}`],
  ["a JSON array", (depth: number) => "[".repeat(depth) + "]".repeat(depth)],
  ["YAML", (depth: number) => `---\nid: PRD-1\ntasks: ${"[".repeat(depth)}${"]".repeat(depth)}\n---\n`],
  ["Markdown", (depth: number) => `- [x] Dig\n${"- ".repeat(depth)}a\n- [ ] Fill\n`],
])("%s that is nested too deeply is refused", (_name, nested) => {
  for (const depth of [200, 20_000]) expect(faultIn(nested(depth))).toMatch(/nested too deeply/);
});

test.each([
  ["---\nid", "\u200b---\nid", /^1: .*U\+200B/],
  ["---\nid", "---\u00a0\nid", /^1: .*U\+00A0/],
  ["status: active", "sta\u200btus: active", /^4: .*U\+200B/],
  ["status: active", "status:\u00a0active", /^4: .*U\+00A0/],
  ["    priority: 2", "\u00a0\u00a0\u00a0\u00a0priority: 2", /^18: .*U\+00A0/],
  ["    status: parked", "    status:\u00a0parked", /^30: .*U\+00A0/],
  ["---\n\n# Summary", "---\u2060\n\n# Summary", /^31: .*U\+2060/],
])("an invisible character is named where %j becomes %j", (good, bad, fault) => {
  expect(faultIn(prd.replace(good, bad))).toMatch(fault);
});

test.each(["\u200b- [ ] Fill", "- \u200b[ ] Fill", "\x1b[31m## Deferred\x1b[0m"])(
  "an invisible character that would hide %j is named",
  (line) => expect(faultIn(`- [ ] Dig\n${line}\n`)).toMatch(/^2: .*U\+(200B|001B)/),
);
