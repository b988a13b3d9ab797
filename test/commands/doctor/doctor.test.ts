import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { findProgram } from "../../../src/process/find-program.ts";
import { sandboxStarts } from "../../support/bubblewrap.ts";
import { ralph } from "../../support/cli.ts";
import type { GitHub } from "../../support/github/github.ts";
import { scratch } from "../../support/scratch.ts";
import { test } from "../../support/world.ts";

/** The checks by name. The exit code must agree with them. */
async function examine(user: { root: string; env: NodeJS.ProcessEnv }, flags = ["--quick"]) {
  const { code, stdout, stderr } = await ralph(["doctor", "--json", ...flags], user);
  const { version, ready, checks } = JSON.parse(stdout);
  const sound = checks.every(({ status }: any) => status !== "failed");
  expect({ version, ready, code, stderr }).toEqual({ version: 1, ready: sound, code: sound ? 0 : 1, stderr: "" });
  return Object.fromEntries(checks.map((check: any) => [check.name, check]));
}

const notOk = (checks: Record<string, any>) =>
  Object.values(checks).flatMap(({ name, status }) => (status === "ok" ? [] : `${name} ${status}`));
const saying = (detail: string, fix: string) => ({
  detail: expect.stringContaining(detail),
  fix: expect.stringContaining(fix),
});

/** `undefined` is a fine-grained token, which has no scopes. */
function withScopes(github: GitHub, scopes: string | undefined) {
  github.intercept(
    /^GET \/repos\/\w+\/app$/,
    async (_request, serve) => {
      const { headers: _, ...reply } = await serve();
      return scopes === undefined ? reply : { ...reply, headers: { "x-oauth-scopes": scopes } };
    },
    Infinity,
  );
}

test("a sound project passes, with no write and no agent call", async ({ world, github, agent }) => {
  const { user } = world.onGitHub({ settings: { sandbox: sandboxStarts ? "on" : "off" } });
  const checks = await examine(user, []);
  expect(Object.keys(checks).join(", ")).toBe(
    "git, checkout, settings, modes, identity, signing, github, token, issues, push, target, rules, sandbox, agent scripted, tools, gate",
  );
  expect(notOk(checks)).toEqual([]);
  expect([...github.writes, ...agent.calls]).toEqual([]);
  expect(user.git("status", "--short")).toBe("");
});

test("finds every fault at once", async ({ world }) => {
  const { user } = world.onGitHub({
    hasIssues: false,
    permissions: {},
    settings: { base: "develop", upstream: "acme/gone", test: false, reviewer: "mine" },
  });
  user.configure({ agents: { scripted: { command: ["sh"] }, mine: { command: ["no-such-agent"] } } });
  user.write({ "../.gitconfig": "", "ralph/modes/review.md": "{{ISUE_NUMBER}}" });
  expect(await examine(user)).toMatchObject({
    gate: { status: "warning" },
    modes: saying("review.md:1", "ISSUE_NUMBER"),
    identity: saying("who you are", "user.email"),
    issues: saying("turned off", "/settings"),
    push: saying("may not push", "fork"),
    target: { status: "failed" },
    upstream: saying("acme/gone", "upstream"),
    "agent scripted": { status: "ok" },
    "agent mine": saying("no-such-agent", "[agents.mine]"),
  });
});

test("names a bad token without showing it, and goes on", async ({ world }) => {
  const { user } = world.onGitHub({ settings: { test: "TOKEN=a-token-that-is-wrong make" } });
  user.env.GH_TOKEN = "a-token-that-is-wrong";
  const { code, stdout } = await ralph(["doctor", "--quick"], user);
  expect(code).toBe(1);
  expect(stdout).toMatch(/^✗ github +.*does not accept the token from GH_TOKEN.*\n +→ Replace/m);
  expect(stdout).toMatch(/^- push +not checked[^]*^✓ agent scripted[^]*^1 check failed/m);
  expect(stdout + JSON.stringify(await examine(user))).not.toContain(user.env.GH_TOKEN);
});

test("does not wait for a GitHub that is down", async ({ world, github }) => {
  const { user } = world.onGitHub();
  github.intercept(/./, () => ({ status: 503 }), Infinity);
  expect((await examine(user)).github).toMatchObject(saying("out of reach", "network"));
  expect(github.requests).toHaveLength(1);
});

test.for([
  ["repo", "token warning", "workflow"],
  ["gist, workflow", "token failed", '"repo"'],
] as const)("a token with the scopes %s", async ([scopes, status, detail], { world, github }) => {
  withScopes(github, scopes);
  const checks = await examine(world.onGitHub().user);
  expect(notOk(checks)).toEqual([status]);
  expect(checks.token).toMatchObject(saying(detail, "GH_TOKEN"));
});

test("tries a fine-grained token, since GitHub does not list its rights", async ({ world, github }) => {
  const parent = github.createRepository();
  const { user } = world.onGitHub({ name: "owner/app", parent, settings: { upstream: parent.name } });
  withScopes(github, undefined);
  github.intercept(
    ({ path, query }) => path.endsWith("/status") || query.get("service") === "git-receive-pack",
    () => ({ status: 403, body: { message: "Resource not accessible by personal access token" } }),
    Infinity,
  );
  expect(await examine(user)).toMatchObject({
    token: saying("may not read Commit statuses.", "Pull requests"),
    push: saying("403", "Contents"),
    upstream: saying("one owner", "classic"),
  });
});

test("a fork needs its base only for work that stays in it", async ({ world, github }) => {
  const parent = github.createRepository();
  const { user } = world.onGitHub({ name: "owner/app", parent, settings: { upstream: parent.name, base: "next" } });
  expect(notOk(await examine(user))).toEqual(["target failed"]);
  parent.git.run(["branch", "next", "main"]);
  expect(notOk(await examine(user))).toEqual(["target warning"]);
});

test("warns of settings that would come to nothing", async ({ world, github }) => {
  const other = github.createRepository({ name: "acme/other" });
  const { user } = world.onGitHub({ settings: { require_label: "rlaph", upstream: other.name } });
  expect(await examine(user)).toMatchObject({
    issues: saying('no label "rlaph"', "require_label"),
    upstream: saying("not a fork", "remove `upstream`"),
  });
});

test("tries the signing key", async ({ world }) => {
  const user = world.local();
  const key = join(user.home, "key");
  user.git("config", "commit.gpgsign", "true");
  user.git("config", "gpg.format", "ssh");
  user.git("config", "user.signingkey", key);
  expect((await examine(user)).signing).toMatchObject(saying("could not sign", "commit.gpgsign"));
  execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", key]);
  expect((await examine(user)).signing).toMatchObject({ status: "ok", detail: "a trial commit was signed" });
});

test("with no GitHub remote, it checks the task files", async ({ world }) => {
  const user = world.local();
  expect(notOk(await examine(user))).toEqual(["backlog warning"]);

  const prd = (tasks: string) => ({
    "ralph/prds/a.md": `---\nid: PRD-1\ntitle: A\nstatus: active\ntasks:\n${tasks}---\n`,
  });
  user.write(prd("  - { id: T-1, title: One, status: todo }\n  - { id: T-2, title: Two, status: done }\n"));
  expect((await examine(user)).backlog).toMatchObject({
    status: "ok",
    detail: expect.stringContaining("1 open task "),
  });

  user.write(prd("  - { id: T-1\n"));
  user.git("switch", "--detach");
  expect(await examine(user)).toMatchObject({
    backlog: { status: "failed", detail: expect.stringMatching(/^ralph\/prds\/a\.md:\d/) },
    target: saying("No branch", "git switch"),
  });
});

test("broken settings stop only the checks that depend on them", async ({ world }) => {
  const { user } = world.onGitHub();
  user.configure({ tset: "make" });
  const checks = await examine(user);
  expect(notOk(checks)).toEqual([
    "settings failed",
    "sandbox skipped",
    "agents skipped",
    "tools skipped",
    "gate skipped",
  ]);
  expect(checks.settings).toMatchObject(saying("ralph.toml:", '"test"'));
});

test("starts no agent when the sandbox cannot start", async ({ world }) => {
  const user = world.local({ settings: { sandbox: "container" } });
  expect(notOk(await examine(user, []))).toEqual([
    "backlog warning",
    "sandbox failed",
    "agent scripted skipped",
    "gate skipped",
  ]);
  user.configure({ agent: "cluade" });
  expect((await examine(user)).agents).toMatchObject(saying("cluade", "claude"));
});

test("outside a checkout, it still answers in JSON", async () => {
  expect(notOk(await examine({ root: scratch(), env: { PATH: process.env.PATH } }))).toEqual(["checkout failed"]);
});

test("runs the gate on the target as GitHub has it, and shows what is running", async ({ world }) => {
  const { user } = world.onGitHub({ files: { "src/shared.txt": "BROKEN" }, settings: { setup: "true" } });
  user.commit({ "src/shared.txt": "Mended, but not pushed" });
  const { code, stdout, stderr } = await ralph(["doctor"], user);
  expect(code).toBe(1);
  expect(stdout).toMatch(/^✗ gate +It fails on main[^]*A test failed/m);
  expect(stderr).toMatch(/Running true[^]*Running sh test.sh/);
  expect((await examine(user)).gate).toMatchObject({ status: "ok", detail: expect.stringContaining("Not run") });
});

test.for([
  ["echo 2 passing", "ok", "Passed on"],
  ["echo Linted", "warning", "no test that ran"],
  ['! mkdir "$HOME/flaked" && echo 2 passing', "warning", "flaky"],
] as const)("a gate of %s", async ([command, status, detail], { world }) => {
  const user = world.local({ files: { "test/a.js": "" }, settings: { test: command } });
  expect((await examine(user, [])).gate).toMatchObject({ status, detail: expect.stringContaining(detail) });
});

test("names a missing tool, and a version that the project asks for", async ({ world }) => {
  const user = world.local({ files: { ".nvmrc": "99\n" }, settings: { test: "poetry run pytest" } });
  const bin = scratch();
  for (const program of ["git", "sh", "node"]) symlinkSync(findProgram(program, process.env.PATH)!, join(bin, program));
  user.env.PATH = bin;
  const problems = /needs poetry, which is not installed[^]*\.nvmrc asks for node 99/;
  expect((await examine(user)).tools).toMatchObject({ status: "failed", detail: expect.stringMatching(problems) });
  expect((await ralph(["init", "--yes"], user)).stdout).toMatch(problems);
});
