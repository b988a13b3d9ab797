import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { parseTaskFile } from "../../../../src/providers/local/formats/task-file.ts";
import * as samples from "./samples.ts";
import { faultIn, itemsOf, mark } from "./support.ts";

const runs = { seed: 6, numRuns: 60 };
const meaning = (text: string) => JSON.stringify(parseTaskFile(text)!.plans).normalize();

const savings: Record<string, (text: string) => string> = {
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  CR: (text) => text.replaceAll("\n", "\r"),
  "a BOM": (text) => `\uFEFF${text}`,
  "no final newline": (text) => text.trimEnd(),
  "blank lines at the end": (text) => `${text}\n\n`,
};

describe.each(Object.entries(samples))("the sample of %s", (_name, sample) => {
  const { id } = itemsOf(sample).find(({ status }) => status === "todo")!;

  test.each(Object.entries(savings))("with %s is read alike, and keeps its form", (_saving, save) => {
    expect(meaning(save(sample))).toBe(meaning(sample));
    expect(mark(save(sample), id)).toBe(save(mark(sample, id)!));
  });

  test("is read or refused with a line, however it is damaged", () => {
    const scrap = fc.string({ unit: fc.constantFrom(...'\n\t :-#"[]{},&*|x'.split("")), maxLength: 4 });
    const property = fc.property(fc.nat(sample.length), fc.nat(30), scrap, (at, length, scrap) => {
      const text = sample.slice(0, at) + scrap + sample.slice(at + length);
      expect(parseInt(faultIn(text) ?? "1")).toBeLessThanOrEqual(text.split("\n").length);
    });
    fc.assert(property, runs);
  });
});

const words = fc.array(fc.constantFrom("todo", "false", "status:", "#", "'", '"', "[ ]", "é", "任务", "שלום", "😀"));
const tasks = fc.array(fc.record({ title: words.map((all) => ["Do", ...all].join(" ")), done: fc.boolean() }), {
  minLength: 1,
  maxLength: 4,
});
type Task = { title: string; done: boolean };

const writers: Record<string, (tasks: Task[], indent: number) => string> = {
  prd(tasks, indent) {
    const list = tasks.map(({ title, done }, at) => ({ id: `${at + 1}`, title, status: done ? "done" : "todo" }));
    return `---\n${stringify({ id: "PRD-1", tasks: list }, { indent, indentSeq: indent > 2, lineWidth: 30 })}---\n`;
  },
  stories(tasks, indent) {
    const list = tasks.map(({ title, done }, at) => ({ id: at + 1, title, passes: done }));
    return JSON.stringify({ stories: list }, undefined, indent === 3 ? "\t" : indent);
  },
  checklist: (tasks, indent) =>
    tasks.map(({ title, done }) => `${" ".repeat(indent % 4)}- [${done ? "x" : " "}] ${title}\n`).join(""),
};

test.each(Object.entries(writers))("marking a task of a %s equals writing it as done", (_name, write) => {
  const layout = fc.tuple(fc.integer({ min: 2, max: 4 }), fc.constantFrom(...Object.values(savings)));
  const property = fc.property(tasks, fc.nat(), layout, (tasks, pick, [indent, save]) => {
    const at = pick % tasks.length;
    const text = save(write(tasks, indent));
    expect(itemsOf(text).map(({ title, status }) => ({ title, done: status === "done" }))).toEqual(tasks);
    expect(mark(text, `${at + 1}`)).toBe(save(write(tasks.with(at, { ...tasks[at]!, done: true }), indent)));
  });
  fc.assert(property, runs);
});
