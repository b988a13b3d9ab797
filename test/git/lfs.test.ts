import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Git } from "../../src/git/git.ts";
import { RemoteRefs } from "../../src/git/remote-refs.ts";
import { GitRepository } from "../../src/git/repository.ts";
import { signal } from "../sandbox/fixture.ts";
import { workspaceProject } from "../workspace/fixture.ts";
import { manualClock } from "./fixture.ts";

const installed = spawnSync("git", ["lfs", "version"]).status === 0;
if (!installed) console.warn("Git LFS is not installed, so its test is skipped.");

test.runIf(installed)("a large file is whole in the worktree, a pointer in the commit, and is uploaded", async () => {
  const { git, commit, open, draftOf, project, home } = workspaceProject();
  const url = `file://${home}/remote.git`;
  git("init", "--bare", "--initial-branch=main", "../remote.git");
  git("lfs", "install");
  commit({ ".gitattributes": "*.bin filter=lfs -text\n", "old.bin": "old\n" });
  const { agent, checkout } = await open();
  const worktree = await checkout();
  await agent(worktree, "cat old.bin old.bin > new.bin");
  const plumbing = new Git(project);
  const head = await new GitRepository(plumbing).commit(
    { ...draftOf(), tree: (await worktree.snapshot()).tree },
    "Add",
  );
  await new RemoteRefs(plumbing, { url, clock: manualClock(), signal, emit() {} }).update(
    "refs/heads/main",
    head,
    undefined,
  );

  expect(git("show", `${head}:new.bin`)).toMatch(/^version .*\noid sha256:/);
  git("clone", url, "../other");
  expect(readFileSync(join(home, "other/new.bin"), "utf8")).toBe("old\nold\n");
});
