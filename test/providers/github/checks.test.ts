import { expect, test } from "vitest";
import {
  checksOf,
  latestAttempts,
  type CheckAttempt,
  runsWithoutJobs,
} from "../../../src/providers/github/ci/checks.ts";
import { excerpt } from "../../../src/providers/github/ci/job-log.ts";

import type { Task } from "../../../src/model/task.ts";
import { lostReply } from "../../support/github/faults.ts";
import type { Result } from "../../support/github/model/ci.ts";
import { propose, setUp, taskOf } from "./support.ts";

const job = (id: number, name: string, state: CheckAttempt["state"], more = {}): CheckAttempt => ({
  origin: { kind: "check", id, run: 1 },
  name,
  state,
  workflow: "CI",
  event: "push",
  ...more,
});
const shown = (checks: { name: string; state: string }[]) => checks.map(({ name, state }) => `${name} ${state}`);
const checksOn = ({ change }: Task) => shown(change!.checks);

test("the newest run counts for each name, workflow and event", () => {
  const reports = [
    job(3, "test", "passed"),
    job(1, "test", "failed"),
    job(2, "test", "failed", { event: "pull_request" }),
    job(0, "test", "pending", { source: 2 }),
  ];
  expect(shown(latestAttempts(reports)).toSorted()).toEqual(["test failed", "test passed", "test pending"]);
});

test("ignored checks and Copilot's own are left out, and a missing required one is pending", () => {
  const names = ["test", "e2e (linux)", "Lint", "copilot-pull-request-reviewer"];
  const reports = names.map((name, id) => job(id, name, "failed"));
  expect(shown(checksOf(reports, ["test", "audit"], ["e2e", "CI / lint"]))).toEqual(["test failed", "audit pending"]);
});

test.for<[string | null, CheckAttempt["state"] | undefined, string[]]>([
  ["success", "passed", []],
  ["failure", "failed", []],
  [null, "pending", []],
  [null, "passed", ["CI pending"]],
  ["action_required", undefined, ["CI cannot-run"]],
  ["startup_failure", undefined, ["CI failed"]],
])("a workflow run that ends in %s, with a job that is %s, adds %j", ([conclusion, state, expected]) => {
  const run = { id: 1, attempt: 1, workflow: 1, name: "CI", event: "push", conclusion, url: "", at: 0, foreign: false };
  expect(shown(runsWithoutJobs([run], state ? [job(1, "test", state)] : []))).toEqual(expected);
});

test("a log is cut to what led up to its last error", () => {
  const lines = [
    ...Array<string>(5000).fill("noise"),
    "\u001b[31mokapi\u001b[0m",
    "##[error]Exit code 1",
    "Cleaning up",
  ];
  const text = excerpt(lines.map((line) => `2026-01-01T00:00:00.0000000Z ${line}\r\n`).join(""));
  expect(text).toMatch(/noise\nokapi\n##\[error\]Exit code 1$/);
  expect(text.length).toBeLessThan(11_000);
});

test("a run that awaits approval is found, though the rollup is empty", async () => {
  const { repo, open } = await setUp({ ci: { test: () => "action_required" } });
  const issue = repo.openIssue();
  propose(issue);
  const task = await taskOf(await open(), issue);
  expect(checksOn(task)).toEqual(["CI cannot-run"]);
  expect(task.change!.checks[0]!.hint).toContain("Actions' own token");
});

test("checks are expected only where something shows that CI exists", async () => {
  const { repo, open } = await setUp();
  const issue = repo.openIssue();
  const pull = propose(issue);
  const source = await open();
  expect((await taskOf(source, issue)).change?.uncertainChecks).toEqual([]);
  repo.ci.report(repo.head()!, { context: "jenkins", state: "FAILURE" });
  expect((await taskOf(source, issue)).change?.uncertainChecks).toHaveLength(1);
  expect(shown((await source.ci!.followTarget())[0]!.checks)).toEqual(["jenkins failed"]);

  repo.ci.report(pull.head, { context: "jenkins", state: "ERROR", description: "Out of disk" });
  const { checks } = (await taskOf(source, issue)).change!;
  expect([await source.ci!.rerun(checks), await source.ci!.explain(checks)]).toEqual([
    false,
    [{ checks, text: "Out of disk" }],
  ]);
});

test("a token that may not read checks still sees jobs, and never sees green where there is red", async () => {
  const { repo, github, open } = await setUp({
    checksReadable: false,
    ci: { test: ({ attempt }) => (attempt > 1 ? "success" : { failure: "okapi" }) },
  });
  const issue = repo.openIssue();
  const pull = propose(issue);
  const source = await open();
  const { checks } = (await taskOf(source, issue)).change!;
  expect(shown(checks)).toEqual(["test failed"]);
  expect((await source.ci!.explain(checks))[0]!.text).toContain("okapi");
  expect(await source.ci!.rerun(checks)).toBe(true);
  expect(checksOn(await taskOf(source, issue))).toEqual(["test passed"]);

  repo.ci.report(pull.head, { context: "another App", state: "FAILURE" });
  const hidden = () => ({ status: 200, body: { statuses: [] } });
  github.intercept(/\/status$/, hidden);
  expect(checksOn(await taskOf(source, issue))).toEqual(["test passed", "a check that this token cannot read pending"]);
});

test("a log that cannot be downloaded does not stop the fix", async () => {
  const { repo, github, open } = await setUp({ ci: { test: () => ({ failure: "okapi" }) } });
  const issue = repo.openIssue();
  propose(issue);
  github.intercept(/^GET \/logs/, lostReply, Infinity);
  const source = await open();
  expect((await source.ci!.explain((await taskOf(source, issue)).change!.checks))[0]!.text).toContain(
    "Its log cannot be read.",
  );
});

test("a job that was never started stops the run instead of going to the agent", async () => {
  const { repo, github, open } = await setUp({ ci: { test: () => ({ failure: "" }) } });
  const issue = repo.openIssue();
  propose(issue);
  const message = "The job was not started because recent account payments have failed.";
  github.intercept(/annotations$/, () => ({
    status: 200,
    body: [{ annotation_level: "failure", path: ".github", message }],
  }));
  const source = await open();
  await expect(source.ci!.explain((await taskOf(source, issue)).change!.checks)).rejects.toThrow(
    `CI cannot run: ${message}`,
  );
});

test("a later run that skips a job does not hide its failure, and a re-run that skips it does", async () => {
  const { repo, open } = await setUp({ ci: { test: () => ({ failure: "okapi" }) } });
  const issue = repo.openIssue();
  const pull = propose(issue);
  const source = await open();
  repo.ci.jobs.test = () => "skipped";

  repo.ci.startAgain(pull.head);
  expect(checksOn(await taskOf(source, issue))).toEqual(["test failed"]);
  repo.ci.workflowsOn(pull.head)[0]!.rerun();
  expect(checksOn(await taskOf(source, issue))).toEqual(["test passed"]);
});

test("the jobs of a run that a later one cancelled are no failures", async () => {
  const { repo, open } = await setUp({ ci: { "test (${{ matrix.os }})": () => "cancelled" } });
  const issue = repo.openIssue();
  const pull = propose(issue);
  delete repo.ci.jobs["test (${{ matrix.os }})"];
  repo.ci.jobs["test (linux)"] = () => "success";
  repo.ci.startAgain(pull.head);
  expect(checksOn(await taskOf(await open(), issue))).toEqual(["test (linux) passed"]);
});

test.for<[Result, Result, boolean, string]>([
  ["success", "action_required", true, "test passed"],
  [{ failure: "okapi" }, "success", true, "test failed"],
  [{ failure: "okapi" }, "success", false, "test failed"],
])(
  "after %j, a stranger's fork with the same commit and %j changes nothing",
  async ([ours, theirs, checksReadable, expected]) => {
    const { repo, github, open } = await setUp({ checksReadable, ci: { test: () => ours } });
    const issue = repo.openIssue();
    const pull = propose(issue);
    repo.ci.jobs.test = () => theirs;
    repo.ci.startAgain(pull.head, github.createRepository({ name: "stranger/app", parent: repo }));
    expect(checksOn(await taskOf(await open(), issue))).toEqual([expected]);
  },
);
