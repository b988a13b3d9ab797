/** The two lists of PRDs that Ralph keeps: the folder's index for people, and a section of AGENTS.md for agents. */
import { isUtf8 } from "node:buffer";
import { readFile, realpath } from "node:fs/promises";
import { basename, isAbsolute, join } from "node:path";
import { UserError } from "../../errors.ts";
import { ifMissing, shorten } from "../../files.ts";
import type { Git } from "../../git/git.ts";
import { oneLine } from "../../text/bound.ts";
import { inertMarkdown } from "../../text/inert.ts";
import { withSection } from "../formats/section.ts";
import { filesOnDisk, INDEX, keptOutOfGit } from "./location.ts";
import { type PlanOverview, summarise } from "./overview.ts";
import { inFile } from "./reading.ts";
import { Shelf } from "./shelf.ts";

/** Agents read AGENTS.md in every call, so its list must not grow with the project. */
const MOST_LISTED = 20;

/** What a file is to hold. Nothing has been written yet. */
export interface Rewrite {
  path: string;
  text: string;
}

/** The folder's PRDs as they are on disk, without those that the user keeps out of git. */
export async function listedPrds(git: Git, root: string, folder: string): Promise<PlanOverview[]> {
  const paths = await filesOnDisk(root, { folder });
  const hidden = await keptOutOfGit(git, paths);
  const { plans } = await new Shelf(git, root, { folder }, paths).catalog();
  return plans.filter(({ file, path }) => file.format === "prd" && !hidden.includes(path)).map(summarise);
}

export function indexOf(root: string, folder: string, prds: readonly PlanOverview[]): Promise<Rewrite> {
  const rows = prds.map((prd) => `| ${link(prd, basename(prd.path))} | ${cell(prd.title)} | ${prd.status} |`);
  const table = ["| PRD | Title | Status |", "| --- | --- | --- |", ...rows].join("\n");
  return rewrite(root, join(folder, INDEX), table, "# PRDs\n");
}

export function guideTo(root: string, folder: string, prds: readonly PlanOverview[]): Promise<Rewrite> {
  const finished = prds.filter(({ status }) => status === "done").slice(-MOST_LISTED);
  const parts = [
    "## Finished PRDs",
    `Each says why a feature exists, and its History how it was built. [The index](${url(join(folder, INDEX))}) lists them all.`,
    finished.map((prd) => `- ${link(prd, prd.path)}: ${cell(prd.title)}`).join("\n"),
  ];
  return rewrite(root, "AGENTS.md", parts.join("\n\n"), "");
}

const cell = (text: string): string => inertMarkdown(oneLine(text, 200)).replace(/[\\|[\]]/g, "\\$&");
const url = (path: string): string =>
  path.replace(/[\s()<>|#?%\\]/g, (character) =>
    /[()]/.test(character) ? `\\${character}` : encodeURIComponent(character),
  );
const link = ({ name }: PlanOverview, path: string): string => `[${cell(name)}](${url(path)})`;

/** AGENTS.md is often a link to another agent's file. A link in someone else's repository could lead anywhere. */
async function rewrite(root: string, name: string, content: string, blank: string): Promise<Rewrite> {
  const real = await realpath(join(root, name)).catch(ifMissing);
  if (!real) return { path: name, text: withSection(blank, content) };
  const path = shorten(await realpath(root), real);
  if (isAbsolute(path) || !/\.md$/i.test(path)) {
    throw new UserError(
      `${name} is a link to ${path}.`,
      "Make it a file, or a link to a Markdown file of the project.",
    );
  }
  const bytes = await readFile(real);
  if (!isUtf8(bytes)) throw new UserError(`${path} is not UTF-8 text.`, "Save it as UTF-8.");
  return { path, text: inFile(path, () => withSection(bytes.toString(), content)) };
}
