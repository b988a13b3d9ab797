import { expect } from "vitest";
import { thisProcess } from "../../../src/process/identity.ts";
import { ralph } from "../../support/cli.ts";
import { test } from "../../support/world.ts";

test("dead claims on GitHub are released, and with a bad token the rest is still tidied", async ({ world }) => {
  const { repo, user } = world.onGitHub();
  const owners = { dead: { ...thisProcess(), started: "long ago" }, live: thisProcess() };
  for (const [key, owner] of Object.entries(owners)) {
    const message = JSON.stringify({ version: 1, id: key, owner, at: Date.now() });
    const commit = user.git("commit-tree", "-m", message, "HEAD^{tree}");
    user.git("push", repo.git.path, `${commit}:refs/ralph/claims/task/${key}`);
  }
  user.git("branch", "ralph/issue-1");

  const refused = await ralph(["clean", "--yes"], { root: user.root, env: { ...user.env, GH_TOKEN: "dummy" } });
  expect(refused).toMatchObject({ code: 0, stdout: expect.stringMatching(/does not accept the token[^]*Did 1 of 1/) });

  expect((await ralph(["clean", "--yes"], user)).stdout).toContain(`dead claim on dead in ${repo.name}`);
  expect(repo.git.ask("for-each-ref", "--format=%(refname)", "refs/ralph")?.trim()).toBe("refs/ralph/claims/task/live");
});
