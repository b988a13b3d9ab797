/** Finds the files that are too many or too large to commit, by their names and sizes alone. */
import { posix } from "node:path";
import { toText } from "../git/trees.ts";
import { count } from "../text/units.ts";
import { parentFolders } from "./safe-paths.ts";

const MEGABYTE = 1024 * 1024;
/** GitHub warns about a larger file, and refuses one of twice the size. */
const MAX_FILE_MB = 50;
const MAX_TOTAL_MB = 500;
const MAX_NEW_FILES = 1000;

/** Files that are left out of a commit. */
export interface Excess {
  paths: string[];
  /** Names them for the agent, with the reason. */
  reason: string;
}

/** Names that only a package manager gives a folder. A project may have its own `vendor` or `venv`. */
const PACKAGE_FOLDER =
  /^(.*?\/)??(node_modules|bower_components|\.pnpm-store|\.venv|site-packages|vendor\/bundle)(?=\/)/;
/** Files that mark their folder as a Python environment, or as Composer's. */
const PACKAGE_MARKER = /\/pyvenv\.cfg$|(^|\/)vendor\/autoload\.php$/;
const TEST_DATA = /(^|\/)_*(fixtures?|testdata)_*\//;

/** The folder of installed packages that the file's name points to. */
export const packageFolderOf = (path: string): string | undefined =>
  PACKAGE_FOLDER.exec(path)?.[0] ?? (PACKAGE_MARKER.test(path) ? posix.dirname(path) : undefined);

/** New folders of installed packages. Those that the project commits, and those among its test data, are allowed. */
export function installedPackages(added: readonly string[], committed: ReadonlySet<string>): Excess[] {
  const found = new Set(added.flatMap((path) => packageFolderOf(path) ?? []));
  return [...found]
    .filter((folder) => !committed.has(folder) && !TEST_DATA.test(folder))
    .filter((folder) => !parentFolders(folder).some((outer) => found.has(outer)))
    .map((folder) => ({
      paths: added.filter((path) => path.startsWith(`${folder}/`)),
      reason: `${toText(folder)}/ holds installed packages.`,
    }));
}

/** The groups that a file is in, from the widest to the narrowest: `a/`, `a/b/` and `a/b/*.c`. */
function groupsOf(path: string): string[] {
  const folders = parentFolders(path).map((folder) => `${folder}/`);
  return [...folders, `${folders.at(-1) ?? ""}*${posix.extname(path)}`];
}

/** The narrowest group that holds nearly all of the files, so that real work beside it is kept. Otherwise the largest. */
function bulkOf(paths: readonly string[]): string {
  const sizes = new Map<string, number>();
  for (const group of paths.flatMap(groupsOf)) sizes.set(group, (sizes.get(group) ?? 0) + 1);
  const largestFirst = [...sizes].sort(([a, inA], [b, inB]) => inB - inA || a.length - b.length);
  const [group = ""] = largestFirst.findLast(([, size]) => size >= 0.9 * paths.length) ?? largestFirst[0] ?? [];
  return group;
}

/** The groups of new files that take their number over the limit. Each deleted file allows one more, as it may have moved. */
export function tooManyFiles(added: readonly string[], deleted: number): Excess[] {
  const excess: Excess[] = [];
  let rest = added;
  while (rest.length - deleted > MAX_NEW_FILES) {
    const group = bulkOf(rest);
    const paths = new Set(rest.filter((path) => groupsOf(path).includes(group)));
    const reason = `${toText(group)} holds ${count(paths.size, "new file")}, and one call may add ${MAX_NEW_FILES} in all.`;
    excess.push({ paths: [...paths], reason });
    rest = rest.filter((path) => !paths.has(path));
  }
  return excess;
}

/** The files over the limit for one file, and then the largest ones until the rest are within the limit for all. */
export function tooLargeFiles(sizes: ReadonlyMap<string, number>): Excess[] {
  const excess: Excess[] = [];
  let total = [...sizes.values()].reduce((sum, size) => sum + size, 0);
  for (const [path, size] of [...sizes].sort(([, a], [, b]) => b - a)) {
    if (size <= MAX_FILE_MB * MEGABYTE && total <= MAX_TOTAL_MB * MEGABYTE) break;
    const limits = `${MAX_FILE_MB} MB for a file and ${MAX_TOTAL_MB} MB in all`;
    excess.push({
      paths: [path],
      reason: `${toText(path)} has ${Math.ceil(size / MEGABYTE)} MB. The limits are ${limits}.`,
    });
    total -= size;
  }
  return excess;
}
