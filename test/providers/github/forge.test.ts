import { expect, test } from "vitest";
import { rulesOf } from "../../../src/providers/github/forge/branch-rules.ts";

import type { Source } from "../../../src/model/ports/source.ts";
import type { Task } from "../../../src/model/task.ts";
import { badGateway, lostReply } from "../../support/github/faults.ts";
import { land } from "../../support/github/model/merging.ts";
import type { Interceptor, Reply } from "../../support/github/request.ts";
import { propose, setUp, taskOf } from "./support.ts";

const merge = ({ forge }: Source, task: Task) =>
  forge.merge(task, { head: task.change!.head, target: task.target.head, tree: "", history: [] });
const refuse = (status: number, message: string) => () => ({ status, body: { message } });

async function withPull(options: Parameters<typeof setUp>[0] = {}) {
  const stage = await setUp(options);
  const issue = stage.repo.openIssue();
  const pull = propose(issue);
  const source = await stage.open();
  return { ...stage, issue, pull, source, task: await taskOf(source, issue) };
}

test("both systems of rules narrow the merge method", () => {
  const methods = ["squash", "merge", "rebase"] as const;
  const noSquash = { type: "pull_request", parameters: { allowed_merge_methods: ["merge", "rebase"] } };
  const linear = { linear: true };
  expect(rulesOf([], undefined, methods).method).toBe("squash");
  expect(rulesOf([noSquash], undefined, methods).method).toBe("merge");
  expect(rulesOf([noSquash], linear, methods).method).toBe("rebase");
  expect(rulesOf([noSquash], { ...linear, signatures: true }, methods).method).toBeUndefined();
  expect(rulesOf([{ type: "required_linear_history" }], undefined, ["merge"]).method).toBeUndefined();
});

test("classic protection that rules out merge commits makes the forge linear", async () => {
  const { open } = await setUp({ mergeMethods: ["merge", "rebase"], rules: { classic: true, linear: true } });
  expect((await open()).linear).toBe(true);
});

test("a squash says what the pull request says, and closes nothing", async () => {
  const { repo, source, issue, pull } = await withPull();
  pull.rename("Feed the ibex");
  pull.edit("It fixes #2.");
  expect(await merge(source, await taskOf(source, issue))).toEqual({ kind: "merged", commit: repo.head() });
  expect(repo.git.run(["log", "-1", "--format=%B"])).toBe("Feed the ibex (#2)\n\nIt fixes issue #2.\n\nTask: #1");
});

test.for<[string, Interceptor, string]>([
  ["a lost reply", lostReply, "merged"],
  ["a bad gateway", badGateway, "merged"],
  ["a race on the base", refuse(405, "Base branch was modified. Review and try the merge again."), "moved"],
  ["a rule", refuse(405, "Waiting on code owner review"), "refused"],
])("a merge that meets %s", async ([, fault, kind]) => {
  const { github, source, task } = await withPull();
  github.intercept(/merge$/, fault);
  expect((await merge(source, task)).kind).toBe(kind);
});

test("a merge is not made once the head has moved, nor repeated once the target has", async () => {
  const { repo, github, issue, pull, source, task } = await withPull();
  repo.commit({ "late.txt": "Late\n" }, { branch: pull.headRef });
  expect(await merge(source, task)).toEqual({ kind: "moved" });

  github.intercept(/merge$/, (request, serve) => (repo.commit({ "theirs.txt": "" }), badGateway(request, serve)));
  expect(await merge(source, await taskOf(source, issue))).toEqual({ kind: "moved" });
  expect(pull.state).toBe("open");
});

test("a merge queue decides for itself, and says why it refuses", async () => {
  const { repo, pull, source, task } = await withPull({ rules: { queue: true, checks: ["test"] } });
  expect(await merge(source, task)).toMatchObject({
    kind: "refused",
    why: expect.stringContaining('"test" is expected'),
  });
  repo.ci.report(pull.head, { context: "test", state: "SUCCESS" });
  expect([task.change?.mergeability, await merge(source, task)]).toEqual(["clear", { kind: "queued" }]);
});

test("a read waits for Ralph's own write to show", async () => {
  const { github, issue, source, task } = await withPull();
  let stale: Reply;
  github.intercept(/^IssueDetails$/, async (_request, serve) => (stale = await serve()));
  await taskOf(source, issue);
  await source.forge.post(task, {
    kind: "verdict",
    id: "v",
    commit: task.change!.head,
    approved: true,
    text: "",
    bot: false,
  });
  github.intercept(/^IssueDetails$/, () => stale, 2);
  expect((await taskOf(source, issue)).change?.notes).toMatchObject([{ id: "v" }]);
});

test("marking a draft ready does not hide from the landing what happened meanwhile", async () => {
  const { repo, open } = await setUp();
  const issue = repo.openIssue();
  const pull = propose(issue, { draft: true });
  const source = await open();
  await source.forge.markReady(await taskOf(source, issue));
  expect((await taskOf(source, issue)).change).toMatchObject({ draft: false, mergeability: "clear" });
  pull.comment("/ralph Wait.");
  expect((await taskOf(source, issue)).change?.notes).toMatchObject([{ kind: "request" }]);
});

test("an open pull request is adopted, and Actions' refusal to open one is explained", async () => {
  const { repo, github, source, task } = await withPull();
  await source.forge.open(task, { title: "Again", body: "" });
  expect(repo.pulls).toHaveLength(1);
  github.intercept(
    /^POST .*pulls$/,
    refuse(403, "GitHub Actions is not permitted to create or approve pull requests."),
  );
  await expect(source.forge.open(task, { title: "Feed the ibex", body: "" })).rejects.toMatchObject({
    fix: expect.stringContaining("Allow GitHub Actions"),
  });
});

test("a maintainer's objection stands until they approve", async () => {
  const { issue, pull, source } = await withPull();
  pull.review("CHANGES_REQUESTED");
  expect((await taskOf(source, issue)).change?.objection?.why).toBe("maintainer asked for changes, and must approve.");
  pull.review("APPROVED");
  expect((await taskOf(source, issue)).change?.objection).toBeUndefined();
});

test("a pull request that a person made a draft again is not Ralph's to promote", async () => {
  const { issue, pull, source } = await withPull();
  pull.convertToDraft();
  expect((await taskOf(source, issue)).change).toMatchObject({
    draft: false,
    objection: { why: expect.stringContaining("draft again") },
  });
  pull.markReady();
  expect((await taskOf(source, issue)).change?.objection).toBeUndefined();
});

test("where conversations must be resolved, Ralph resolves Copilot's that it has answered", async () => {
  const comments = [{ path: "a", line: 1, body: "Mind the gnu." }];
  const { issue, pull, source, task } = await withPull({
    rules: { resolvedThreads: true },
    copilot: () => ({ body: "", comments }),
  });
  await source.bot!.ask(task);
  pull.review("COMMENTED", "", { comments });
  const reviewed = await taskOf(source, issue);
  const answers = reviewed.change!.notes.map(({ id }) => id);

  await source.forge.post(reviewed, {
    kind: "response",
    id: "r",
    commit: pull.head,
    answers,
    changed: true,
    text: "",
    bot: false,
  });

  expect(pull.threads.map(({ resolved }) => resolved)).toEqual([true, false]);
  expect((await taskOf(source, issue)).change?.objection?.why).toContain("conversation");
});

test("Copilot is asked once, and a server that does not know the request refuses it", async () => {
  const { github, issue, pull, source, task } = await withPull({ copilot: () => ({ body: "" }) });
  const ask = async () => (await source.bot!.ask(await taskOf(source, issue))).kind;
  github.intercept(/^AskCopilot$/, lostReply);
  expect([(await source.bot!.ask(task)).kind, pull.reviews.length]).toEqual(["asked", 1]);

  const unknown = { errors: [{ message: "Field 'requestCopilotCodeReview' doesn't exist on type 'Mutation'" }] };
  github.intercept(/^AskCopilot$/, () => ({ status: 200, body: unknown }));
  expect(await ask()).toBe("refused");
});

test("a feature's draft is promoted with its author's text kept, and a merged one counts until the branch moves", async () => {
  const { repo, open } = await setUp();
  repo.openIssue({ title: "PRD: Widgets", labels: ["prd", "prd/x"] });
  repo.openIssue({ labels: ["prd/x"] }).close();
  repo.openIssue({ labels: ["prd/x"], by: "stranger" });
  repo.commit({ "widget.txt": "Round\n" }, { branch: "feat/x" });
  const draft = repo.openPull({ head: "feat/x", draft: true, body: "My notes." });
  const { proposal } = await open({ label: "x" });

  expect(await proposal!.outline()).toMatchObject({ title: "Widgets", tasks: [{ name: "#2" }] });
  for (const description of ["First.", "Second."]) await proposal!.open(description);
  expect(draft).toMatchObject({
    draft: false,
    body: "My notes.\n\n<!-- RALPH-DESCRIPTION -->\n\nSecond.\n\nCloses #1",
  });

  land(draft, { method: "squash" });
  expect((await proposal!.find())?.state).toBe("merged");
  repo.commit({ "widget.txt": "Square\n" }, { branch: "feat/x" });
  expect(await proposal!.find()).toBeUndefined();
});

test("a local feature is pushed with its pull request and kept up to date, and nobody's commits are overwritten", async () => {
  const { repo, user, provider } = await setUp({ hasIssues: false });
  user.git("fetch", repo.git.path, "main:feat/x");
  user.git("switch", "feat/x");
  user.commit({ "widget.txt": "Round\n" });
  const outline = async () => ({ title: "Widgets", body: "", tasks: [] });
  const proposal = await (await provider()).localFeatureProposal({ label: "x", outline });

  await proposal.open("Adds widgets.");
  const later = user.commit({ "widget.txt": "Square\n" });
  await proposal.find();
  expect(repo.pulls).toMatchObject([{ title: "Widgets", head: later, draft: false }]);

  repo.commit({ "theirs.txt": "" }, { branch: "feat/x" });
  user.commit({ "ours.txt": "" });
  await expect(proposal.find()).rejects.toThrow("has commits on GitHub that it lacks here");
});

test("a team that is asked to review, and that the token may not see, hides nothing else", async () => {
  const { repo, open } = await setUp();
  const issue = repo.openIssue();
  const pull = propose(issue);
  for (let n = 0; n < 21; n++) pull.record("ReviewRequested", "owner", "acme/reviewers");
  expect((await taskOf(await open(), issue)).change).toMatchObject({ number: pull.number, mergeability: "clear" });
});

test("a queue's refusal is no outage, whatever the check that it names is called", async () => {
  const { repo, open } = await setUp({ rules: { queue: true, checks: ["timeouts"] } });
  const issue = repo.openIssue();
  const { head } = propose(issue);
  const source = await open();
  const landing = { head, target: repo.head()!, tree: "", history: [] };
  expect(await source.forge.merge(await taskOf(source, issue), landing)).toMatchObject({ kind: "refused" });
});

test.for([true, false])(
  "a pull request based on Ralph's branch stays open, where it can be moved: %s",
  async (movable) => {
    const { repo, github, issue, pull, source, task, events } = await withPull();
    repo.commit({ "next.txt": "Next\n" }, { branch: "next" });
    const stacked = repo.openPull({ head: "next", base: pull.headRef });
    await merge(source, task);
    if (!movable) github.intercept(/^PATCH .*pulls/, refuse(422, "Validation Failed"));

    await source.forge.deleteBranch(await taskOf(source, issue));

    expect(stacked).toMatchObject({ state: "open", baseRef: movable ? "main" : pull.headRef });
    expect(repo.branches.includes(pull.headRef)).toBe(!movable);
    expect(JSON.stringify(events).includes(`#${stacked.number} is based on it`)).toBe(!movable);
  },
);
