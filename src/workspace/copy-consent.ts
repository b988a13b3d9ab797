/**
 * A file that git tracks may be someone else's, so its list of files to copy could hand the user's `.env` to an agent.
 * Such files are copied only once the user has agreed to each.
 */
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import type { Project } from "../config/project.ts";
import { readOrEmpty } from "../files.ts";
import { toText } from "../git/trees.ts";
import { oneLine } from "../text/bound.ts";
import { parseJson } from "../text/parse.ts";

const Agreement = z.object({ version: z.literal(1), files: z.array(z.string()) });

const agreementFile = ({ stateDir }: Project): string => join(stateDir, "agreed-copies.json");

export const agreedCopies = (project: Project): string[] =>
  Agreement.safeParse(parseJson(readOrEmpty(agreementFile(project)))).data?.files ?? [];

export async function agreeToCopies(project: Project, files: readonly string[]): Promise<void> {
  await mkdir(project.stateDir, { recursive: true, mode: 0o700 });
  await writeFile(agreementFile(project), JSON.stringify({ version: 1, files: [...agreedCopies(project), ...files] }));
}

export const describeWithheld = (files: readonly string[]): string =>
  `A tracked ralph.toml or .worktreeinclude asks for files that you have not agreed to give an agent, so they are not copied: ${oneLine(files.map(toText).join(", "), 300)}. ` +
  "To agree, start `ralph run` in a terminal without --yes, or list them in RALPH_COPY.";
