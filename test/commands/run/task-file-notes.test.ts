import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { showFirstReading } from "../../../src/commands/run/task-file-notes.ts";
import { buildCatalog } from "../../../src/providers/local/backlog/catalog.ts";
import { select } from "../../../src/providers/local/backlog/find.ts";
import { overviewOf } from "../../../src/providers/local/backlog/overview.ts";
import { parseTaskFile } from "../../../src/providers/local/formats/task-file.ts";
import { specKit } from "../../providers/local/formats/samples.ts";

test("a file's reading is shown once", async () => {
  const stateDir = mkdtempSync(join(tmpdir(), "ralph-reading-"));
  onTestFinished(() => rmSync(stateDir, { recursive: true }));
  const { plans } = buildCatalog({ folder: "." }, new Map([["tasks.md", { file: parseTaskFile(specKit) }]]));
  const notes: string[] = [];
  const project = { stateDir, secrets: { redact: String } };
  const asker = { note: (body: string, title: string) => notes.push(`${title}\n${body}`) };
  const show = () => showFirstReading(project as never, overviewOf(plans, select(plans, {}), []), asker as never);

  await show();
  await show();

  expect(notes).toEqual([
    `tasks.md, read as spec-kit's tasks
4 tasks open, 1 done
tasks.md/T002 Add the linter
tasks.md/T003 Add the formatter
tasks.md/T004 Write the model (after tasks.md/T002, tasks.md/T003)
tasks.md/T005 Write the service (after tasks.md/T004)
tasks.md:17: Passed over 1 box without a task id, outside the phases.`,
  ]);
});
