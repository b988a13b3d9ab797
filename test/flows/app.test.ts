import { dirname, join } from "node:path";
import { expect } from "vitest";
import { sandboxIfPossible } from "../support/bubblewrap.ts";
import { ralph } from "../support/cli.ts";
import { ALL_PERMISSIONS, App } from "../support/github/model/app.ts";
import { implement, test } from "../support/world.ts";

test("as a GitHub App, a run outlasts its token, and the agent sees no key", async ({ world, github, agent }) => {
  const sandbox = sandboxIfPossible();
  const { repo, user } = world.onGitHub({ settings: { sandbox } });
  const app = new App(github).install(repo);
  const file = join(user.home, "shared/app.pem");
  user.write({ [file]: app.privateKey, "../shared/notes.txt": "Not a secret" });
  user.configure({ sandbox_allow: { ...agent.sandboxAllow, read: [dirname(file)] } });
  Object.assign(user.env, { GH_TOKEN: undefined, RALPH_APP_ID: String(app.id), RALPH_APP_PRIVATE_KEY_FILE: file });
  const issue = repo.openIssue();
  let seen = "";
  agent.on("implement", async (call) => {
    seen = (await call.sh(sandbox === "on" ? `env; cat ${dirname(file)}/*` : "env")).output;
    github.tick(61 * 60_000);
    return implement(call);
  });

  const { output } = await user.ralph("run", "--verbose").exits(0);

  expect(issue.pulls).toMatchObject([{ state: "merged", author: app.login }]);
  expect([agent.story, app.tokens.length]).toEqual([["implement 1", "review 1"], 2]);
  expect(seen + output).not.toMatch(/PRIVATE.KEY|ghs_/);
  if (sandbox === "on") expect(seen).toContain("Not a secret");
});

test("doctor names the App, and what it may not do", async ({ world, github }) => {
  const { repo, user } = world.onGitHub();
  Object.assign(user.env, new App(github).install(repo, { ...ALL_PERMISSIONS, actions: "read" }).variables);
  const { stdout } = await ralph(["doctor"], user);
  expect(stdout).toMatch(/✓ github .* as night-shift\[bot\] with the token from the GitHub App \d+/);
  expect(stdout).toMatch(/! token +The App may not write Actions, so it cannot re-run a failed job/);
});

test("required signatures with no key stop a run before any call, and fail doctor", async ({
  world,
  github,
  agent,
}) => {
  const { repo, user } = world.onGitHub({ rules: { signatures: true } });
  repo.openIssue();
  const run = await user.ralph("run").exits(1);
  expect(run.stderr).toContain("require signed commits");
  expect([...agent.calls, ...github.writes]).toEqual([]);
  expect((await ralph(["doctor"], user)).stdout).toMatch(/✗ rules +The rules of main require signed commits/);
});
