/** Who the folders under `worktrees/` belong to: `<name>` and `<name>.<suffix>` to the process in `<name>.owner`. */
import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, realpathSync, rmSync, statSync, utimes } from "node:fs";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { isAlive, ProcessIdentity, thisProcess } from "../process/identity.ts";

const HEARTBEAT_MS = 30_000;
const SILENT_MS = 5 * 60_000;

export interface Owner {
  /** Holds the folders of all runs. */
  parent: string;
  name: string;
  leave(): void;
}

const fileOf = (parent: string, folder: string): string => join(parent, `${folder.replace(/\..*/, "")}.owner`);

export const randomSuffix = (): string => randomBytes(3).toString("hex");

export async function becomeOwner(stateDir: string): Promise<Owner> {
  mkdirSync(join(stateDir, "worktrees"), { recursive: true, mode: 0o700 });
  const parent = realpathSync(join(stateDir, "worktrees"));
  const name = `${process.pid}-${randomSuffix()}`;
  const file = fileOf(parent, name);
  await writeFileAtomic(file, JSON.stringify({ version: 1, ...thisProcess() }));
  const heartbeat = setInterval(() => utimes(file, new Date(), new Date(), () => {}), HEARTBEAT_MS).unref();
  const leave = (): void => {
    clearInterval(heartbeat);
    rmSync(file, { force: true });
  };
  return { parent, name, leave };
}

/** Of an owner in another container, only the heartbeat can be seen. */
export function isOrphan(parent: string, entry: string): boolean {
  const file = fileOf(parent, entry);
  try {
    const alive = isAlive(ProcessIdentity.parse(JSON.parse(readFileSync(file, "utf8"))));
    return !(alive ?? Date.now() - statSync(file).mtimeMs < SILENT_MS);
  } catch {
    return !existsSync(file);
  }
}
