import { join } from "node:path";
import { expect, test } from "vitest";
import { Git } from "../../src/git/git.ts";
import { FileProgressStore } from "../../src/git/progress-store.ts";
import { noProgress } from "../../src/model/progress.ts";
import { scratchCheckout, writeFiles } from "../support/scratch.ts";
import { withWork } from "./fixture.ts";

function open() {
  const user = scratchCheckout();
  const work = (message: string) => user.git("commit-tree", "-m", message, "-p", "HEAD", "HEAD^{tree}");
  return { ...user, work, store: new FileProgressStore(new Git(user), join(user.root, ".git")) };
}

test("saved work shows on the task's branch, and a finished task leaves nothing", async () => {
  const { store, git, work } = open();
  await store.save("issue-1", withWork(work("First")));
  const progress = withWork(work("Second"));
  await store.save("issue-1", progress);
  expect([await store.keys(), await store.load("issue-1")]).toEqual([["issue-1"], progress]);
  expect(git("log", "-1", "--format=%s", "ralph/issue-1")).toBe("Second");
  await store.remove("issue-1");
  expect([await store.load("issue-1"), git("for-each-ref", "--format=%(refname)")]).toEqual([
    noProgress,
    "refs/heads/main",
  ]);
});

test.each([
  ["has checked out", ["switch", "ralph/issue-1"]],
  ["has moved", ["branch", "--force", "ralph/issue-1", "main"]],
])("a branch that the user %s is theirs, and the work is kept all the same", async (_name, command) => {
  const { store, git, work } = open();
  await store.save("issue-1", withWork(work("First")));
  git(...command);
  const [theirs, second] = [git("rev-parse", "ralph/issue-1"), work("Second")];
  await store.save("issue-1", withWork(second));
  expect(git("for-each-ref", "--points-at", second)).toContain("refs/ralph/work/issue-1");
  await store.remove("issue-1");
  expect(git("rev-parse", "ralph/issue-1")).toBe(theirs);
});

test("shelving twice gives one branch", async () => {
  const { store, git, work } = open();
  const commit = work("Overtaken");
  const branch = await store.shelve("issue-1", commit);
  expect([await store.shelve("issue-1", commit), git("rev-parse", branch)]).toEqual([branch, commit]);
});

test("opens version 1, and names a file that it cannot open", async () => {
  const { store, root } = open();
  writeFiles(join(root, ".git/ralph/progress"), {
    "issue-1.json":
      '{"version":1,"savedAt":1,"progress":{"version":1,"attempts":{"implement":2},"rounds":1,"history":[]}}',
    "issue-2.json": '{"version":2}',
  });
  expect(await store.load("issue-1")).toMatchObject({ attempts: { implement: 2 }, rounds: 1 });
  await expect(store.load("issue-2")).rejects.toThrow(/issue-2\.json is damaged, or was written by a newer Ralph/);
});
