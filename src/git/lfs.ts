import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Commit } from "../model/task.ts";
import type { Git } from "./git.ts";
import { lazy } from "./memo.ts";
import type { Remote } from "./remote.ts";

/** Git LFS uploads from a hook, and Ralph pushes with hooks off. Without this, a remote would get only the pointers. */
export function lfsUploader(git: Git, remote: Remote): (commits: readonly Commit[]) => Promise<void> {
  const gitDir = lazy(() => git.run(["rev-parse", "--path-format=absolute", "--git-common-dir"]));
  const isInstalled = lazy(async () => (await git.settings("^filter\\.lfs\\.(clean|process)$")).length > 0);
  return async (commits) => {
    if (commits.length === 0 || !existsSync(join(await gitDir(), "lfs/objects")) || !(await isInstalled())) return;
    // Its progress reports keep a long upload from being taken for a hung one.
    await remote.persist(() => remote.run(["-c", "lfs.forceprogress=true", "lfs", "push", remote.url, ...commits]));
  };
}
