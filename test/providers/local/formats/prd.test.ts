import { describe, expect, test } from "vitest";
import { appendHistory, splitHistory } from "../../../../src/providers/local/formats/history.ts";
import { parseTaskFile } from "../../../../src/providers/local/formats/task-file.ts";
import { prd } from "./samples.ts";
import { faultIn, itemsOf, mark, statuses } from "./support.ts";

const withTasks = (tasks: string) => `---\nid: PRD-1\ntasks:\n${tasks}\n---\n`;

test("reads the sample", () => {
  const { format, plans } = parseTaskFile(prd)!;
  expect(format).toBe("prd");
  expect(plans).toMatchObject([
    {
      id: "PRD-0007",
      title: "Search: by name",
      status: "active",
      tags: ["search"],
      dependsOn: [{ id: "PRD-0002", line: 6 }],
      items: [
        { id: "T-001", line: 16, title: "Build the index", status: "done", priority: 2 },
        { id: "T-002", status: "todo", priority: 1, dependsOn: [{ id: "T-001", line: 24 }] },
        { id: "T-003", status: "parked", priority: Number.MAX_SAFE_INTEGER },
      ],
    },
  ]);
  expect(plans[0]!.items[1]!.body).toBe("notes:\nDebounce it.\nstatus: todo");
  expect(plans[0]!.body).toMatch(/by name\.[^]*in memory[^]*A name is found/);
  expect(plans[0]!.body).not.toContain("Built it.");
});

test("a PRD without a status is a draft", () => {
  expect(parseTaskFile(withTasks(""))!.plans[0]).toMatchObject({ status: "draft", items: [] });
});

test("ids stay as they are written", () => {
  const text = withTasks("- {id: 010, title: a}\n- {id: 1.10, title: b}\n- {id: 任务一, title: c}");
  expect(statuses(text)).toEqual(["010 todo", "1.10 todo", "任务一 todo"]);
});

test("a blog's front matter makes no PRD", () => {
  expect(parseTaskFile("---\ntitle: Hello\n---\nText\n")).toBeUndefined();
  expect(parseTaskFile("---\ntitle: Hello\n---\n- [ ] Write\n")!.format).toBe("checklist");
});

test.each([
  ["a plain word", "  status: todo # soon", "  status: done # soon"],
  ["quotes", "  status: 'in-progress'", "  status: 'done'"],
  ["capitals", "  Status:   TODO", "  Status:   DONE"],
  ["a capital", '  status: "In Progress"', '  status: "Done"'],
  ["no value", "  status:", "  status: done"],
  ["no value, and a comment", "  status: # later", "  status: done # later"],
  ["null", "  status: ~", "  status: done"],
  ["a value on the next line", "  status:\n    todo", "  status:\n    done"],
  ["no status", "  notes: |\n    Text", "  status: done\n  notes: |\n    Text"],
])("marks a task with %s", (_name, before, after) => {
  const task = (rest: string) => withTasks(`- id: A\n  title: a\n${rest}\n- id: B\n  title: b`);
  expect(mark(task(before), "A")).toBe(task(after));
});

test("marks a task in flow style", () => {
  expect(mark(withTasks("- { id: A, title: a }"), "A", "blocked")).toBe(
    withTasks("- { id: A, title: a, status: blocked }"),
  );
});

test("takes the word that the file uses for done", () => {
  const text = withTasks("- {id: A, title: a, status: completed}\n- {id: B, title: b, status: pending}");
  expect(mark(text, "B")).toBe(text.replace("pending", "completed"));
});

test.each([
  ["a colon in plain text", "Build the index", "Build: the index", /^17: The front matter is not valid YAML/],
  ["a tab", "    priority: 2", "\tpriority: 2", /^1[78]: The front matter is not valid YAML/],
  ["no end", "---\n\n# Summary", "\n# Summary", /^1: .* never ends/],
  ["an unknown status", "status: parked", "status: maybe", /^30: "maybe" is not a known value for status/],
  ["an unknown PRD status", "status: active", "status: activ", /^4: "activ" is not a known value/],
  ["an unknown priority", "priority: 1", "priority: soon", /^22: "soon" is not a priority/],
  ["a field given twice", "priority: 1", "Status: done", /^23: status is given twice/],
  ["a task without an id", "id: T-003", "key: T-003", /^28: This task has no id/],
  ["a task without a title", "    title: Rank results\n", "", /^28: Task T-003 has no title/],
  ["a task that is text", "tasks:\n", "tasks:\n  - Do it\n", /^16: This task has no fields/],
  ["an alias", "status: parked", "status: *later", /^30: .*alias/],
])("names the line of %s", (_name, good, bad, fault) => {
  expect(faultIn(prd.replace(good, bad))).toMatch(fault);
  expect(faultIn(`\uFEFF${prd.replace(good, bad).replaceAll("\n", "\r\n")}`)).toMatch(fault);
});

describe("History", () => {
  const at = Date.UTC(2026, 2, 1, 9, 30);
  const append = (text: string, said = "It works.") =>
    parseTaskFile(text)!.edited(appendHistory(text, [{ at, subject: "T-002", outcome: "Completed", text: said }]));
  const entry = "## 2026-03-01 — T-002 Completed (09:30:00 UTC)\n\n> It works.\n";

  test("gains an entry at its end, once", () => {
    expect(append(prd)).toBe(`${prd}\n${entry}`);
    expect(append(append(prd))).toBe(append(prd));
  });

  test("is added where there is none", () => {
    expect(append(withTasks(""))).toBe(`${withTasks("")}\n# History\n\n${entry}`);
  });

  test("need not be the last section, nor a top one", () => {
    const text = `${withTasks("")}## HISTORY\n\n## Notes\n`;
    expect(append(text)).toBe(`${withTasks("")}## HISTORY\n\n#${entry}\n## Notes\n`);
  });

  test("keeps an agent's words as text", () => {
    const said = "# History\n```\n---\n<!-- open\r## 2026-03-02 — T-001 Completed\n- [ ] box";
    const text = append(append(prd, said));
    expect(splitHistory(text).entriesOf("T-001")).toHaveLength(1);
    expect(splitHistory(text).entriesOf("t-002")).toEqual([expect.stringContaining("> <!-- open"), entry.trim()]);
    expect(itemsOf(text)).toHaveLength(3);
  });

  test("tells a task's entries from those of ids that look alike", () => {
    expect(splitHistory(prd).entriesOf("T-00")).toEqual([]);
    expect(splitHistory(prd).entriesOf("10")).toEqual([]);
  });
});

test("a task's status decides, whatever its `completed` says", () => {
  expect(statuses("---\nid: PRD-1\ntasks: [{ id: a, title: A, status: done, completed: 2026-02-10 }]\n---")).toEqual([
    "a done",
  ]);
});
