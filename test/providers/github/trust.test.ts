import { expect, test } from "vitest";
import { asShown } from "../../../src/providers/shared/hidden-text.ts";
import type { Issue } from "../../support/github/model/issue.ts";
import { land } from "../../support/github/model/merging.ts";
import { propose, setUp, taskOf } from "./support.ts";

test("a stranger's issue is admitted only by a maintainer's label on the text as it is", async () => {
  const { repo, github, open } = await setUp();
  const stories: Record<string, [admitted: boolean, ...steps: ((issue: Issue) => void)[]]> = {
    untouched: [false],
    "labelled by a template": [false, (issue) => issue.label("ralph", "stranger")],
    "labelled by a workflow": [false, (issue) => issue.label("ralph", "github-actions[bot]")],
    "labelled by a bot with a maintainer's name": [false, (issue) => issue.label("ralph", "maintainer[bot]")],
    "given another label": [false, (issue) => issue.label("bug")],
    labelled: [true, (issue) => issue.label("ralph")],
    "edited, then labelled": [true, (issue) => issue.edit("New"), (issue) => issue.label("ralph")],
    "labelled, then edited": [false, (issue) => issue.label("ralph"), (issue) => issue.edit("New")],
    "labelled, then renamed": [false, (issue) => issue.label("ralph"), (issue) => issue.rename("New")],
    "labelled and edited at once": [false, (issue) => (issue.label("ralph"), issue.edit("New"))],
    "labelled, then edited by a maintainer": [
      true,
      (issue) => issue.label("ralph"),
      (issue) => issue.edit("New", "owner"),
    ],
    "edited behind many edits by a maintainer": [
      false,
      (issue) => issue.label("ralph"),
      (issue) => Array.from({ length: 30 }, (_, n) => issue.edit(`${n}`, n === 0 ? "stranger" : "owner")),
    ],
    "labelled, then closed and reopened by its author": [
      false,
      (issue) => issue.label("ralph"),
      (issue) => (issue.close("stranger"), issue.reopen("stranger")),
    ],
    "or by a maintainer": [true, (issue) => issue.label("ralph"), (issue) => (issue.close(), issue.reopen())],
    "relabelled by a stranger": [
      false,
      (issue) => issue.label("ralph"),
      (issue) => (issue.unlabel("ralph"), issue.label("ralph", "stranger")),
    ],
  };
  for (const [, ...steps] of Object.values(stories)) {
    const issue = repo.openIssue({ by: "stranger" });
    for (const step of steps) {
      github.tick();
      step(issue);
    }
  }

  const tasks = await (await open()).backlog.list([]);

  const admitted = Object.keys(stories).map((name, index) => [name, !tasks[index]?.hold]);
  expect(admitted).toEqual(Object.entries(stories).map(([name, [expected]]) => [name, expected]));
  expect(tasks[0]?.hold).toMatchObject({ kind: "ignored", next: expect.stringContaining("add the label `ralph`") });
  expect(tasks[7]?.hold?.next).toContain("remove the label `ralph` and add it again");
});

test("`trusted` makes maintainers, and many authors cost one request", async () => {
  const { repo, open, requestsOf } = await setUp({ settings: { trusted: ["@Friend", "helper[bot]"] } });
  for (const by of ["friend", "helper[bot]", "maintainer", "helper"]) repo.openIssue({ by });
  for (let n = 0; n < 20; n++) repo.openIssue({ by: `stranger-${n}` });
  const { backlog } = await open();
  expect((await requestsOf(() => backlog.list([]))).filter((name) => name.includes("collaborators"))).toHaveLength(1);
  expect((await backlog.list([])).filter(({ hold }) => !hold).map(({ id }) => id)).toEqual(["1", "2", "3"]);
});

test("Actions' own account leaves markers, and admits nothing", async () => {
  const bot = "github-actions[bot]";
  const { repo, open } = await setUp({ as: bot, permissions: { [bot]: "write", maintainer: "write" } });
  const [byWorkflow, issue] = [repo.openIssue({ by: bot }), repo.openIssue()];
  const pull = propose(issue, { by: bot });
  pull.comment("<!-- RALPH-REVIEW: REQUEST_CHANGES -->\nWrong.", bot);
  pull.comment("/ralph A workflow repeats what a stranger said.", bot);
  const source = await open();
  expect((await taskOf(source, byWorkflow)).hold?.kind).toBe("ignored");
  expect((await taskOf(source, issue)).change).toMatchObject({ notes: [{ kind: "verdict" }], objection: undefined });
});

test("a token that can only read shows the backlog, and says what it cannot know", async () => {
  const { repo, github, open } = await setUp({ as: "stranger" });
  repo.openIssue();
  const [task] = await (await open({ write: false })).backlog.list([]);
  expect(task?.hold?.why).toBe("This token may not ask whether maintainer is a maintainer.");
  expect(github.writes).toEqual([]);
});

test("a run that may not ask who the maintainers are stops", async () => {
  const { repo, github, open } = await setUp();
  repo.openIssue();
  github.intercept(/permission$/, () => ({ status: 403, body: { message: "Resource not accessible" } }));
  await expect((await open()).backlog.list([])).rejects.toThrow("may not ask who the maintainers are");
});

test("a brief holds the text that was admitted, and only maintainers' words", async () => {
  const { repo, github, open } = await setUp();
  repo.openIssue({ by: "stranger", body: "STRANGER: a parent" });
  const issue = repo.openIssue({ by: "stranger", body: "Part of #1. Feed it.<!-- STRANGER: hidden -->" });
  issue.label("ralph");
  issue.comment("Use hay.");
  issue.comment("STRANGER", "stranger");
  issue.comment("Harmless").edit("STRANGER", "stranger");
  const source = await open();
  const task = await taskOf(source, issue);
  github.tick();
  issue.edit("STRANGER: too late");
  await source.backlog.list([]);

  expect(await source.backlog.brief(task)).toEqual({
    body: "Part of #1. Feed it.",
    comments: [{ role: "maintainer", author: "maintainer", text: "Use hay." }],
    labels: ["ralph"],
    linked: [],
    attachments: [],
    withheld: [
      expect.stringContaining("1 comment by stranger"),
      expect.stringContaining("1 comment by accounts"),
      expect.stringContaining("#1"),
    ],
  });
});

test.for([
  ["a <!-- b\nc --> d\n\n<!-- e\n\nf --> g\n\n<div><!-- h\n\ni", "a  d\n\n g\n\n<div>"],
  ["a \\`<!-- b -->\\`", "a \\`\\`"],
  ["<div>\n```\n<!-- a -->\n```", "<div>\n```\n\n```"],
  ["a\r\n\r\n[//]: # (b)\r\n\r\n- [c]: <> 'd'\r\n- e", "a\n\n\n- e"],
  ["[a][1]\n\n[1]: https://example.com/log", "[a][1]\n\n[1]: https://example.com/log"],
  ["a\u{E0062}\u{E0063} `<!--` b", "a `<!--` b"],
  ["`<!-- a -->`\n```html\n<!-- b -->\n```\n<!-- c -->", "`<!-- a -->`\n```html\n<!-- b -->\n```\n"],
])("%j is shown as %j", ([body, shown]) => expect(asShown(body!)).toBe(shown));

test("forks' branches of the same name cannot pass for Ralph's, nor hide it", async () => {
  const { repo, github, open } = await setUp();
  const issue = repo.openIssue();
  const own = propose(issue);
  const fork = github.createRepository({ name: "stranger/app", parent: repo });
  for (let n = 0; n < 5; n++) repo.openPull({ from: fork, head: "ralph/issue-1", by: "stranger" }).close();
  expect((await taskOf(await open(), issue)).change).toMatchObject({ number: own.number, state: "open" });
});

test("a pull request that a stranger opened from Ralph's branch is a person's to merge", async () => {
  const { repo, open } = await setUp();
  const issue = repo.openIssue();
  propose(issue, { by: "stranger" });
  expect((await taskOf(await open(), issue)).change?.objection?.why).toContain("stranger, who opened");
});

test("a second pull request from Ralph's branch, into another base, does not displace Ralph's", async () => {
  const { repo, open } = await setUp();
  repo.commit({ "old.txt": "Old\n" }, { branch: "release" });
  const issue = repo.openIssue();
  const own = propose(issue);
  repo.openPull({ head: own.headRef, base: "release", by: "stranger" });
  const source = await open();
  expect((await taskOf(source, issue)).change).toMatchObject({ number: own.number, state: "open" });
  land(own);
  expect((await taskOf(source, issue)).change).toMatchObject({ number: own.number, state: "merged" });
});

test("a stranger's pull request from a feature's branch, closed or into another base, is not the feature's", async () => {
  const { repo, open } = await setUp();
  repo.openIssue({ labels: ["prd/x"] }).close();
  for (const branch of ["release", "feat/x"]) repo.commit({ [`${branch}.txt`]: "" }, { branch });
  const { proposal } = await open({ label: "x" });
  repo.openPull({ head: "feat/x", by: "stranger" }).close();
  expect(await proposal!.find()).toBeUndefined();
  repo.openPull({ head: "feat/x", base: "release", by: "stranger" });
  expect(await proposal!.find()).toBeUndefined();
});
