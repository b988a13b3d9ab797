import { readFile, realpath, stat } from "node:fs/promises";
import { isAbsolute, resolve } from "node:path";
import { ifMissing, shorten } from "../../files.ts";
import type { Site } from "../forge/site.ts";
import type { Entry, Problem } from "./catalog.ts";
import { keptOutOfGit } from "./location.ts";

const SIZE_LIMIT = 1024 * 1024;

/**
 * The text of a task's `specFile`. A committed task file may be someone else's, so it cannot have Ralph read what the
 * user keeps out of the repository.
 */
export async function readSpec(
  { git, project }: Pick<Site, "git" | "project">,
  { item, listed }: Pick<Entry, "item"> & { listed: { path: string } },
): Promise<string | Problem> {
  if (!item.specFile) return "";
  const problem = (text: string, fatal = true): Problem => ({
    path: listed.path,
    line: item.line,
    text: `The specFile ${item.specFile} ${text}.`,
    fix: "Name a text file of the project, by its path from the top of the checkout.",
    fatal,
  });
  const root = await realpath(project.root);
  const written = resolve(root, item.specFile.replaceAll("\\", "/"));
  const real = await realpath(written).catch(ifMissing);
  const path = shorten(root, real ?? written);
  if (isAbsolute(path) || path.toLowerCase().split("/").includes(".git")) return problem("is outside the project");
  if (!real) return problem("does not exist", false);
  const hidden = await keptOutOfGit(git, [path, listed.path]);
  if (hidden.includes(path) && !hidden.includes(listed.path))
    return problem("is ignored by git, and the task file is not");
  const stats = await stat(real);
  return stats.isFile() && stats.size <= SIZE_LIMIT
    ? readFile(real, "utf8")
    : problem("is not a file of at most 1 MiB");
}
