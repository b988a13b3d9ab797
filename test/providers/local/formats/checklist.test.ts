import { expect, test } from "vitest";
import { parseTaskFile } from "../../../../src/providers/local/formats/task-file.ts";
import { checklist } from "./samples.ts";
import { itemsOf, mark, statuses } from "./support.ts";

test("reads the sample", () => {
  expect(parseTaskFile(checklist)).toMatchObject({ format: "checklist", plans: [{ title: "Fix plan" }] });
  expect(parseTaskFile(checklist)!.plans[0]!.body).toContain("Keep the API as it is.");
  expect(itemsOf(checklist)).toMatchObject([
    { title: "Tidy the logs", line: 6, status: "todo", priority: 3 },
    { title: "Mend the build", status: "done", priority: 1 },
    { title: "Handle timeouts", status: "todo", priority: 1, body: "- [ ] Handle timeouts\n  - [ ] Retry once" },
    { title: "Add colour", status: "parked" },
  ]);
});

test.each(["- [ ] a [b]", "* [ ] a", "+   [ ] a", "1. [ ] a", "- [] a", "-\t[ ] a", "- [\u00a0] a", "- [ ] 修复登录"])(
  "ticks %j",
  (line) => {
    expect(mark(line, "1")).toBe(line.replace(/\[\s?\]/, "[x]"));
  },
);

test("no kind of box is passed over", () => {
  const text = "- [~] a\n- [/] b\n- [ x] c\n- [✔️] d\n- [-] e\n\n## Out of scope\n- [ ] f\n";
  expect(statuses(text)).toEqual(["1 todo", "2 todo", "3 done", "4 done", "5 parked", "6 parked"]);
  expect(mark(text, "1")).toBe(text.replace("~", "x"));
});

test("sees only the boxes that a reader sees", () => {
  const text = "```\n- [ ] code\n```\n\n<!--\n- [ ] comment\n-->\n\n> - [ ] quote\n\n- [x](link)\n- [X] real\n";
  expect(itemsOf(text)).toMatchObject([{ title: "real", status: "done" }]);
  expect(parseTaskFile("# Notes\n\n- one\n")).toBeUndefined();
});

const headed = `# Plan

## Task 1: Parse
- [x] Numbers
- [ ] Strings

## **US-002: Print**
Prose alone.

## Future

### Task 3 — Colour
- [ ] Red
`;

test("a heading that names a task is the task", () => {
  expect(statuses(headed)).toEqual(["1 todo", "US-002 todo", "3 parked"]);
  expect(itemsOf(headed).map(({ title }) => title)).toEqual(["Parse", "Print", "Colour"]);
  expect(mark(headed, "1")).toBe(headed.replace("[ ] Strings", "[x] Strings"));
});

test("a task with no box gains one", () => {
  expect(mark(headed, "US-002")).toBe(headed.replace("alone.", "alone.\n\n- [x] Done"));
});

test("a task is known by its words, wherever it moves", () => {
  const identities = (text: string) => itemsOf(text).map(({ identity }) => identity);
  expect(identities("- [ ] New\n- [ ] Café\n")[1]).toBe(identities("- [x] CAFE\u0301\n")[0]);
  expect(new Set(identities("- [ ] Same\n- [ ] Same\n")).size).toBe(2);
});

test.each(["# Future of the shop", "## Future-proofing"])("the heading %j parks nothing", (heading) => {
  expect(statuses(`${heading}\n\n- [ ] Open it\n`)).toEqual(["1 todo"]);
});

test.each([
  "Optional",
  "🌟 Nice-to-haves",
  "Nice\u00a0to have",
  "Future work",
  "Future enhancements",
  "Phase 3 (optional)",
])("the section %j is not worked", (heading) => expect(statuses(`## ${heading}\n- [ ] a\n`)).toEqual(["1 parked"]));
