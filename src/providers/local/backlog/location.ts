/** Which files on disk a run's tasks come from. Paths are relative to the top of the checkout, or else absolute. */
import { existsSync } from "node:fs";
import { lstat, readdir, realpath, stat } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { distance } from "fastest-levenshtein";
import { UserError } from "../../../errors.ts";
import { ifMissing, namesIn, refuseLinkOut, shorten } from "../../../files.ts";
import type { Git } from "../../../git/git.ts";
import { nearest } from "../../../text/nearest.ts";
import { fold } from "../../../text/names.ts";

export const PRD_FOLDER = "ralph/prds";
export const ARCHIVE = "archive";
export const INDEX = "README.md";
export const TASKS_FILE = "tasks.md";
/** What spec-kit, Kiro and OpenSpec keep beside a tasks.md. */
export const PLAN_DOCUMENTS = ["requirements.md", "bugfix.md", "spec.md", "proposal.md", "design.md", "plan.md"];
const SPEC_FOLDERS = [".kiro/specs", "specs", "openspec/changes"];
const USUAL_PLACES = [
  ".taskmaster/tasks/tasks.json",
  "plans/prd.json",
  ".mr/prds",
  "prd.json",
  "scripts/ralph/prd.json",
  ".ralph/prd.json",
  "fix_plan.md",
  "@fix_plan.md",
  ".ralph/fix_plan.md",
  "PRD.md",
  "TODO.md",
];

export interface Location {
  folder: string;
  /** The one file to work on, if the user named a file and not a folder. */
  file?: string;
}

/** Whether the folder holds nothing but PRDs, going by its name. */
export const isPrdFolder = (folder: string): boolean => basename(folder) === basename(PRD_FOLDER);

export async function locate(root: string, typed?: string): Promise<Location> {
  if (typed === undefined) await refuseLinkOut(root, PRD_FOLDER);
  const path = await realpath(resolve(root, typed ?? PRD_FOLDER)).catch(ifMissing);
  if (!path && typed !== undefined) throw await noSuchFile(root, typed);
  if (!path) return { folder: PRD_FOLDER };
  const name = shorten(await realpath(root), path);
  if (!(await stat(path)).isDirectory()) return { folder: dirname(name), file: name };
  // In a spec's folder, the boxes of the requirements and the design are not work.
  const names = await namesIn(path);
  const isSpec = names.includes(TASKS_FILE) && PLAN_DOCUMENTS.some((document) => names.includes(document));
  return isSpec && !isPrdFolder(name) ? { folder: name, file: join(name, TASKS_FILE) } : { folder: name };
}

/** Whether a file is worked on, or is a `related` PRD that the others may only depend on. Undefined for any other. */
export function roleOf({ folder, file }: Location, path: string): "work" | "related" | undefined {
  if (path === file) return "work";
  const name = basename(path);
  if (!/^[^.].*\.(md|markdown|jsonc?)$/i.test(name) || name.toLowerCase() === INDEX.toLowerCase()) return undefined;
  if (!file && dirname(path) === folder) return "work";
  const isBeside = [folder, join(folder, ARCHIVE)].includes(dirname(path));
  return isBeside && /\.md$/i.test(name) && /\.md$/i.test(file ?? name) ? "related" : undefined;
}

export const isLink = async (root: string, path: string): Promise<boolean> =>
  (await lstat(resolve(root, path)).catch(ifMissing))?.isSymbolicLink() ?? false;

/** The possible task files of a location. Symbolic links are included, so that they get reported. */
export async function filesOnDisk(root: string, location: Location): Promise<string[]> {
  const archive = join(location.folder, ARCHIVE);
  const found = await Promise.all(
    [location.folder, ...((await isLink(root, archive)) ? [] : [archive])].map(async (folder) => {
      const entries = (await readdir(resolve(root, folder), { withFileTypes: true }).catch(ifMissing)) ?? [];
      return entries.filter((entry) => entry.isFile() || entry.isSymbolicLink()).map(({ name }) => join(folder, name));
    }),
  );
  return found.flat().filter((path) => roleOf(location, path));
}

/** Those of `paths` that git ignores, or that are outside the checkout. */
export async function keptOutOfGit(git: Git, paths: readonly string[]): Promise<string[]> {
  const input = paths.filter((path) => !isAbsolute(path)).map((path) => `./${path}\0`);
  const { exitCode, stdout, stderr } = await git.attempt(["check-ignore", "-z", "--stdin"], { input: input.join("") });
  if (exitCode > 1)
    throw new UserError(`git cannot keep these files: ${stderr}`, "Run Ralph in the repository that has them.");
  const ignored = new Set(stdout.split("\0"));
  return paths.filter((path) => isAbsolute(path) || ignored.has(`./${path}`));
}

/** The error for a mistyped path, with the nearest name. `hint` ends its remedy. */
export async function noSuchFile(root: string, typed: string, hint = ""): Promise<UserError> {
  const path = resolve(root, typed);
  const folders = [dirname(path), join(root, PRD_FOLDER)];
  const beside = await Promise.all(
    folders.map(async (folder) => (await readdir(folder).catch(() => [])).map((name) => join(folder, name))),
  );
  const similar = beside.flat().filter((other) => resembles(basename(path), basename(other)));
  const name = nearest(
    basename(path),
    similar.map((other) => basename(other)),
  );
  const match = similar.find((other) => basename(other) === name);
  const fix = `${match ? `Did you mean ${shorten(root, match)}?` : "Check the path."} ${hint}`;
  return new UserError(`There is no file called ${shorten(root, path)}.`, fix.trim());
}

const resembles = (typed: string, name: string): boolean =>
  !name.startsWith(".") &&
  (fold(name).startsWith(fold(typed)) || distance(fold(typed), fold(name)) <= typed.length / 3);

/** The remedy for a folder with no task files. */
export async function suggestTaskFiles(root: string): Promise<string> {
  const specs = await Promise.all(
    SPEC_FOLDERS.map(async (folder) =>
      (await namesIn(join(root, folder))).map((name) => join(folder, name, TASKS_FILE)),
    ),
  );
  const places = [...USUAL_PLACES, ...specs.flat()].filter((place) => existsSync(join(root, place)));
  const commands = places.slice(0, 5).map((place) => `\`ralph run --local ${place}\``);
  if (commands.length > 0) return `There may be tasks elsewhere: try ${commands.join(" or ")}.`;
  return "Write a PRD with `ralph new NAME --local`, or name a task file: `ralph run --local FILE`.";
}
