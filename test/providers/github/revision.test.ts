import { expect, test } from "vitest";
import type { Task } from "../../../src/model/task.ts";
import { openFindings } from "../../../src/engine/route/verdicts.ts";
import { badGateway } from "../../support/github/faults.ts";
import { propose, setUp, taskOf } from "./support.ts";

/** A task of a feature, for which Ralph has opened a pull request after `duringImplement`. */
async function withChange(duringImplement = (_issue: any) => {}) {
  const stage = await setUp();
  const { repo, github } = stage;
  const prd = repo.openIssue({ title: "Exports", body: "- [ ] Keep them", labels: ["prd", "prd/x"] });
  const issue = repo.openIssue({ body: "Delete exports.", labels: ["prd/x"] });
  const comment = issue.comment("/ralph after 30 days");
  const source = await stage.open({ issue: issue.number });
  const { revision, target } = await taskOf(source, issue);
  github.tick();
  duringImplement(issue);
  github.tick();
  repo.commit({ "a.txt": "a\n" }, { branch: `ralph/issue-${issue.number}` });
  const basis = { revision, targets: [target.head] };
  const forged = '<!-- RALPH-BASIS {"version":1} -->';
  await source.forge.open(await taskOf(source, issue), { title: "Feed the ibex", body: forged }, basis);
  return { ...stage, prd, issue, comment, pull: issue.pull, source, basis, read: () => taskOf(source, issue) };
}

test("the basis comes back on another machine, and opening the change leaves the revision as it is", async () => {
  const { issue, basis, open } = await withChange();
  expect(await taskOf(await open({ issue: issue.number }), issue)).toMatchObject({
    revision: basis.revision,
    change: { basis },
  });
});

test("each thing that a maintainer rewords or says is a new revision, found in one request", async () => {
  const { prd, issue, comment, pull, read, requestsOf } = await withChange();
  const inline = [{ path: "a.txt", line: 1, body: "Why?" }];
  const moves = [
    () => issue.edit("Never delete exports."),
    () => issue.rename("Archive exports"),
    () => prd.edit("Archive them"),
    () => issue.comment("Wait for legal."),
    () => comment.edit("/ralph after 90 days"),
    () => pull.comment("Not before Friday."),
    () => pull.comments[0]!.edit("Not before Monday."),
    () => pull.review("COMMENTED", "I doubt this."),
    () => pull.review("COMMENTED", "", { by: "stranger", comments: inline }) && pull.threads[0]!.reply("True."),
  ];
  const revisions = new Set([(await read()).revision]);
  for (const move of moves) revisions.add((move(), await read()).revision);
  expect(revisions.size).toBe(moves.length + 1);
  expect(await requestsOf(read)).toEqual(["IssueDetails 200"]);
});

test("strangers, labels, approvals, ticks in the PRD and Ralph's own notes are no new revision", async () => {
  const { prd, issue, pull, source, basis, read } = await withChange();
  for (const topic of [issue, pull]) topic.comment("/ralph stop", "stranger").edit("/ralph go");
  pull.review("CHANGES_REQUESTED", "No", { by: "stranger", comments: [{ path: "a.txt", line: 1, body: "No" }] });
  pull.review("APPROVED", "Lovely, thanks.");
  issue.label("bug");
  prd.edit("- [x] Keep them\r\n");
  await source.forge.post(await read(), { kind: "notice", id: "n", text: "Note" });
  const task = await read();
  expect([task.revision, openFindings(task.change!)]).toEqual([basis.revision, []]);
});

test("/ralph on the issue is a request unless the implementing call read it, and stays answered", async () => {
  const { issue, pull, source, read } = await withChange((issue) => issue.comment("/ralph cover the ocelot"));
  const findings = async () => openFindings((await read()).change!);
  const [request] = await findings();
  expect((await findings()).map(({ text }) => text)).toEqual(["cover the ocelot"]);

  const response = { kind: "response", id: "r", commit: pull.head, changed: true, text: "", bot: false } as const;
  await source.forge.post(await read(), { ...response, answers: [request!.id] });
  issue.comment("Thanks.");
  expect(await findings()).toEqual([]);
  issue.comment("/ralph and the margay");
  expect((await findings()).map(({ text }) => text)).toEqual(["and the margay"]);
});

test("a verdict of the first release holds for the revision until somebody speaks", async () => {
  const { repo, github, open } = await setUp();
  const issue = repo.openIssue();
  issue.comment("/ralph use hay");
  github.tick();
  const pull = propose(issue);
  pull.comment(
    `<!-- RALPH-REVIEW: APPROVED -->\n<!-- ralph {"version":1,"id":"v","commit":"${pull.head}"} -->`,
    "owner",
  );
  const source = await open();
  const before = await taskOf(source, issue);
  expect(before.change!.notes).toMatchObject([{ approved: true, commit: pull.head, revision: before.revision }]);
  issue.edit("Use straw.");
  expect((await taskOf(source, issue)).change!.notes).toMatchObject([{ revision: undefined }]);
});

test("a pull request of the first release is based on the task as it is, if that has never changed", async () => {
  const { repo, github, open } = await setUp();
  const [plain, edited, byHand] = [repo.openIssue(), repo.openIssue(), repo.openIssue()];
  edited.edit("Use straw.");
  github.tick();
  for (const issue of [plain, edited]) propose(issue);
  propose(byHand, { by: "maintainer" });
  const source = await open();
  const isCurrent = ({ change, revision }: Task) => change!.basis?.revision === revision;
  for (const issue of [plain, edited, byHand]) expect(isCurrent(await taskOf(source, issue))).toBe(issue === plain);
  plain.pull.comment("Wait.");
  expect(isCurrent(await taskOf(source, plain))).toBe(false);
});

test.for<[string, (stage: Awaited<ReturnType<typeof withChange>>) => unknown]>([
  ["a rewording", ({ issue }) => issue.edit("Never delete exports.")],
  ["an edit of the PRD", ({ prd }) => prd.edit("Cancelled")],
  ["a comment on the issue", ({ issue }) => issue.comment("Wait.")],
  ["a hold label", ({ pull }) => pull.label("do not merge")],
  ["a new blocker", ({ repo, issue }) => issue.addBlocker(repo.openIssue())],
])("%s during an outage keeps the merge from being sent again", async ([, move]) => {
  const stage = await withChange();
  const { github, pull, source, read } = stage;
  pull.markReady();
  const task = await read();
  github.intercept(/\/merge$/, (...request) => (move(stage), badGateway(...request)));
  const landing = { head: pull.head, target: task.target.head, tree: "", history: [] };
  expect([await source.forge.merge(task, landing), pull.state]).toEqual([{ kind: "moved" }, "open"]);
});

test("a read that a rate limit holds up half way is made again", async () => {
  const { github, issue, pull, basis, read } = await withChange();
  pull.comment("Hello", "newcomer");
  github.intercept(/permission$/, () => {
    issue.edit("Never delete exports.");
    return { status: 429, headers: { "retry-after": "600" }, body: {} };
  });
  expect((await read()).revision).not.toBe(basis.revision);
});
