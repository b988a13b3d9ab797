import { expect, test } from "vitest";
import { land } from "../../support/github/model/merging.ts";
import { propose, setUp, taskOf } from "./support.ts";

const SLOW = ".github/workflows/slow.yml";

/** A pull request on which the workflow "CI" has run, in a repository with a second workflow file. */
async function withSlow(text: string, options: Parameters<typeof setUp>[0] = {}) {
  const stage = await setUp({ ci: { test: () => "success" }, files: { [SLOW]: `name: Slow\n${text}` }, ...options });
  const issue = stage.repo.openIssue();
  const pull = propose(issue, { draft: true });
  const source = await stage.open();
  async function missing() {
    const { checks, uncertainChecks } = (await taskOf(source, issue)).change!;
    const pending = checks.filter(({ state }) => state === "pending").map(({ name }) => `await ${name}`);
    return [...pending, ...uncertainChecks.map((name) => `perhaps ${name}`)];
  }
  return { ...stage, pull, missing };
}

test("a slow workflow is awaited by name while a fast one with a job of the same name is green", async () => {
  const { repo, pull, missing } = await withSlow("on: pull_request\njobs: { test: {} }");
  expect(await missing()).toEqual(['await the workflow "Slow"']);
  repo.ci.startAgain(pull.head, repo, "slow");
  expect(await missing()).toEqual([]);
});

test("a workflow is awaited only once the change touches its paths", async () => {
  const { repo, pull, missing } = await withSlow("on: { pull_request: { paths: ['src/**'] } }");
  expect(await missing()).toEqual([]);
  repo.commit({ "src/ü b.ts": "" }, { branch: pull.headRef });
  expect(await missing()).toEqual(['await the workflow "Slow"']);
  repo.commit({ "src/c.ts": "" }, { branch: pull.headRef, message: "Tidy [skip ci]" });
  expect(await missing()).toEqual([]);
});

test("a run from a stranger's fork does not stand in for the awaited one", async () => {
  const { repo, github, pull, missing } = await withSlow("on: pull_request");
  repo.ci.startAgain(pull.head, github.createRepository({ name: "stranger/app", parent: repo }), "slow");
  expect(await missing()).toEqual(['await the workflow "Slow"']);
});

test("a workflow that is turned off or ignored is not awaited", async () => {
  const [disabled, off, ignored] = [
    await withSlow("on: pull_request"),
    await withSlow("on: pull_request"),
    await withSlow("on: pull_request", { settings: { ignore_checks: ["slow"] } }),
  ];
  disabled.repo.ci.disabled.add(SLOW);
  off.repo.ci.enabled = false;
  expect([await disabled.missing(), await off.missing(), await ignored.missing()]).toEqual([[], [], []]);
});

test("a token that may not read runs still tells workflows apart", async () => {
  const { github, missing } = await withSlow("on: pull_request", {
    files: { [SLOW]: "name: Slow\non: pull_request", ".github/workflows/ci.yml": "name: CI\non: pull_request" },
  });
  github.intercept(/actions\//, () => ({ status: 403, body: { message: "Resource not accessible" } }), Infinity);
  expect(await missing()).toEqual(['await the workflow "Slow"']);
});

test.for([
  ["[opened, synchronize, ready_for_review]", 'await the workflow "Slow" on the ready pull request'],
  ["[opened, synchronize]", 'perhaps the jobs that the workflow "Slow" skipped on the draft'],
])("jobs that skipped the draft do not pass for tested, with the types %s", async ([types, expected]) => {
  const jobs = "jobs: { test: { if: github.event.pull_request.draft == false } }";
  const { repo, github, clock, pull, missing } = await withSlow(`on: { pull_request: { types: ${types} } }\n${jobs}`);
  repo.ci.jobs.test = () => "skipped";
  repo.ci.startAgain(pull.head, repo, "slow");
  github.tick();
  pull.markReady();
  await clock.sleep(10 * 60_000);
  expect(await missing()).toEqual([expected]);
  repo.ci.startAgain(pull.head, repo, "slow");
  expect(await missing()).toEqual([]);
});

test("a service seen on the target is remembered after a merge, until it reports under any of its names", async () => {
  const { repo, pull, missing } = await withSlow("on: workflow_dispatch");
  repo.ci.report(repo.head()!, { context: "travis-ci/push", state: "SUCCESS" });
  expect(await missing()).toEqual(['perhaps the check "travis-ci/push"']);
  repo.commit({ "merged.txt": "" });
  expect(await missing()).toEqual(['perhaps the check "travis-ci/push"']);
  repo.ci.report(pull.head, { context: "travis-ci/pr", state: "SUCCESS" });
  expect(await missing()).toEqual([]);
});

test.for([
  ["the merge alone", ["merge"], []],
  ["the head too", ["merge", "head"], ['perhaps the check "deploy"']],
  ["neither, as a new one has", [], ['perhaps the check "deploy"']],
] as const)("a service on the target that reported on %s of an earlier pull request", async ([, places, expected]) => {
  const { repo, missing } = await withSlow("on: workflow_dispatch");
  const earlier = propose(repo.openIssue());
  land(earlier, { by: "owner", method: "squash" });
  const commits = { head: earlier.head, merge: repo.head()! };
  for (const commit of [...places.map((place) => commits[place]), repo.commit({ "later.txt": "" })]) {
    repo.ci.report(commit, { context: "deploy", state: "SUCCESS" });
  }
  expect(await missing()).toEqual(expected);
});
