import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { messageOf, UserError } from "../errors.ts";
import { resourceIn } from "../shortage.ts";
import { oneLine } from "../text/bound.ts";

/** The first version of git with `merge-tree --write-tree`, which merges without a worktree. */
const OLDEST = { major: 2, minor: 38 };

export const INSTALL_GIT = `Install git ${OLDEST.major}.${OLDEST.minor} or later, and put it first on the PATH.`;

/** Returns the version of the git on the PATH, and throws unless Ralph can work with it. */
export async function requireGitVersion(env: NodeJS.ProcessEnv): Promise<string> {
  const { stdout } = await promisify(execFile)("git", ["version"], { env }).catch((error: NodeJS.ErrnoException) => {
    if (resourceIn(error.code ?? "")) throw error;
    const problem = error.code === "ENOENT" ? "is not installed." : `does not run: ${oneLine(messageOf(error), 300)}`;
    throw new UserError(`git ${problem}`, INSTALL_GIT);
  });
  const version = /\d+(\.\d+)+/.exec(stdout)?.[0] ?? "0";
  const [major = 0, minor = 0] = version.split(".").map(Number);
  if (major > OLDEST.major || (major === OLDEST.major && minor >= OLDEST.minor)) return version;
  throw new UserError(`Ralph cannot work with ${oneLine(stdout, 100)}.`, INSTALL_GIT);
}
