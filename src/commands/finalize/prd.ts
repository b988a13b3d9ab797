/** Finds the PRD to finalize, as it is on disk. */
import { resolve } from "node:path";
import { UserError } from "../../errors.ts";
import { type CatalogPlan, refuseFatal } from "../../providers/local/backlog/catalog.ts";
import { locate } from "../../providers/local/backlog/location.ts";
import { inFile } from "../../providers/local/backlog/file-content.ts";
import { findOne } from "../../providers/local/backlog/find.ts";
import { readCatalog } from "../../providers/local/backlog/task-file-reader.ts";
import { type AcceptanceTest, acceptanceTests } from "../../providers/local/formats/acceptance.ts";
import type { Fields } from "../../providers/local/formats/field.ts";
import { frontMatter } from "../../providers/local/formats/prd.ts";
import { oneLine } from "../../text/bound.ts";
import { count } from "../../text/units.ts";

export type PrdFile = CatalogPlan & { fields: Fields; tests: AcceptanceTest[] };

/** `name` is an id or a label in ralph/prds, or the path of a file from `cwd`. */
export async function readPrdFile(root: string, cwd: string, name: string): Promise<PrdFile> {
  const location = await locate(root, /\.(md|markdown|jsonc?)$/i.test(name) ? resolve(cwd, name) : undefined);
  const { plans, problems } = await readCatalog(root, location);
  refuseFatal(problems);
  const found = location.file ? plans[0] : findOne(plans, name, "PRD").parent;
  const fields = found?.file.format === "prd" ? frontMatter(found.file.text) : undefined;
  if (!found || !fields) {
    throw new UserError(
      `${found?.path ?? location.folder} is not a Markdown PRD.`,
      "Other task files need no finalizing: they are done when their tasks are.",
    );
  }
  return { ...found, fields, tests: inFile(found.path, () => acceptanceTests(fields)) };
}

/** A parked task does not count as left, because the user has decided against it. */
export function requireTasksDone({ name, path, tasks }: PrdFile): void {
  const left = tasks.map(({ item }) => item).filter(({ status }) => status === "todo" || status === "blocked");
  if (left.length > 0) {
    const lines = left.map(({ id, title, status }) => `  ${id} (${status}) ${oneLine(title, 100)}`);
    throw new UserError(
      [`${name} has ${count(left.length, "task")} left:`, ...lines].join("\n"),
      `Run \`ralph run --local ${path}\`, or park them. If they were done on a feature's branch, merge it or switch to it.`,
    );
  }
  if (!tasks.some(({ item }) => item.status === "done")) {
    throw new UserError(`No task of ${name} is done.`, "To give it up, set its `status: parked`.");
  }
}
