/** The private folder of one CLI process. The agent can write to it, so nothing in it is trusted afterwards. */
import { constants } from "node:fs";
import { mkdir, mkdtemp, open, readdir, realpath, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Project } from "../config/project.ts";
import { parseJson } from "../text/parse.ts";
import { DAY } from "../text/units.ts";

const LARGEST_FILE = 1_000_000;

/** A folder that cannot be removed now is removed by a later call. */
const remove = (folder: string): Promise<void> => rm(folder, { recursive: true, force: true }).catch(() => {});

/** A killed run leaves its folders behind. A folder older than a call's time limit is no longer in use. */
async function removeOlder(parent: string, age: number): Promise<void> {
  for (const name of await readdir(parent)) {
    const found = await stat(join(parent, name)).catch(() => undefined);
    if (found && Date.now() - found.mtimeMs > age) await remove(join(parent, name));
  }
}

export async function withCallFolder<T>(project: Project, work: (folder: string) => Promise<T>): Promise<T> {
  const parent = join(project.stateDir, "calls");
  await mkdir(parent, { recursive: true, mode: 0o700 });
  await removeOlder(parent, project.config.agentTimeout + DAY);
  const folder = await realpath(await mkdtemp(join(parent, "call-")));
  try {
    return await work(folder);
  } finally {
    await remove(folder);
  }
}

export async function writePrivateFile(path: string, text: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, text, { mode: 0o600 });
}

/** The JSON in a small, regular file. A link on the way to it, a pipe or anything else gives undefined. */
export async function readUntrustedJson(path: string): Promise<unknown> {
  if ((await realpath(path).catch(() => undefined)) !== path) return undefined;
  const file = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK).catch(() => {});
  if (!file) return undefined;
  try {
    const found = await file.stat();
    return found.isFile() && found.size <= LARGEST_FILE ? parseJson(await file.readFile("utf8")) : undefined;
  } finally {
    await file.close();
  }
}
