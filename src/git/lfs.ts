import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Commit } from "../model/task.ts";
import type { Git } from "./git.ts";
import { lazy } from "../cache.ts";
import type { Remote } from "./remote.ts";

/** Uploads the commits' Git LFS files. LFS normally does so from a hook, and Ralph pushes with hooks off. */
export function lfsUploader(git: Git, remote: Remote): (commits: readonly Commit[]) => Promise<void> {
  const gitDir = lazy(() => git.run(["rev-parse", "--path-format=absolute", "--git-common-dir"]));
  const isInstalled = lazy(async () => (await git.settings("^filter\\.lfs\\.(clean|process)$")).length > 0);
  return async (commits) => {
    if (commits.length === 0 || !existsSync(join(await gitDir(), "lfs/objects")) || !(await isInstalled())) return;
    // Progress reports keep a long upload from being stopped as a hung one.
    await remote.retry(() => remote.run(["-c", "lfs.forceprogress=true", "lfs", "push", remote.url, ...commits]));
  };
}
