import { rmSync, statSync } from "node:fs";
import type { Git, GitResult, GitSetting } from "./git.ts";

/** By default git waits only a tenth of a second for a ref that another process has locked. */
const WAIT_FOR_LOCKS: GitSetting[] = [
  ["core.filesRefLockTimeout", "3000"],
  ["core.packedRefsTimeout", "3000"],
];
/** A living git holds a ref's lock for a moment, or while it waits for the other locks of its transaction. */
const STALE_AFTER_MS = 10_000;
/** Enough to outwait a fresh lock, and then to remove one for each ref of a transaction. */
const TRIES = 8;

/** Git's message about a lock on one of Ralph's own refs. A lock on any other ref is the user's to remove. */
const OWN_LOCK =
  /Unable to create '(.*\/refs\/(?:ralph|heads\/ralph|heads\/ralph-shelved)\/[^'\n]*\.lock)': File exists/;

/** Runs `git update-ref --stdin` commands as one transaction. It removes locks that a killed git left on Ralph's refs. */
export async function updateRefs(git: Git, reason: string, commands: readonly string[]): Promise<GitResult> {
  const options = { input: commands.map((command) => `${command}\n`).join(""), config: WAIT_FOR_LOCKS };
  for (let tries = 1; ; tries++) {
    const result = await git.attempt(["update-ref", "-m", reason, "--stdin"], options);
    const lock = OWN_LOCK.exec(result.stderr)?.[1];
    if (result.exitCode === 0 || !lock || tries === TRIES) return result;
    const found = statSync(lock, { throwIfNoEntry: false });
    // A date in the future means that the clock has been set back since.
    if (found && Math.abs(Date.now() - found.mtimeMs) > STALE_AFTER_MS) rmSync(lock, { force: true });
  }
}
