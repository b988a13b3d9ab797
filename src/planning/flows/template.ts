/** Prompts to fill in, for `ralph run PROMPT.md`. No agent is involved. */
import { readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { UserError } from "../../errors.ts";
import { isLink } from "../../providers/local/backlog/location.ts";
import { oneLine } from "../../text/bound.ts";
import { nearest } from "../../text/nearest.ts";
import { packageFile } from "../../package-file.ts";

const FILE = "PROMPT.md";
const TEMPLATES = new Map([
  ["feature-spec", "New behaviour, with its cases and its limits"],
  ["bug-fix", "A fault, how to see it, and what should happen instead"],
  ["refactor", "A better shape for code that must behave as before"],
  ["test", "Tests for code that has too few"],
  ["quick", "A small change, in a few lines"],
]);

export const listTemplates = (): string => [...TEMPLATES].map(([name, use]) => `${name.padEnd(14)}${use}\n`).join("");

/** Returns what to print. */
export async function writeTemplate(
  typed: string,
  { cwd, force, dryRun }: { cwd: string; force: boolean; dryRun: boolean },
): Promise<string> {
  const [name, names] = [typed.trim().toLowerCase(), [...TEMPLATES.keys()]];
  if (!TEMPLATES.has(name)) {
    const fix = `Did you mean ${nearest(name, names)}? The templates are ${names.join(", ")}.`;
    throw new UserError(`There is no template called "${oneLine(typed, 60)}".`, fix);
  }
  const text = await readFile(packageFile(`templates/prompts/${name}.md`), "utf8");
  if (dryRun) return text;
  // A symbolic link is removed first, since writing through it would overwrite the file that it points to.
  if (force && (await isLink(cwd, FILE))) await rm(join(cwd, FILE));
  await writeFile(join(cwd, FILE), text, { flag: force ? "w" : "wx" }).catch((error: NodeJS.ErrnoException) => {
    if (error.code === "EEXIST") throw new UserError(`${FILE} exists already.`, "Pass --force to overwrite it.");
    throw new UserError(`${FILE} cannot be written: ${error.message}`, "Fix that, and run the same command again.");
  });
  return `Wrote ${FILE}. Replace what is in [brackets], then: ralph run ${FILE}\n`;
}
