import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Git } from "../../src/git/git.ts";
import { GitRepository } from "../../src/git/repository.ts";
import { signal } from "../sandbox/fixture.ts";
import { sandboxIfPossible } from "../support/bubblewrap.ts";
import { scratchCheckout, writeFiles } from "../support/scratch.ts";
import { workspaceProject } from "./fixture.ts";

test("saved work shows as uncommitted changes on the project's history, with its tags", async () => {
  const { open, commit, draftOf, git } = workspaceProject({ "a.txt": "a\n" }, { sandbox: sandboxIfPossible() });
  git("tag", "--message=First", "v1");
  commit({ "a.txt": "b\n" });
  const { agent, checkout } = await open();
  const worktree = await checkout({ tree: draftOf().tree, parents: draftOf("HEAD~").parents });
  expect(await agent(worktree, "git status --short; git describe")).toBe("M  a.txt\nv1");
});

test("a merge with conflicts looks like one that git began", async () => {
  const { open, commit, git, project } = workspaceProject({ "é.txt": "base\n" });
  const ours = commit({ "é.txt": "ours\n" });
  git("switch", "--detach", "HEAD~");
  const theirs = commit({ "é.txt": "theirs\n" });
  const { tree, conflicts } = await new GitRepository(new Git(project)).merge(ours, theirs);
  const { agent, checkout } = await open();
  const worktree = await checkout();
  await worktree.checkout({ tree, parents: [ours, theirs] }, conflicts);
  expect(await agent(worktree, "git status --short")).toMatch(/^UU /);
  await agent(worktree, "git checkout -q --theirs é.txt; git commit -qam Merged");
  expect(git("show", `${(await worktree.snapshot()).tree}:é.txt`)).toBe("theirs");
});

test("the user's sparse checkout and line-end setting change nothing", async () => {
  const { open, git } = workspaceProject({ "in/a": "a\n", "out/b": "b\n" });
  git("sparse-checkout", "set", "in");
  git("config", "core.autocrlf", "true");
  const { agent, checkout } = await open();
  expect(await agent(await checkout(), "cat in/a out/b | wc -c")).toMatch(/^ *4$/);
});

test("worktrees are lent one at a time, preferring one that holds the tree, and are removed at the end", async () => {
  const { open, commit, draftOf, project } = workspaceProject();
  commit({ "b.txt": "b\n" });
  const { workspace, checkout } = await open();
  const [old, recent] = [draftOf("HEAD~"), draftOf()];
  const [first, second] = await Promise.all([checkout(old), checkout(recent)]);
  expect(first.path).not.toBe(second.path);
  for (const [draft, { path }] of [
    [old, first],
    [old, first],
    [recent, second],
  ] as const) {
    expect((await checkout(draft)).path).toBe(path);
  }
  await workspace.close();
  expect(readdirSync(join(project.stateDir, "worktrees"))).toEqual([]);
});

test("a submodule is filled from the user's, works with git, and edits in it are named", async () => {
  const { open, git, commit, changes } = workspaceProject(undefined, { sandbox: sandboxIfPossible() });
  const library = scratchCheckout({ "lib.txt": "library\n" });
  git("-c", "protocol.file.allow=always", "submodule", "add", library.root, "deps/lib");
  commit({});
  const { agent, checkout } = await open();
  const worktree = await checkout();
  expect(await agent(worktree, "git status --short; git -C deps/lib log --format=%s")).toBe("Start");
  const edits = await worktree.watchSubmodules();
  await agent(worktree, "touch deps/lib/lib.txt; mkdir deps/lib/__pycache__; touch deps/lib/__pycache__/a");
  expect(await edits()).toEqual([]);
  await agent(worktree, "echo x > deps/lib/lib.txt; echo x > deps/lib/new; echo x > own");
  expect(changes((await worktree.snapshot()).tree)).toEqual(["A own"]);
  expect(await edits()).toEqual(["deps/lib/lib.txt", "deps/lib/new"]);
  expect(await agent(await checkout(), "ls deps/lib; cat deps/lib/lib.txt")).toBe("lib.txt\nlibrary");
});

test("an edit in a submodule that setup cloned is named, and does not reach the gate", async () => {
  const setup = "[ -e lib/.git ] || { git init -q lib/inner; git init -q lib; echo good > lib/inner/a; }";
  const { open, git } = workspaceProject(undefined, { setup, test: "grep good lib/inner/a" });
  git("update-index", "--add", "--cacheinfo", `160000,${git("rev-parse", "HEAD")},lib`);
  git("commit", "--message=Add a submodule");
  const { agent, checkout } = await open();
  const worktree = await checkout();
  await worktree.prepare(signal);
  const edits = await worktree.watchSubmodules();
  await agent(worktree, "echo bad > lib/inner/a");
  expect(await edits()).toEqual(["lib/inner/a"]);
  await (await checkout()).prepare(signal);
  expect(await worktree.gate(signal)).toEqual({ passed: true });
});

test("files from `copy` and .worktreeinclude are there, are restored, and are never work", async () => {
  const files = { ".gitignore": ".env*\n*.pem\n.worktreeinclude\n" };
  const { open, root, changes } = workspaceProject(files, { copy: [".env.test", "local/*.json"] });
  writeFiles(root, {
    ".worktreeinclude": "*.pem\r\nnotes.txt\r\n",
    ".env.test": "1\n",
    ".env": "no\n",
    "keys/a.pem": "2\n",
    "local/a.json": "3\n",
    "notes.txt": "no\n",
  });
  const { agent, checkout } = await open();
  const worktree = await checkout();
  expect([".env", "notes.txt"].filter((name) => existsSync(join(worktree.path, name)))).toEqual([]);
  await agent(worktree, ": > .gitignore; echo x > .env.test; git add --force .");
  expect(changes((await worktree.snapshot()).tree)).toEqual(["M .gitignore"]);
  expect(await agent(await checkout(), "cat .env.test keys/a.pem local/a.json; git status --short")).toBe("1\n2\n3");
});
