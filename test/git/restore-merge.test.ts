import { expect, test } from "vitest";
import { collectWork } from "../../src/engine/steps/collect-work.ts";
import { startingPoint } from "../../src/engine/steps/starting-point.ts";
import { Git } from "../../src/git/git.ts";
import { GitRepository } from "../../src/git/repository.ts";
import type { Work } from "../../src/model/progress.ts";
import { workspaceProject } from "../workspace/fixture.ts";

const lines = (first: string, last: string) => `${first}\n2\n3\n4\n5\n6\n7\n8\n${last}\n`;
const RESOLVE = `sed -e '/^[<=>]/d' -e /theirs/d -e s/ours/both/ both > t; mv t both`;

/** The branch and the target conflict in the first line of `both`. All else that the target did merges cleanly. */
async function conflict(
  onBranch: Record<string, string> = { both: lines("ours", "9") },
  onTarget: Record<string, string> = { both: lines("theirs", "clean"), edited: lines("1", "clean"), added: "clean\n" },
) {
  const user = workspaceProject({ both: lines("1", "9"), edited: lines("1", "9"), removed: "old\n" });
  const head = user.commit(onBranch);
  user.git("switch", "--detach", "HEAD~");
  user.git("rm", "removed");
  const target = user.commit(onTarget);
  const repository = new GitRepository(new Git(user.project));
  const { agent, checkout } = await user.open();

  /** One call that runs the script, going on from `work`. */
  async function call(script: string, work?: Work) {
    const start = await startingPoint(repository, { work, head, target, withTarget: true });
    const worktree = await checkout();
    await worktree.checkout(start, start.conflicts);
    await agent(worktree, script);
    const task = { key: "issue-1", name: "#1" };
    const { tree, conflicts } = await collectWork(
      { repository, emit() {} },
      task,
      { ...start, mode: "merge" },
      await worktree.snapshot(),
    );
    const names = user.git("ls-tree", "--name-only", tree).split("\n");
    const files = Object.fromEntries(names.map((name) => [name, `${user.git("show", `${tree}:${name}`)}\n`]));
    const commit = await repository.commit({ tree, parents: start.parents }, "Unfinished");
    return { files, conflicts, work: { commit, onto: head, sealed: false } as Work };
  }
  return call;
}

const MERGED = { both: lines("both", "clean"), edited: lines("1", "clean"), added: "clean\n" };

test.each<[string, string, Record<string, string>]>([
  ["merge --abort", "git merge --abort; sed s/ours/both/ both > t; mv t both", {}],
  ["reset --hard", "git reset -q --hard; sed s/ours/both/ both > t; mv t both", {}],
  ["stash", "git add .; git stash -q; sed s/ours/both/ both > t; mv t both", {}],
  ["checkout --ours", "git checkout -q --ours .", { both: lines("ours", "clean") }],
  ["checkout HEAD", "git checkout -q HEAD -- .; rm added", { both: lines("ours", "clean") }],
  [
    "an abort and an edit elsewhere in a merged file",
    "git merge --abort; sed s/ours/both/ both > t; mv t both; sed s/1/mine/ edited > t; mv t edited",
    { edited: lines("mine", "clean") },
  ],
  [
    "deliberate edits to merged lines",
    `${RESOLVE}; echo adapted > added; sed s/clean/adapted/ edited > t; mv t edited`,
    { added: "adapted\n", edited: lines("1", "adapted") },
  ],
])("what merged cleanly and what the agent meant both outlast %s", async (_name, script, expected) => {
  const { files, conflicts } = await (await conflict())(script);
  expect([files, conflicts]).toEqual([{ ...MERGED, ...expected }, []]);
});

test("after an abort, an unresolved file and an edit to lines that the agent never saw have conflicts", async () => {
  const { files, conflicts } = await (await conflict())("git merge --abort; echo mine >> edited");
  expect(conflicts).toEqual(["both", "edited"]);
  expect(files).toMatchObject({
    both: expect.stringMatching(/^<{7}[^]*theirs/),
    edited: expect.stringMatching(/mine\n={7}\nclean/),
  });
});

test.each<[string, string, object]>([
  ["checkout --theirs", "git checkout -q --theirs .", { both: lines("theirs", "mine"), own: "mine\n" }],
  [
    "a reset to the target",
    "git reset -q --hard MERGE_HEAD; sed s/theirs/both/ both > t; mv t both",
    { both: lines("both", "mine"), own: "mine\n" },
  ],
  ["a deliberate deletion", "git checkout -q --ours .; rm own", { both: lines("ours", "mine") }],
])("the branch's own side after %s", async (_name, script, expected) => {
  const call = await conflict({ both: lines("ours", "mine"), own: "mine\n" }, { both: lines("theirs", "9") });
  expect((await call(script)).files).toEqual({ edited: lines("1", "9"), ...expected });
});

test("a later call cannot abort the merge that an earlier one began", async () => {
  const call = await conflict();
  const { work } = await call("true");
  expect((await call("git merge --abort; sed s/ours/both/ both > t; mv t both", work)).files).toEqual(MERGED);
});
