/**
 * Marks which folders under `worktrees/` a running process uses. The folders `<name>` and `<name>.<suffix>` belong to
 * the process that the heartbeat file `<name>.owner` names.
 */
import { randomBytes } from "node:crypto";
import { mkdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { hasHeartbeat, startHeartbeat } from "../process/heartbeat.ts";

export interface RunLock {
  /** The folder that holds the folders of all runs. */
  parent: string;
  name: string;
  release(): void;
}

const lockFile = (parent: string, entry: string): string => join(parent, `${entry.replace(/\..*/, "")}.owner`);

export const randomSuffix = (): string => randomBytes(3).toString("hex");

export function takeRunLock(stateDir: string): RunLock {
  mkdirSync(join(stateDir, "worktrees"), { recursive: true, mode: 0o700 });
  const parent = realpathSync(join(stateDir, "worktrees"));
  const name = `${process.pid}-${randomSuffix()}`;
  return { parent, name, release: startHeartbeat(lockFile(parent, name)) };
}

export const belongsToDeadRun = (parent: string, entry: string): boolean => !hasHeartbeat(lockFile(parent, entry));
