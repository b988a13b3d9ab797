import { expect, test } from "vitest";
import type { Result } from "../../support/github/model/ci.ts";
import { propose, setUp, taskOf } from "./support.ts";

async function withJobs(count: number, jobOf: (n: number) => [name: string, result: Result]) {
  const jobs = Array.from({ length: count }, (_, n) => jobOf(n)).map(([name, result]) => [name, () => result]);
  const stage = await setUp({ ci: Object.fromEntries(jobs) });
  const issue = stage.repo.openIssue();
  const pull = propose(issue);
  const source = await stage.open();
  const failed = async () => (await taskOf(source, issue)).change!.checks;
  return { ...stage, pull, ci: source.ci!, failed };
}

test("300 failed checks give their distinct errors, for a bounded number of requests", async () => {
  const animals = ["okapi", "ibex", "tapir"];
  const { ci, failed, requestsOf } = await withJobs(300, (n) =>
    n === 217
      ? ["lint", { failure: "Unused variable gnu" }]
      : [`test (${n})`, { failure: `Expected ${animals[n % 3]}\nFinished in ${n}.5s` }],
  );
  const checks = await failed();
  let failures: Awaited<ReturnType<typeof ci.explain>> = [];
  expect((await requestsOf(async () => (failures = await ci.explain(checks)))).length).toBeLessThanOrEqual(90);
  const errors = failures.map(({ text }) => /okapi|ibex|tapir|gnu/.exec(text ?? "")?.[0] ?? "unread");
  expect(errors.toSorted()).toEqual(["gnu", "ibex", "okapi", "tapir", "unread"]);
  expect(failures.flatMap((failure) => failure.checks)).toHaveLength(300);
  expect(await requestsOf(() => ci.rerun(checks))).toHaveLength(1);
});

test("the one job that failed is found among those that it cancelled", async () => {
  const { ci, failed } = await withJobs(100, (n) => [`test (${n})`, n === 77 ? { failure: "okapi" } : "cancelled"]);
  const [first] = await ci.explain(await failed());
  expect(first).toMatchObject({ checks: [{ name: "test (77)" }], text: expect.stringContaining("okapi") });
});

test("more than ten failed workflows are not re-run", async () => {
  const { repo, pull, ci, failed, github } = await withJobs(1, () => ["test", { failure: "okapi" }]);
  for (let n = 0; n < 10; n++) repo.ci.startAgain(pull.head, repo, `workflow-${n}`);
  expect([await ci.rerun(await failed()), github.writes]).toEqual([false, []]);
});
