/** Finds the PRD to finalize, as it is on disk. */
import { UserError } from "../../errors.ts";
import type { Git } from "../../git/git.ts";
import { type CatalogPlan, refuseFatal } from "../../providers/local/backlog/catalog.ts";
import { filesOnDisk, locate } from "../../providers/local/backlog/location.ts";
import { inFile } from "../../providers/local/backlog/file-content.ts";
import { labelsOf } from "../../providers/local/backlog/selection.ts";
import { TaskFileReader } from "../../providers/local/backlog/task-file-reader.ts";
import { type AcceptanceTest, acceptanceTests } from "../../providers/local/formats/acceptance.ts";
import type { Fields } from "../../providers/local/formats/field.ts";
import { fold } from "../../text/names.ts";
import { frontMatter } from "../../providers/local/formats/prd.ts";
import { oneLine } from "../../text/bound.ts";
import { nearest } from "../../text/nearest.ts";
import { count } from "../../text/units.ts";

export type PrdFile = CatalogPlan & { fields: Fields; tests: AcceptanceTest[] };

/** An id or a label in ralph/prds, or the path of a file. */
export type Wanted = { id: string } | { file: string };

export async function readPrdFile(git: Git, root: string, wanted: Wanted): Promise<PrdFile> {
  const location = await locate(root, "file" in wanted ? wanted.file : undefined);
  const { plans, problems } = await new TaskFileReader(
    git,
    root,
    location,
    await filesOnDisk(root, location),
  ).catalog();
  refuseFatal(problems);
  const listed = "id" in wanted ? called(wanted.id, plans, location.folder) : plans[0];
  const fields = listed?.file.format === "prd" ? frontMatter(listed.file.text) : undefined;
  if (!listed || !fields) {
    throw new UserError(
      `${listed?.path ?? location.folder} is not a Markdown PRD.`,
      "Other task files need no finalizing: they are done when their tasks are.",
    );
  }
  return { ...listed, fields, tests: inFile(listed.path, () => acceptanceTests(fields)) };
}

function called(id: string, plans: readonly CatalogPlan[], folder: string): CatalogPlan {
  const exact = plans.find(({ name }) => fold(name) === fold(id));
  const labelled = plans.filter((listed) => labelsOf(listed).map(fold).includes(fold(id)));
  const [found, ...others] = exact ? [exact] : labelled;
  if (found && others.length === 0) return found;
  const names = (found ? labelled : plans).map(({ name }) => name);
  if (found) throw new UserError(`Several PRDs go by "${id}".`, `Name one by its id: ${names.join(", ")}.`);
  const guess = names.length > 0 ? `Did you mean ${nearest(id, names)}? ` : "";
  throw new UserError(`No PRD in ${folder} is called "${id}".`, `${guess}For a PRD elsewhere, give its file's path.`);
}

/** A parked task is one that the user has decided against. */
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
