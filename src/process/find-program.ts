import { accessSync, constants, statSync } from "node:fs";
import { delimiter, resolve } from "node:path";

/** What `execvp` searches when there is no PATH. */
const SYSTEM_PATH = "/usr/bin:/bin";

export function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The file that a shell in `cwd` would run for this name. */
export function findProgram(name: string, path: string = SYSTEM_PATH, cwd = "/"): string | undefined {
  const folders = name.includes("/") ? [""] : path.split(delimiter);
  return folders.map((folder) => resolve(cwd, folder, name)).find(isProgram);
}
