import { expect, test } from "vitest";
import * as faults from "../../support/github/faults.ts";
import type { Request } from "../../support/github/request.ts";
import { setUp, taskOf } from "./support.ts";

const REF = "refs/heads/ralph/issue-1";
const isPush = ({ kind, write }: Request) => kind === "git" && write;

async function readyToPush() {
  const stage = await setUp();
  const { refs } = await stage.connected();
  const commit = await refs.read("refs/heads/main");
  return { ...stage, push: () => refs.update(REF, commit, undefined) };
}

test.for<[string, (request: Request) => boolean, typeof faults.badGateway]>([
  ["a 401 as it starts", ({ kind, login }) => kind === "git" && login !== undefined, faults.badCredentials],
  ["a 401 as it sends", isPush, faults.badCredentials],
  ["a check for workflow files that times out", isPush, faults.workflowCheckTimeout],
])("a push rides out %s", async ([, which, fault]) => {
  const { github, repo, push } = await readyToPush();
  github.intercept(which, fault, 2);
  expect(await push()).toEqual({ kind: "done" });
  expect(repo.branches).toContain("ralph/issue-1");
});

test("a check for workflow files that always times out is not blamed on the account", async () => {
  const { github, push } = await readyToPush();
  github.intercept(isPush, faults.workflowCheckTimeout, Infinity);
  expect(await push()).toMatchObject({ kind: "refused", next: expect.stringContaining("kept timing out") });
});

test.for([
  [3, 1],
  [Infinity, 0],
])("a pull request that gets %d answers of 422 after the push is opened %d times", async ([times, pulls]) => {
  const { github, repo, open } = await setUp();
  const issue = repo.openIssue();
  repo.commit({ "task.txt": "Done\n" }, { branch: "ralph/issue-1" });
  github.intercept(/^POST .*\/pulls$/, faults.branchNotSeenYet, times);
  const source = await open();
  const opening = source.forge.open(await taskOf(source, issue), { title: "Feed the ibex", body: "Summary" });
  await (pulls ? opening : expect(opening).rejects.toThrow("GitHub refused a pull request"));
  expect(repo.pulls).toHaveLength(pulls);
});

test.for([
  ["a resource limit", faults.resourceLimit],
  ["a timeout", faults.queryTimeout],
] as const)("after %s, smaller pages and batches give the same backlog", async ([, fault]) => {
  const { github, repo, open } = await setUp();
  const done = Array.from({ length: 30 }, () => repo.openIssue());
  for (const issue of done) issue.close("maintainer");
  const issues = done.map(({ number }) => repo.openIssue({ body: `Depends on #${number}` }));
  const keys = issues.map(({ number }) => `issue-${number}`);
  const expected = await (await open()).backlog.list(keys);

  const isHeavy = ({ json: { query = "" } }: Request) =>
    /issues\(first: (100|50)|issue3:/.test(query) || query.match(/ item\d+:/g)?.length > 20;
  github.requests.length = 0;
  github.intercept(isHeavy, fault, Infinity);
  expect(await (await open()).backlog.list(keys)).toEqual(expected);
  expect(expected).toHaveLength(30);
  // Each query remembers its size, so it fails only while it shrinks.
  const failed = github.requests.filter(isHeavy).map(({ name }) => name);
  expect(failed.join()).toBe(
    "Overview,Overview,Issues,Issues,IssueDetails,IssueDetails,Dependencies,Dependencies,Dependencies",
  );
});
