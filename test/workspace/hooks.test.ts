import { execFileSync } from "node:child_process";
import { cpSync, existsSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { signal, withSandbox } from "../sandbox/fixture.ts";
import { writeFiles } from "../support/scratch.ts";
import { workspaceProject } from "./fixture.ts";

type User = ReturnType<typeof workspaceProject>;
const HUSKY = resolve("node_modules/husky");

const install = (path: string, script: string) => writeFileSync(path, `#!/bin/sh\n${script}\n`, { mode: 0o755 });

async function commitAfter({ open, changes, draftOf }: User, script: string) {
  const { agent, checkout } = await open();
  const worktree = await checkout();
  expect(await worktree.prepare(signal)).toEqual({ passed: true });
  await agent(worktree, script);
  await worktree.checkout({ ...draftOf(), tree: (await worktree.snapshot()).tree });
  const outcome = await worktree.runHooks("Add a file", signal);
  return { ...outcome, changes: changes((await worktree.snapshot()).tree) };
}

test("hooks see the staged change, and may rewrite files and message", async () => {
  const user = workspaceProject();
  install(join(user.root, ".git/hooks/pre-commit"), "git diff --cached --name-only > list; git add list; touch junk");
  install(join(user.root, ".git/hooks/commit-msg"), 'echo "Files: $(cat list)" >> "$1"');
  expect(await commitAfter(user, "touch new")).toEqual({
    passed: true,
    message: "Add a file\nFiles: new",
    changes: ["A list", "A new"],
  });
});

test("an agent cannot switch the hooks off", async () => {
  const user = workspaceProject();
  install(join(user.root, ".git/hooks/pre-commit"), "echo No.; exit 1");
  const outcome = await commitAfter(
    user,
    "git config core.hooksPath /dev/null; cp /bin/true .git/hooks/pre-commit; touch new",
  );
  expect(outcome).toMatchObject({
    passed: false,
    output: expect.stringMatching(/pre-commit hook failed[^]*No\./),
    changes: ["A new"],
  });
});

withSandbox("hooks in the sandbox", () => {
  const HOOK = { ".husky/pre-commit": "! git diff --cached | grep TODO\n" };
  const refused = { passed: false, output: expect.stringContaining("+TODO") };

  test("a hook that links into the checkout runs, and cannot write there", async () => {
    const user = workspaceProject(undefined, { sandbox: "on" });
    install(join(user.root, "check.sh"), `touch ${user.root}/ran; echo Ran.; exit 1`);
    symlinkSync("../../check.sh", join(user.root, ".git/hooks/pre-commit"));
    expect(await commitAfter(user, "touch new")).toMatchObject({ output: expect.stringContaining("Ran.") });
    expect(existsSync(join(user.root, "ran"))).toBe(false);
  });

  test("a merged link that poses as a hook opens no folder", async () => {
    const user = workspaceProject({ ".hooks/keep": "" }, { sandbox: "on" });
    writeFiles(user.home, { "private/key": "dummy key" });
    symlinkSync(join(user.home, "private"), join(user.root, ".hooks/commit-msg"));
    install(join(user.root, ".hooks/pre-commit"), `cat ${user.home}/private/key; echo Ran.; exit 1`);
    user.commit({});
    user.git("config", "core.hooksPath", ".hooks");
    const outcome = await commitAfter(user, "rm -r .hooks");
    expect(outcome).toMatchObject({ output: expect.stringContaining("Ran.") });
    expect(JSON.stringify(outcome)).not.toContain("dummy key");
  });

  test("husky, installed by setup", async () => {
    const user = workspaceProject(HOOK, { sandbox: "on", setup: "node tools/husky/bin.js" });
    cpSync(HUSKY, join(user.root, "tools/husky"), { recursive: true });
    user.commit({});
    expect(await commitAfter(user, "echo TODO > new")).toMatchObject({ ...refused, changes: ["A new"] });
    expect(user.git("config", "--default=none", "core.hooksPath")).toBe("none");
  });

  test("husky, installed only in the user's checkout", async () => {
    const user = workspaceProject(HOOK, { sandbox: "on" });
    execFileSync(process.execPath, [join(HUSKY, "bin.js")], { cwd: user.root, env: user.env });
    expect(await commitAfter(user, "echo TODO > new")).toMatchObject(refused);
    expect(await commitAfter(user, "echo done > new")).toMatchObject({ passed: true });
  });
});
