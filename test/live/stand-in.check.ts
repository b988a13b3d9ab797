import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { GitHub } from "../support/github/github.ts";
import type { Job } from "../support/github/model/ci.ts";
import type { Repository } from "../support/github/model/repository.ts";
import { CI_ERROR } from "./project.ts";
import { Report } from "./report.ts";

async function startGitHub() {
  const github = await GitHub.start();
  onTestFinished(async () => {
    await github.close();
    expect(github.problems).toEqual([]);
  });
  return github;
}

/** The environment is cleared, so that no real token or server can take the stand-in's place. */
function testLive({ site, name }: Repository) {
  const { PATH, VITEST } = process.env;
  const env = { PATH, VITEST, GH_TOKEN: site.tokenOf("owner"), GITHUB_API_URL: site.url };
  return execa(process.execPath, ["--import=tsx", "test/live/main.ts", name], {
    env,
    extendEnv: false,
    all: true,
    reject: false,
  });
}

test("every assumption holds on the stand-in", async () => {
  const github = await startGitHub();
  const tidy: Job = ({ commit }) =>
    repo.git.ask("grep", "UNTIDY", commit, "--", "src") ? { failure: CI_ERROR } : "success";
  const repo: Repository = github.createRepository({ empty: true, ci: { tidy } });
  const { exitCode, all } = await testLive(repo);
  console.log(all);
  expect(all).toMatch(/\n2\d assumptions hold, and 0 do not\.$/);
  expect(exitCode).toBe(0);
});

test.for(["a commit", "an issue"])("a repository with %s is refused untouched", async (content) => {
  const github = await startGitHub();
  const repo = github.createRepository({ empty: content === "an issue" });
  if (content === "an issue") repo.openIssue().close("maintainer");
  expect(await testLive(repo)).toMatchObject({ exitCode: 2, all: expect.stringContaining("acme/app is not empty") });
  expect(github.writes).toEqual([]);
});

test("an assumption that does not hold is reported with its reason, and the next is still tried", async () => {
  const lines: string[] = [];
  const report = new Report((line) => lines.push(line));
  await report.assume("first", () => Promise.reject(new Error("No.")));
  await report.assume("second", () => {});
  expect([lines, report.held, report.broken]).toEqual([["  ✗ first\n      No.", "  ✓ second"], 1, 1]);
});
