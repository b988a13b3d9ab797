import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { workspaceProject } from "./fixture.ts";

const FILES = { "a.txt": "a\n", "src/b.txt": "b\n", ".gitignore": "*.log\n" };

test.each<[string, string, string[]]>([
  ["nothing", "true", []],
  ["edits, additions and deletions", "echo x > a.txt; echo x > new; rm -r src", ["M a.txt", "A new", "D src/b.txt"]],
  ["a commit on another branch", "git switch -qc mine; echo x > a.txt; git commit -qam x", ["M a.txt"]],
  ["an edit that git was told to overlook", "git update-index --assume-unchanged a.txt; echo x > a.txt", ["M a.txt"]],
  ["an edit that keeps size and date", "cp -p a.txt t; echo x > a.txt; touch -r t a.txt; rm t", ["M a.txt"]],
  ["a deleted .git", "rm -rf .git; echo x > a.txt", ["M a.txt"]],
  ["a stale lock", "touch .git/index.lock; echo x > a.txt", ["M a.txt"]],
  ["an ignored file", "echo x > debug.log", []],
  ["a new mode and a link", "chmod +x a.txt; ln -s a.txt link", ["M a.txt", "A link"]],
  [
    "a file and a folder swapped",
    "rm -r a.txt src; mkdir a.txt; echo x > a.txt/c; echo x > src",
    ["D a.txt", "A a.txt/c", "A src", "D src/b.txt"],
  ],
  ["a folder replaced by a link", "mv src lib; ln -s lib src", ["A lib/b.txt", "A src", "D src/b.txt"]],
  ["a new repository inside", "git init -q crate; echo x > crate/lib.rs", ["A crate/lib.rs"]],
  ["a repository in a tracked folder", "git init -q src; echo x > src/c.txt", ["A src/c.txt"]],
  ["a repository in place of a file", "rm a.txt; git init -q a.txt; echo x > a.txt/c", ["D a.txt", "A a.txt/c"]],
  ["a pipe", "mkfifo pipe; rm a.txt; mkfifo a.txt", ["D a.txt"]],
  [
    "odd names",
    String.raw`touch -- -n ':(top)*' "$(printf 'caf\351')"`,
    ["A -n", "A :(top)*", String.raw`A "caf\351"`],
  ],
])("a snapshot takes the files as they are after %s", async (_name, script, expected) => {
  expect(await workspaceProject(FILES).changesAfter(script)).toEqual(expected);
});

test("an edit to a reserved file is dropped", async () => {
  const script = "echo x > a.txt; echo x > src/b.txt; echo x > src/c.txt";
  expect(await workspaceProject(FILES).changesAfter(script, ["./src/"])).toEqual(["M a.txt"]);
});

test("the agent's git leaves the user's repository as it was", async () => {
  const { changesAfter, git } = workspaceProject(FILES);
  const state = () => [
    git("for-each-ref"),
    git("config", "--local", "--list"),
    git("status", "--short"),
    git("worktree", "list"),
  ];
  const before = state();
  await changesAfter("git config user.name Other; git branch b; git tag v1; echo x > a.txt; git stash -q");
  expect(state()).toEqual(before);
});

test("no setting that the agent gives git runs a program for Ralph", async () => {
  const { changesAfter, home } = workspaceProject(FILES);
  const settings = `git config core.fsmonitor 'touch ${home}/ran'; git config filter.x.clean 'touch ${home}/ran'`;
  await changesAfter(`echo '* filter=x' > .gitattributes; ${settings}; git init -q in; cd in; touch f; ${settings}`);
  expect(existsSync(join(home, "ran"))).toBe(false);
});

test("a filter of the user's runs the user's copy of its script", async () => {
  const { git, commit, open } = workspaceProject({ "filter.sh": "tr a-z A-Z\n" });
  commit({ ".gitattributes": "*.up filter=upper\n" });
  git("config", "filter.upper.clean", "sh filter.sh");
  const { agent, checkout } = await open();
  const worktree = await checkout();
  await agent(worktree, "echo 'echo changed' > filter.sh; echo quiet > a.up");
  expect(git("show", `${(await worktree.snapshot()).tree}:a.up`)).toBe("QUIET");
});

test("a checkout removes all that the last agent left, and follows none of its links", async () => {
  const { open, home } = workspaceProject(FILES);
  const { agent, checkout } = await open();
  const mess = `mkdir ${home}/out; rm -r src .git; ln -s ${home}/out src; ln -s ${home}/out .git`;
  await agent(
    await checkout(),
    `${mess}; echo x > a.txt; touch new old.log; git init -q in; mkdir -p shut/in; chmod 0 shut`,
  );
  const worktree = await checkout();
  expect(readdirSync(worktree.path).sort()).toEqual([".git", ".gitignore", "a.txt", "src"]);
  expect(await agent(worktree, "cat a.txt src/b.txt; git status --short")).toBe("a\nb");
  expect(readdirSync(join(home, "out"))).toEqual([]);
});

test("a file that is not in the encoding that its attributes name is saved all the same", async () => {
  const { open, git, changes } = workspaceProject({ ".gitattributes": "*.ps1 working-tree-encoding=UTF-16\n" });
  const { agent, checkout } = await open();
  const worktree = await checkout();
  await agent(worktree, String.raw`echo wrong > a.ps1; printf '\377\376r\0' > b.ps1`);
  const tree = (await worktree.snapshot()).tree;
  expect(changes(tree)).toEqual(["A a.ps1", "A b.ps1"]);
  expect([git("show", `${tree}:a.ps1`), git("show", `${tree}:b.ps1`)]).toEqual(["wrong", "r"]);
});
