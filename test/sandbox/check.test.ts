import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { checkSandbox } from "../../src/sandbox/check.ts";
import { openSandbox } from "../../src/sandbox/open.ts";
import { sandboxIfPossible } from "../support/bubblewrap.ts";
import { ralph } from "../support/cli.ts";
import { writeFiles } from "../support/scratch.ts";
import { sandboxProject, TOKEN, withSandbox } from "./fixture.ts";

function userWithSecrets() {
  const user = sandboxProject();
  writeFiles(user.home, { ".ssh/id_ed25519": "dummy-key\n" });
  user.env.NPM_TOKEN = "dummy-npm-token-0123456789";
  user.project.secrets.add(user.env.NPM_TOKEN);
  return user;
}

test("the check names what a sandbox that confines nothing lets through, and leaves nothing behind", async () => {
  const { project, home, root } = userWithSecrets();
  const unconfined = await openSandbox({ ...project, config: { ...project.config, sandbox: "off" } });
  const { ok, detail } = await checkSandbox(project, unconfined);
  expect(ok).toBe(false);
  for (const breach of [
    `read ${home}/.ssh/id_ed25519`,
    `write to ${root}/.git/hooks`,
    "the secret in NPM_TOKEN",
    "reach a port",
  ]) {
    expect(detail).toContain(breach);
  }
  expect(readdirSync(root)).toEqual([".git", "README.md"]);
});

withSandbox("the check of the sandbox", () => {
  test("passes, and names what the user has opened", async () => {
    const { project, home } = userWithSecrets();
    const sandbox = await openSandbox(project);
    expect(await checkSandbox(project, sandbox)).toMatchObject({ ok: true });
    project.config.sandboxAllow = { read: [join(home, ".ssh")], write: [], env: ["NPM_TOKEN"], hosts: [] };
    expect(await checkSandbox(project, sandbox)).toEqual({
      ok: true,
      detail: expect.stringContaining(".ssh, NPM_TOKEN"),
    });
  });
});

test("with the sandbox off, a job gets all but GitHub's token, under any name, and git's location", async () => {
  const { project, env, sh } = sandboxProject({ sandbox: "off" });
  Object.assign(env, { ALIAS: `token ${TOKEN}`, GIT_DIR: project.gitDir, OTHER: "kept" });
  expect((await sh(await openSandbox(project), "echo $GH_TOKEN $ALIAS $GIT_DIR $OTHER")).output).toBe("kept\n");
});

test("ralph shell runs a command on a copy, passes on its exit code and keeps what it changed", async () => {
  const { root, env, git } = sandboxProject();
  const script = 'echo "$CI$GH_TOKEN" >> README.md; exit 4';
  const { code, stderr } = await ralph(["shell", "--", "sh", "-c", script], {
    root,
    env: { ...env, RALPH_SANDBOX: sandboxIfPossible() },
  });
  const [branch] = /ralph-shelved\/\S+\w/.exec(stderr)!;
  expect([code, git("status", "--short"), git("show", `${branch}:README.md`)]).toEqual([4, "", "# App\ntrue"]);
});
