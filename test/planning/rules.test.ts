import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { markOf, withoutHold, textOf, withHeader } from "../../src/providers/github/write/issue-header.ts";
import { parseTaskFile } from "../../src/providers/local/formats/task-file.ts";
import { readAnswer } from "../../src/planning/agent/answer.ts";
import { NewPrd } from "../../src/planning/agent/schemas.ts";
import { blankPrd, withChange } from "../../src/providers/local/formats/prd-edit.ts";
import { filingFaults, inFilingOrder } from "../../src/planning/prd/check.ts";
import { prdFrom } from "../../src/planning/prd/from-answer.ts";
import { prd, task } from "./support.ts";

const drafted = (more = {}) => ({ prd: prdFrom(NewPrd.parse(prd({ slug: "widget", ...more }))) });

test.each<[string, object[], string]>([
  ["an unknown dependency", [{ tasks: [task("A", ["Z"])] }], "A depends on Z, which is no task of this PRD."],
  ["a task that waits for itself", [{ tasks: [task("A", ["A"])] }], "These tasks depend on each other in a cycle: A."],
  ["an id twice", [{ tasks: [task("A"), task("A")] }], "Several tasks have the id A."],
  ["an unknown PRD", [{ after: ["nope"] }], '"widget" is to come after "nope", which is no PRD.'],
  ["a slug twice", [{}, {}], 'Another PRD has the slug "widget".'],
  [
    "a cycle of PRDs",
    [{ after: ["b"] }, { slug: "b", after: ["widget"] }],
    "These PRDs wait for each other: widget, b.",
  ],
])("%s is refused", (_name, drafts, fault) => {
  expect(filingFaults(drafts.map(drafted), [])).toEqual([fault]);
});

test("every task is filed after those that it depends on", () => {
  const graphs = fc.array(fc.array(fc.nat(), { maxLength: 3 }), { minLength: 1, maxLength: 12 }).chain((needs) => {
    const tasks = needs.map((picks, index) => task(`T${index}`, index ? picks.map((pick) => `T${pick % index}`) : []));
    return fc.shuffledSubarray(tasks, { minLength: tasks.length });
  });
  const property = fc.property(graphs, (tasks) => {
    const filed = inFilingOrder([drafted({ tasks })])[0]!.prd.tasks;
    const ids = filed.map(({ id }) => id);
    expect(ids).toHaveLength(tasks.length);
    for (const [index, { dependsOn }] of filed.entries())
      expect(ids.slice(0, index)).toEqual(expect.arrayContaining(dependsOn));
  });
  fc.assert(property, { seed: 7 });
});

test("any text is read back from a PRD file as it was written, and adds no task", () => {
  const pieces = [
    "---",
    "...",
    "\n",
    "\n",
    " ",
    "  ",
    "tasks:",
    "- id: X",
    "# History",
    "#",
    ": ",
    '"',
    "'",
    "&a",
    "*a",
    "null",
    "~",
    "yes",
    "010",
    "é",
    "\t",
  ];
  const texts = fc
    .array(fc.constantFrom(...pieces), { minLength: 1 })
    .map((parts) => parts.join(""))
    .filter((text) => text.trim() !== "");
  const property = fc.property(texts, texts, texts, (title, body, description) => {
    const change = drafted({ title, body, tasks: [task("A", [], { title, description })] });
    const [plan] = parseTaskFile(withChange(blankPrd("PRD-0001", "widget", "2026-05-01"), change, String))!.plans;
    const [written] = change.prd.tasks;
    expect(plan).toMatchObject({ title: change.prd.title, body: change.prd.body, status: "active" });
    expect(plan!.items).toMatchObject([{ id: "T-001", title: written!.title, body: `notes:\n${written!.body}` }]);
  });
  fc.assert(property, { seed: 7, numRuns: 100 });
});

describe("an answer", () => {
  const read = (message: string) => readAnswer(message, z.object({ a: z.string(), b: z.string().optional() }), String);

  test.each([
    ["alone", '{"a":"x"}'],
    ["in a fence among words", 'With {braces}:\r\n```json\r\n{\r\n  "a": "x"\r\n}\r\n```\r\nAsk me about {more}.'],
    ["after an earlier attempt", '{"a":"no"}\nOr rather:\n{"a":"x"}'],
    ["with null for what is left out", 'Here: {"a":"x","b":null}'],
  ])("is found %s", (_name, message) => {
    expect(read(message)).toEqual({ a: "x" });
  });

  test("that is cut short or misshapen says where", () => {
    expect(() => read('{"a":{"b":"x"}')).toThrow(/not valid JSON/);
    expect(() => read('{"a":1}')).toThrow(/^a: .*expected string/);
  });
});

test("an issue's header is read as it is stored, also after GitHub's editor has saved it", () => {
  const body =
    "<!-- RALPH-PLAN: 0a1b -->\n<!-- RALPH-UNLINKED -->\n\nPart of #1.\n\nBlocked by #2, acme/lib#3.\n\nText";

  expect(withHeader({ mark: "0a1b", held: true, parent: 1, blockers: ["#2", "acme/lib#3"] }, "Text")).toBe(body);
  for (const saved of [body, body.replaceAll("\n", "\r\n"), withoutHold(body)]) {
    expect([markOf(saved), textOf(saved)]).toEqual(["0a1b", "Text"]);
  }
});
