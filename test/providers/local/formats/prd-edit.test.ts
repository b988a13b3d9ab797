import fc from "fast-check";
import { expect, test } from "vitest";
import { parseTaskFile } from "../../../../src/providers/local/formats/task-file.ts";
import { buildCatalog } from "../../../../src/providers/local/backlog/catalog.ts";
import { toPrd } from "../../../../src/providers/local/backlog/as-prd.ts";
import { withChange, withOwnTexts } from "../../../../src/providers/local/formats/prd-edit.ts";

function read(text: string) {
  const { plans } = buildCatalog({ folder: "." }, new Map([["a.md", { file: parseTaskFile(text) }]]));
  return withOwnTexts(toPrd(plans[0]!, []), text);
}

const head = `---
id:    PRD-0001
title: Old   # agreed
principles:
    -   A long line that
        somebody wrapped
    -   >
        And a folded
        one
tags: [ a,  b ]
`;
const layouts = {
  "a block list": `tasks:\n    -   id: T-001\n        title: One\n        notes: Old # why\n`,
  "a list at the margin": `tasks:\n- id: T-001\n  title: One\n  notes: |\n    Old\n    text\n\n# The end\nowner: me\n`,
  "indented comments": `tasks:\n  - id: T-001\n    title: One\n    depends_on:\n      # The end\n`,
  "maps on one line": `tasks:\n  - { id: T-001, title: One } # why\n`,
  "a list on one line": `tasks: [{ id: T-001, title: One, notes: Old }]\n`,
};
const scraps = [
  "a",
  " ",
  "\n",
  "\n---\n",
  "\u2028---\u2028",
  "\n- id: T-9\n",
  "status: done",
  " #",
  ",",
  "}",
  '"',
  "null",
  "\t",
];
const words = fc
  .array(fc.constantFrom(...scraps), { minLength: 1, maxLength: 5 })
  .map((all) => all.join("").trim() || "a");

test.each(Object.entries(layouts))("in %s, any text stays text and all else stays as written", (_name, tasks) => {
  const text = `${head}${tasks}...\nProse\n`;
  const old = read(text);
  const property = fc.property(words, words, (words, body) => {
    const title = words.replace(/\s+/g, " ");
    const changed = { ...old.tasks[0]!, title, body, dependsOn: ["T-002"] };
    const prd = { ...old, title, tasks: [changed, { ...changed, id: "T-002", dependsOn: [] }] };

    const written = withChange(text, { old, prd }, String);

    expect(read(written).title).toBe(title);
    expect(read(written).tasks.toSorted((a, b) => a.id.localeCompare(b.id))).toEqual(prd.tasks);
    for (const kept of [
      head.slice(head.indexOf("   #")),
      "id:    PRD",
      "...\nProse\n",
      ...(tasks.match(/# .*/g) ?? []),
    ]) {
      expect(written).toContain(kept);
    }
  });
  fc.assert(property, { seed: 7, numRuns: 40 });
});
