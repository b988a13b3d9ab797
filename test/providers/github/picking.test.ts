import { expect, test } from "vitest";
import type { Source } from "../../../src/model/ports/source.ts";
import type { Issue } from "../../support/github/model/issue.ts";
import { propose, setUp, taskOf } from "./support.ts";

function fix({ repo, number }: Issue, by: string, base = repo.defaultBranch) {
  const head = `fix-${repo.topics.length}`;
  repo.commit({ [head]: "" }, { branch: head });
  return repo.openPull({ head, base, by, body: `Fixes #${number}` });
}

const reasons = async ({ backlog }: Source) => (await backlog.list([])).map(({ hold }) => hold?.why ?? "taken");

test("skip labels, assignees and maintainers' pull requests leave an issue alone, unless it is asked for", async () => {
  const { repo, open } = await setUp();
  const issues = [["WontFix"], [], [], ["bug"], [], []].map((labels) => repo.openIssue({ labels }));
  issues[1]!.assignees = ["maintainer"];
  for (let strangers = 0; strangers < 6; strangers++) fix(issues[2]!, "stranger");
  const pull = fix(issues[2]!, "maintainer");
  issues[3]!.assignees = ["owner"];
  fix(issues[4]!, "stranger");
  propose(issues[5]!);

  expect(await reasons(await open())).toEqual([
    "Labelled `wontfix`, which is in skip_labels.",
    "Assigned to maintainer.",
    `maintainer has an open pull request that closes it: #${pull.number}.`,
    ...Array(3).fill("taken"),
  ]);
  expect(await reasons(await open({ issue: [1, 2, 3] }))).toEqual(Array(3).fill("taken"));
  for (const issue of issues) issue.label("ralph");
  expect(await reasons(await open())).toEqual(Array(6).fill("taken"));
});

test("skip_labels replaces the default list, and in a feature a skipped task waits for a person", async () => {
  const { repo, open } = await setUp({ settings: { skip_labels: ["design"] } });
  for (const label of ["question", "design"]) repo.openIssue({ labels: [label, "prd/x"] });
  const tasks = await (await open({ label: "x" })).backlog.list([]);
  expect(tasks.map(({ hold }) => hold?.kind)).toEqual([undefined, "person"]);
});

test("a pull request into another branch, which GitHub does not link, is found before work starts", async () => {
  const { repo, open } = await setUp();
  repo.commit({ a: "" }, { branch: "develop" });
  const issue = repo.openIssue();
  fix(issue, "stranger", "develop");
  repo.openPull({ head: "develop", base: repo.defaultBranch, body: "See #1. <!-- Fixes #1 -->" }).close();
  const source = await open();
  expect((await taskOf(source, issue)).hold).toBeUndefined();
  fix(issue, "maintainer", "develop");
  expect((await taskOf(source, issue)).hold?.why).toContain("has an open pull request");
});

test("closing the maintainer's pull request frees the issue at the next poll", async () => {
  const { repo, github, open } = await setUp();
  const issue = repo.openIssue();
  github.tick();
  const pull = fix(issue, "maintainer");
  const source = await open();
  expect(await reasons(source)).not.toEqual(["taken"]);
  github.tick();
  pull.close();
  expect(await reasons(source)).toEqual(["taken"]);
});

test("a parent is no task, even if it is labelled or named, and even once its parts are done", async () => {
  const { repo, open } = await setUp();
  const parent = repo.openIssue({ labels: ["ralph"] });
  const child = repo.openIssue({ body: "## Parent\n\n#1" });
  const why = "It is the parent of #2, and so no task itself.";
  expect(await reasons(await open())).toEqual([why, "taken"]);
  child.close();
  expect(await reasons(await open())).toEqual([why]);
  expect((await taskOf(await open({ issue: 1 }), parent)).hold).toMatchObject({ kind: "person", why });
});

test("a stranger's issue makes a parent only once it is admitted, and a mere mention never does", async () => {
  const { repo, open } = await setUp();
  const parent = repo.openIssue();
  const claim = repo.openIssue({ body: "Part of #1", by: "stranger", labels: ["ralph"] });
  repo.openIssue({ body: "Part of #1", by: "stranger" }).close("stranger");
  repo.openIssue({ body: "Like #1" });
  const source = await open();
  expect([(await reasons(source))[0], (await taskOf(source, parent)).hold]).toEqual(["taken", undefined]);
  claim.label("prd/x");
  claim.close();
  expect((await taskOf(await open(), parent)).hold?.why).toContain("parent of #2");
});

test("every issue that is named and missing is reported", async () => {
  const { repo, open } = await setUp();
  repo.openIssue();
  await expect(open({ issue: [7, 1, 9] })).rejects.toThrow("has no issue #7, #9.");
});
