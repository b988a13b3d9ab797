import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { WorktreeTag } from "../../src/model/progress.ts";
import { thisProcess } from "../../src/process/identity.ts";
import { startScript } from "../process/fixture.ts";
import { writeFiles } from "../support/scratch.ts";
import { workspaceProject } from "./fixture.ts";

const TAG: WorktreeTag = {
  key: "issue-1",
  name: "#1",
  start: { tree: "tree", parents: [], merges: [] },
  work: { mode: "implement", finished: false, summary: "", answers: [], conflicts: [] },
};
/** As the first release stored it. */
const STORED_TAG = JSON.stringify(
  '{"version":1,"key":"task","name":"#1","start":{"tree":"tree","parents":[]},"work":{"mode":"implement","finished":false,"summary":"","answers":[],"conflicts":[]}}',
);

type User = ReturnType<typeof workspaceProject>;

async function recovered({ open, changes }: User) {
  const saved: [string, string[]][] = [];
  await (await open()).workspace.recover(async (tag, { tree }) => void saved.push([tag.key, changes(tree)]));
  return saved;
}

/** A run whose process is gone, with one worktree. */
function deadRun({ project }: User, files: Record<string, string>) {
  const worktrees = join(project.stateDir, "worktrees");
  const owner = JSON.stringify({ version: 1, ...thisProcess(), started: "earlier" });
  writeFiles(worktrees, { "7-abc.owner": owner });
  mkdirSync(join(worktrees, "7-abc/1"), { recursive: true });
  writeFiles(join(worktrees, "7-abc"), files);
}

const tagFile = (tree: string, settled: boolean) =>
  `{"version":1,"tag":${STORED_TAG},"baseline":{"tree":"${tree}","fixed":[".env"],"generated":[]},"settled":${settled}}`;

test("a live run is left alone, and after kill -9 its work is saved once", async () => {
  const user = workspaceProject();
  const run = startScript(`
    const { Git } = await load("git/git");
    const { openWorkspace } = await load("workspace/open");
    const { writeFileSync } = await import("node:fs");
    const [project, draft] = ${JSON.stringify([user.project, user.draftOf()])};
    const workspace = await openWorkspace({ project, git: new Git(project), reserved: [] });
    await workspace.use(draft.tree, async (worktree) => {
      await worktree.checkout(draft);
      await worktree.tag(${JSON.stringify(TAG)});
      writeFileSync(worktree.path + "/half.txt", "half");
      console.log(worktree.path);
      await new Promise((resolve) => setTimeout(resolve, 600_000));
    });`);
  const path = await run.firstLine;
  expect(await recovered(user)).toEqual([]);
  await run.kill();
  const [one, other] = await Promise.all([recovered(user), recovered(user)]);
  expect([...one, ...other]).toEqual([["issue-1", ["A half.txt"]]]);
  expect(existsSync(path)).toBe(false);
});

test("a version 1 tag opens, past the lock of a snapshot that was cut off", async () => {
  const user = workspaceProject();
  deadRun(user, {
    "1.tag": tagFile(user.draftOf().tree, false),
    "1.index.lock": "",
    "1/README.md": "x",
    "1/.env": "x",
  });
  expect(await recovered(user)).toEqual([["task", ["M README.md"]]]);
});

test("files that Ralph was in the middle of changing are not work", async () => {
  const user = workspaceProject();
  deadRun(user, { "1.tag": tagFile(user.draftOf().tree, true), "1/half-made": "x" });
  expect(await recovered(user)).toEqual([["task", []]]);
});

test("work stays until a run has saved it", async () => {
  const user = workspaceProject();
  deadRun(user, { "1.tag": tagFile(user.draftOf().tree, false), "1/README.md": "x" });
  const { workspace } = await user.open();
  await expect(workspace.recover(() => Promise.reject(new Error("Disk full")))).rejects.toThrow("Disk full");
  await workspace.close();
  expect(await recovered(user)).toEqual([["task", ["M README.md"]]]);
});

test("a worktree whose work was not saved is neither lent again nor removed", async () => {
  const user = workspaceProject();
  const { workspace, checkout, agent } = await user.open();
  const kept = await workspace.use("", async (worktree) => {
    await worktree.checkout(user.draftOf());
    await worktree.tag(TAG);
    await agent(worktree, "touch half.txt");
    return worktree.path;
  });
  expect((await checkout()).path).not.toBe(kept);
  await workspace.close();
  expect(await recovered(user)).toEqual([["issue-1", ["A half.txt"]]]);
});

test("work that a run failed to save is handed over in the same run, once the disk has room", async () => {
  const user = workspaceProject();
  const { workspace } = await user.open();
  const draft = user.draftOf();
  await workspace.use(draft.tree, async (worktree) => {
    await worktree.checkout(draft);
    await worktree.tag(TAG);
    writeFiles(worktree.path, { "half.txt": "half" });
  });
  await expect(workspace.recover(() => Promise.reject(new Error("ENOSPC")))).rejects.toThrow("ENOSPC");

  const saved: string[][] = [];
  for (const _ of [1, 2]) await workspace.recover(async (_tag, { tree }) => void saved.push(user.changes(tree)));
  expect(saved).toEqual([["A half.txt"]]);
});
