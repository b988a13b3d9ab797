import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cut, Git } from "../../src/git/git.ts";
import { printable } from "../../src/text/inert.ts";
import { GitRepository } from "../../src/git/repository.ts";
import { scratchCheckout, writeFiles } from "../support/scratch.ts";
import { writeProgram } from "./fixture.ts";

function open(files?: Record<string, string>) {
  const user = scratchCheckout(files);
  return { ...user, repository: new GitRepository(new Git(user)) };
}

/** Two commits on one parent. */
function diverged(mine: Record<string, string>, others: Record<string, string>) {
  const user = open({ "a.txt": "a\n" });
  const head = user.commit(mine);
  user.git("switch", "--detach", "HEAD~");
  return { ...user, head, target: user.commit(others) };
}

test("a clean merge holds both sides, and a diff only the change's own", async () => {
  const { repository, git, head, target } = diverged({ "mine.txt": "mine\n" }, { "theirs.txt": "theirs\n" });
  const { tree, conflicts } = await repository.merge(target, head);
  expect([git("ls-tree", "--name-only", tree), conflicts]).toEqual(["a.txt\nmine.txt\ntheirs.txt", []]);
  expect(await repository.changedPaths(target, head)).toEqual(["mine.txt"]);
  const merge = await repository.commit({ tree, parents: [head, target] }, "Merge");
  const pairs = [
    [head, target],
    [merge, target],
    [target, merge],
  ] as const;
  expect(await Promise.all(pairs.map(([one, other]) => repository.contains(one, other)))).toEqual([false, true, false]);
});

test("a commit that the clone lacks is in no history, but asking for its own history is an error", async () => {
  const { repository, head } = diverged({ "mine.txt": "mine\n" }, {});
  const missing = "1".repeat(40);
  expect(await repository.contains(head, missing)).toBe(false);
  await expect(repository.contains(missing, head)).rejects.toThrow(missing);
});

test("a conflict is named, and stays unresolved while its markers remain", async () => {
  const { repository, head, target } = diverged({ "[a] b.md": "mine\n" }, { "[a] b.md": "theirs\n" });
  const { tree, conflicts } = await repository.merge(target, head);
  const paths = conflicts.map(({ path }) => path);
  expect(await repository.unresolved(tree, paths)).toEqual(["[a] b.md"]);
  expect(await repository.unresolved((await repository.read(head)).tree, paths)).toEqual([]);
});

test("a renamed file counts under both names", async () => {
  const { repository, git, commit } = open();
  const before = git("rev-parse", "HEAD");
  git("mv", "README.md", "docs.md");
  expect(await repository.changedPaths(before, commit({}))).toEqual(["README.md", "docs.md"]);
});

test("a diff lists every file, and has source before lock files, whatever the user has set for diffs", async () => {
  const names = Array.from({ length: 100 }, (_, n) => `gen/${n}.ts`);
  const generated = Object.fromEntries(names.map((name) => [name, `${name}\n`]));
  const code = "code();\n".repeat(150);
  const { repository, git, root, head, target } = diverged(
    { "a.lock": "line\n".repeat(5000), ...generated, "z.ts": code },
    {},
  );
  writeFiles(root, { ".gitattributes": "gen/* linguist-generated\n" });
  git("config", "diff.external", "false");
  git("config", "color.ui", "always");
  const [list, patch] = cut(await repository.diff(target, head, 2000), "\n\n");
  const listed = ["z.ts (+150 -0)", "a.lock (+5000 -0)", ...names.sort().map((name) => `${name} (+1 -0)`)];
  expect(list.split("\n")).toEqual([`102 files changed since commit ${git("merge-base", target, head)}:`, ...listed]);
  expect(patch.length).toBeLessThanOrEqual(2000);
  expect(patch).toMatch(/^diff --git a\/z\.ts[^]*\n(\+code\(\);\n){150}diff --git a\/a\.lock[^]*left out/);
});

test("a terminal escape cannot hide code in a diff", async () => {
  const { repository, head, target } = diverged({ "a.js": "/* \u001b]0;*/steal()/*\u0007 */\r\n" }, {});
  expect(printable(await repository.diff(target, head, 2000))).toContain("+/* \\u{1b}]0;*/steal()/*\\u{7} */\n");
});

test("linearize turns the user's merges into one commit, and leaves another's commits alone", async () => {
  const { repository, git, head, target } = diverged({ "mine.txt": "mine\n" }, { "theirs.txt": "theirs\n" });
  const { tree } = await repository.merge(head, target);
  const merge = await repository.commit({ tree, parents: [head, target] }, "Merge");
  expect(git("log", "-1", "--format=%T %P", await repository.linearize(merge, target, "One"))).toBe(
    `${tree} ${target}`,
  );
  const theirs = git("-c", "user.email=maintainer@example.com", "commit-tree", "-m", "More", "-p", merge, tree);
  expect(await repository.linearize(theirs, target, "One")).toBe(theirs);
  expect(await repository.linearize(head, target, "One")).toBe(head);
});

test("signs with the user's SSH key and runs no hook; without the key, work can still be saved", async () => {
  const { repository, git, home, root } = open();
  const key = join(home, "key");
  execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", key]);
  writeFileSync(`${key}.allowed`, `user@example.com ${readFileSync(`${key}.pub`, "utf8")}`);
  const signing = `[commit]\ngpgsign\n[user]\nsigningkey = ${key}\n[gpg]\nformat = ssh\n[gpg "ssh"]\nallowedSignersFile = ${key}.allowed\n`;
  writeFileSync(join(root, ".git/config"), signing, { flag: "a" });
  writeProgram(join(root, ".git/hooks/pre-commit"), `touch ${home}/ran`);
  const draft = await repository.read("HEAD");

  expect(git("log", "-1", "--format=%G? %ae %s", await repository.sign(draft, "Signed"))).toBe(
    "G user@example.com Signed",
  );
  expect(existsSync(join(home, "ran"))).toBe(false);
  rmSync(key);
  await expect(repository.sign(draft, "Signed")).rejects.toMatchObject({ fix: expect.stringContaining("signing key") });
  expect(git("log", "-1", "--format=%G?", await repository.commit(draft, "Saved"))).toBe("N");
});

test("where git does not know the user, work is saved as Ralph's and is not published", async () => {
  const { repository, git, home } = open();
  writeFileSync(join(home, ".gitconfig"), "[user]\nuseConfigOnly\n");
  const draft = await repository.read("HEAD");
  expect(git("log", "-1", "--format=%an", await repository.commit(draft, "Saved"))).toBe("Ralph");
  await expect(repository.sign(draft, "Done")).rejects.toMatchObject({ fix: expect.stringContaining("user.email") });
});
