import { expect, test } from "vitest";
import type { Source } from "../../../src/model/ports/source.ts";
import type { CheckAttempt, WorkflowRun as Run } from "../../../src/providers/github/ci/checks.ts";
import { isRetired } from "../../../src/providers/github/target/push-checks.ts";
import { type Result, WorkflowRun } from "../../support/github/model/ci.ts";
import { land } from "../../support/github/model/merging.ts";
import { propose, setUp } from "./support.ts";

const WORKFLOW = ".github/workflows/ci.yml";

async function follow(source: Source) {
  await source.backlog.list([]);
  return source.ci!.followTarget();
}

/** The checks on each commit, newest first. */
const shown = async (source: Source) =>
  (await follow(source)).map(({ checks }) =>
    checks.map(({ name, state, retried }) => `${name} ${state}${retried ? " again" : ""}`).join(),
  );

test("where no check runs on the target, following it costs no request", async () => {
  const { open, requestsOf } = await setUp({ files: { [WORKFLOW]: "on: pull_request\n" } });
  const source = await open();
  await source.backlog.list([]);
  expect(await requestsOf(async () => expect(await source.ci!.followTarget()).toEqual([]))).toEqual([]);
});

test.each([true, false])("results and re-runs are read (with the Checks API: %s)", async (checksReadable) => {
  const results: Result[] = ["success", "cancelled", "skipped", { failure: "Red" }, { failure: "Red" }];
  const { repo, open } = await setUp({ pushCi: { e2e: () => results.shift()! }, checksReadable });
  for (const text of ["1", "2", "3"]) repo.commit({ "file.txt": text });
  const source = await open();
  expect(await shown(source)).toEqual(["e2e failed", "", "e2e cancelled", "e2e passed"]);

  const [failed] = (await follow(source))[0]!.checks;
  await source.ci!.rerun([{ ...failed!, state: "failed" }]);
  expect((await shown(source))[0]).toBe("e2e failed again");
});

test("a workflow that must run is pending, and one that its paths leave out is not", async () => {
  const { repo, open } = await setUp({ files: { [WORKFLOW]: "on: { push: { paths: ['src/**'] } }\n" } });
  repo.commit({ "docs/a.md": "Words\n" });
  expect(await follow(await open())).toEqual([]);

  repo.commit({ "src/a.txt": "Code\n" });
  const [head, docs] = await follow(await open());
  expect(head).toMatchObject({ checks: [{ state: "pending" }], exempt: false });
  expect(docs).toMatchObject({ checks: [], exempt: true });
});

test("a run that starts late is seen, on the head and on a merge below it", async () => {
  const { repo, open, clock } = await setUp({ files: { [WORKFLOW]: "on: push\n" } });
  land(propose(repo.openIssue()), { by: "owner", method: "squash", message: "Task: #1" });
  const merge = repo.head()!;
  const source = await open();
  await follow(source);
  const head = repo.commit({ "file.txt": "Later\n" });
  await follow(source);
  await clock.sleep(4 * 60_000);
  expect((await shown(source)).slice(0, 2)).toEqual([`the workflow "${WORKFLOW}" pending`, ""]);

  repo.ci.jobsOnPush.e2e = () => ({ failure: "Red" });
  for (const commit of [merge, head]) repo.ci.workflows.push(new WorkflowRun(repo, commit, repo, "ci", "main"));
  expect((await shown(source)).slice(0, 2)).toEqual(["e2e failed", "e2e failed"]);
});

test("a failure no longer counts once its job is renamed, nor does a run that no push started", async () => {
  const pushCi = { old: (): Result => ({ failure: "Red" }) } as Record<string, () => Result>;
  const { repo, open } = await setUp({ ci: { lint: () => "success" }, pushCi });
  delete pushCi.old;
  pushCi.new = () => "success";
  const head = repo.commit({ "file.txt": "Renamed\n" });
  repo.ci.jobs.lint = () => ({ failure: "Red" });
  repo.ci.startAgain(head);

  expect(await shown(await open())).toEqual(["lint passed,new passed", "lint passed"]);
});

test.each([
  [null, false],
  ["success", true],
])("a job that a later run with the conclusion %s lacks is retired: %s", (conclusion, expected) => {
  const job = (name: string, state: string) => ({ name, state, source: 1, workflow: "CI" }) as CheckAttempt;
  const later = { attempts: [job("build", "passed")], runs: [{ workflow: 1, conclusion } as Run] };
  expect(isRetired(job("e2e", "failed"), [later])).toBe(expected);
});

test("a pull request that a person merged is no merge of Ralph's, and can still be reverted on request", async () => {
  const { repo, open } = await setUp({ pushCi: { e2e: () => "success" } });
  const issues = [repo.openIssue(), repo.openIssue()];
  const start = repo.head();
  land(propose(issues[0]!), { by: "owner", method: "squash", message: "Task: #1" });
  const first = repo.head()!;
  land(propose(issues[1]!), { by: "maintainer" });
  const source = await open();

  expect((await follow(source)).map(({ merge }) => merge?.name)).toEqual([undefined, "#1", undefined]);
  expect(await source.forge.mergesSince(first)).toMatchObject([
    { key: "issue-2", before: first },
    { key: "issue-1", commit: first, before: start },
  ]);
});

test.each([
  ["squash", undefined],
  ["merge", undefined],
  ["rebase", "#1"],
] as const)("a %s by hand under Ralph's account is told apart where its message allows", async (method, name) => {
  const { repo, open } = await setUp({ pushCi: { e2e: () => "success" } });
  const pull = propose(repo.openIssue());
  repo.commit({ "other.txt": "" });
  land(pull, { by: "owner", method });
  expect((await follow(await open()))[0]!.merge?.name).toBe(name);
});
