import { realpathSync } from "node:fs";
import { homedir, userInfo } from "node:os";
import { isAbsolute } from "node:path";

/** Whether `path` is `folder` or lies in it. Both are absolute and normalized. */
export const folderHolds = (folder: string, path: string): boolean =>
  path === folder || path.startsWith(folder === "/" ? folder : `${folder}/`);

/** The path with its links resolved, or undefined if it is relative, missing or unreadable. */
export function realPath(path: string | undefined): string | undefined {
  try {
    return path && isAbsolute(path) ? realpathSync.native(path) : undefined;
  } catch {
    return undefined;
  }
}

/** The real paths of the given paths that exist, without duplicates. */
export const existingPaths = (paths: readonly (string | undefined)[]): string[] => [
  ...new Set(paths.flatMap((path) => realPath(path) ?? [])),
];

/** `$HOME` first, then the account's own home if that is another. A service account's `/` is no home. */
export const homesOf = (env: NodeJS.ProcessEnv): string[] =>
  existingPaths([env.HOME ?? homedir(), accountHome()]).filter((home) => home !== "/");

function accountHome(): string | undefined {
  try {
    return userInfo().homedir;
  } catch {
    // A container may run under a user id that has no account.
    return undefined;
  }
}
