import { realpath } from "node:fs/promises";
import { isAbsolute, resolve } from "node:path";
import { UserError } from "../../../errors.ts";
import { ifMissing, readDocument, shorten } from "../../../files.ts";
import type { Git } from "../../../git/git.ts";
import { TASK_KILOBYTES } from "../../../prompts/variables.ts";
import type { CatalogTask, FileProblem } from "./catalog.ts";
import { keptOutOfGit } from "./location.ts";

/**
 * The text of a task's `specFile`. A committed task file may be someone else's, so it cannot have Ralph read what the
 * user keeps out of the repository.
 */
export async function readSpec(
  git: Git,
  checkout: string,
  { item, parent }: CatalogTask,
): Promise<string | FileProblem> {
  if (!item.specFile) return "";
  const problem = (text: string, fatal = true): FileProblem => ({
    path: parent.path,
    line: item.line,
    text: `The specFile ${item.specFile} ${text}.`,
    fix: "Name a text file of the project, by its path from the top of the checkout.",
    fatal,
  });
  const root = await realpath(checkout);
  const written = resolve(root, item.specFile.replaceAll("\\", "/"));
  const real = await realpath(written).catch(ifMissing);
  const path = shorten(root, real ?? written);
  if (isAbsolute(path) || path.toLowerCase().split("/").includes(".git")) return problem("is outside the project");
  if (!real) return problem("does not exist", false);
  const hidden = await keptOutOfGit(git, [path, parent.path]);
  if (hidden.includes(path) && !hidden.includes(parent.path))
    return problem("is ignored by git, and the task file is not");
  try {
    return (await readDocument(root, path, TASK_KILOBYTES)) ?? "";
  } catch (error) {
    if (error instanceof UserError) return { ...problem("cannot be read"), text: error.message, fix: error.fix };
    throw error;
  }
}
