/** The two lists of PRDs that Ralph keeps: the folder's index for people, and a section of AGENTS.md for agents. */
import { isUtf8 } from "node:buffer";
import { readFile, realpath } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { UserError } from "../../../errors.ts";
import { ifMissing, refuseLinkOut, shorten } from "../../../files.ts";
import type { Git } from "../../../git/git.ts";
import { oneLine } from "../../../text/bound.ts";
import { inertMarkdown } from "../../../text/inert.ts";
import { commitAlone, uncommitted } from "../forge/branches.ts";
import { hasSection, withSection } from "../formats/managed-section.ts";
import { ARCHIVE, filesOnDisk, INDEX, keptOutOfGit } from "./location.ts";
import { type PlanOverview, summarise } from "./overview.ts";
import { inFile } from "./file-content.ts";
import { readCatalog } from "./task-file-reader.ts";

/** Agents read AGENTS.md in every call, so its list must not grow with the project. */
const MOST_LISTED = 20;

/** A file with its refreshed list of PRDs, not yet written. */
export interface IndexFile {
  path: string;
  text: string;
  /** The file has no such list yet. */
  isNew: boolean;
}

/** The PRDs of the folder and its archive as they are on disk, without those that the user keeps out of git. */
export async function indexedPrds(git: Git, root: string, folder: string): Promise<PlanOverview[]> {
  const paths = await filesOnDisk(root, { folder });
  const hidden = await keptOutOfGit(git, paths);
  const listed = [];
  for (const place of [join(folder, ARCHIVE), folder]) {
    const shown = paths.filter((path) => dirname(path) === place && !hidden.includes(path));
    listed.push(...(await readCatalog(root, { folder: place }, shown)).plans);
  }
  return listed
    .filter(({ file }) => file.format === "prd")
    .map(summarise)
    .sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
}

export function readmeIndex(root: string, folder: string, prds: readonly PlanOverview[]): Promise<IndexFile> {
  const rows = prds.map((prd) => `| ${link(prd, relative(folder, prd.path))} | ${cell(prd.title)} | ${prd.status} |`);
  const table = ["| PRD | Title | Status |", "| --- | --- | --- |", ...rows].join("\n");
  return withIndex(root, join(folder, INDEX), table, "# PRDs\n");
}

export function agentsIndex(root: string, folder: string, prds: readonly PlanOverview[]): Promise<IndexFile> {
  const finished = prds.filter(({ status }) => status === "done").slice(-MOST_LISTED);
  const parts = [
    "## Finished PRDs",
    `Each says why a feature exists, and its History how it was built. [The index](${url(join(folder, INDEX))}) lists them all.`,
    finished.map((prd) => `- ${link(prd, prd.path)}: ${cell(prd.title)}`).join("\n"),
  ];
  return withIndex(root, "AGENTS.md", parts.join("\n\n"), "");
}

const cell = (text: string): string => inertMarkdown(oneLine(text, 200)).replace(/[\\|[\]]/g, "\\$&");
const url = (path: string): string =>
  path.replace(/[\s()<>|#?%\\]/g, (character) =>
    /[()]/.test(character) ? `\\${character}` : encodeURIComponent(character),
  );
const link = ({ name }: PlanOverview, path: string): string => `[${cell(name)}](${url(path)})`;

/** AGENTS.md is often a link to another agent's file. A link in someone else's repository could lead anywhere. */
async function withIndex(root: string, name: string, content: string, blank: string): Promise<IndexFile> {
  await refuseLinkOut(root, name);
  const real = await realpath(join(root, name)).catch(ifMissing);
  if (!real) return { path: name, text: withSection(blank, content), isNew: true };
  const path = shorten(await realpath(root), real);
  const bytes = await readFile(real);
  if (!isUtf8(bytes)) throw new UserError(`${path} is not UTF-8 text.`, "Save it as UTF-8.");
  const old = bytes.toString();
  return { path, text: inFile(path, () => withSection(old, content)), isNew: !hasSection(old) };
}

/**
 * Writes the lists, and commits them with the files in `beside`. A list in a file that the user is editing stays
 * uncommitted. Returns a message for the user.
 */
export async function saveIndexes(
  { git, root }: { git: Git; root: string },
  lists: readonly IndexFile[],
  { message, beside = [] }: { message: string; beside?: string[] },
): Promise<string> {
  const paths = lists.map(({ path }) => path);
  const edited = (await uncommitted(git, paths)).map(({ path }) => path);
  for (const { path, text } of lists) await writeFileAtomic(join(root, path), text);

  const own = [...beside, ...paths].filter((path) => !edited.includes(path));
  const changed = await commitAlone(git, own, message);
  return [
    ...(changed.length > 0 ? [`Committed ${changed.join(", ")}.`] : []),
    ...edited.map((path) => `${path} is up to date, and left uncommitted because it holds edits of yours.`),
  ].join("\n");
}
