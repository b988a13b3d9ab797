import { expect, test } from "vitest";
import { UNLINKED } from "../../../src/providers/shared/markers.ts";
import type { Task } from "../../../src/model/task.ts";
import { land } from "../../support/github/model/merging.ts";
import { propose, setUp, taskOf } from "./support.ts";

const holds = (tasks: Task[]) => tasks.map(({ id, hold }) => `${id} ${hold?.kind ?? "free"}`);
const states = ({ dependencies }: Task) => dependencies.map(({ name, state }) => `${name} ${state}`);

test("labels and bodies decide the order and the holds", async () => {
  const { repo, open } = await setUp();
  for (const label of ["prd", "prd/x", "Blocked", "hitl", "ready-for-human", "High Priority"])
    repo.openIssue({ labels: [label] });
  repo.openIssue({ body: "## Blocked by\n\nThe lawyers" });
  repo.openIssue({ body: `${UNLINKED}\r\nText` });
  repo.openIssue().addSubIssue(repo.openIssue());

  const tasks = await (await open()).backlog.list([]);

  expect(holds(tasks).join()).toBe(
    "6 free,1 ignored,2 ignored,3 blocked,4 person,5 person,7 person,8 person,9 ignored,10 free",
  );
});

test("a label, require_label and --issue each set the scope", async () => {
  const { repo, user, open } = await setUp();
  for (const labels of [["prd/x", "go"], ["prd/x"], ["go"], ["prd"]]) repo.openIssue({ labels });
  const listed = async (scope = {}) => holds(await (await open(scope)).backlog.list([]));

  expect(await listed({ issue: 2 })).toEqual(["2 free"]);
  expect(await listed({ issue: 4 })).toEqual(["4 person"]);
  user.configure({ require_label: "go" });
  expect(await listed()).toEqual(["1 ignored", "3 free"]);
  expect(await listed({ label: "x" })).toEqual(["1 free", "2 person"]);
});

test("a dependency is met once it is closed as done", async () => {
  const { repo, github, open } = await setUp();
  const library = github.createRepository({ name: "acme/lib" });
  const [, done, dropped, duplicate] = [1, 2, 3, 4].map(() => repo.openIssue());
  done!.close();
  dropped!.close("owner", "NOT_PLANNED");
  duplicate!.close("owner", "DUPLICATE");
  library.openIssue().close();
  const issue = repo.openIssue({
    body: "Blocked by #1, #2, #3, #4, #5, #99, acme/lib#1, acme/gone#1",
    blockedBy: [library.openIssue(), done!],
  });

  expect(states(await taskOf(await open(), issue)).join()).toBe(
    "acme/lib#2 open,#2 met,#1 open,#3 dropped,#4 dropped,#99 dropped,acme/lib#1 met,acme/gone#1 dropped",
  );
});

test("work that Ralph merged must be in the target, or have been squashed into it", async () => {
  const { repo, open } = await setUp();
  const [onMain, onFeature] = [repo.openIssue(), repo.openIssue()];
  const issue = repo.openIssue({ body: "Depends on #1 and #2" });
  repo.commit({ "feature.txt": "Start\n" }, { branch: "feat/x" });
  land(propose(onFeature, { base: "feat/x" }), { method: "squash" });
  onFeature.close();
  land(propose(onMain), { method: "squash" });
  const source = await open();
  expect(states(await taskOf(source, issue))).toEqual(["#1 met", "#2 elsewhere"]);

  land(repo.openPull({ head: "feat/x" }), { method: "squash" });
  expect(states(await taskOf(source, issue))).toEqual(["#1 met", "#2 met"]);
});

test("after the first list, an idle look is free and a change costs one read", async () => {
  const { repo, github, clock, open, requestsOf } = await setUp();
  const issues = Array.from({ length: 250 }, (_, n) =>
    repo.openIssue({ body: n > 0 ? `Blocked by #${n}` : "", by: "owner" }),
  );
  github.tick();
  const last = repo.openIssue({ by: "owner" });
  const { backlog } = await open();
  const look = () => requestsOf(() => backlog.list([]));

  expect(await look()).toEqual(["GET /issues 200", "Overview 200", "Issues 200", "Issues 200"]);
  await look();
  expect(await look()).toEqual(["GET /issues 304", "GET /git/matching-refs/heads%2Fmain 304"]);

  github.tick();
  issues[0]!.close();
  expect(await look()).toEqual(["GET /issues 200", "IssueDetails 200", "Dependencies 200"]);
  expect(states((await backlog.list([]))[0]!)).toEqual(["#1 met"]);

  const head = repo.commit({ "new.txt": "New\n" });
  expect((await backlog.list([]))[0]?.target.head).toBe(head);

  last.addBlocker(issues[1]!);
  await clock.sleep(15 * 60_000);
  expect(states((await backlog.list([])).at(-1)!)).toEqual(["#2 open"]);
});

test("a list notices new issues, others' pull requests, comments and what leaves the scope", async () => {
  const { repo, open } = await setUp({ settings: { require_label: "go" } });
  const [first, second] = [repo.openIssue({ labels: ["go"] }), repo.openIssue({ labels: ["go"] })];
  const { backlog } = await open();
  await backlog.list([]);

  second.unlabel("go");
  repo.openIssue({ labels: ["go"] });
  const pull = propose(first);
  expect(await backlog.list([])).toMatchObject([{ id: "1", change: { number: pull.number } }, { id: "3" }]);
  pull.comment("/ralph Rename it.");
  expect((await backlog.list([]))[0]?.change?.notes).toMatchObject([{ kind: "request", text: "Rename it." }]);
});

test("an approval shows at the next look, and finished checks and resolved threads within a minute", async () => {
  const { repo, github, clock, open, requestsOf } = await setUp({ rules: { approvals: 1, resolvedThreads: true } });
  const pull = propose(repo.openIssue());
  pull.review("COMMENTED", "", { comments: [{ path: "task-1.txt", line: 1, body: "Why?" }] });
  repo.ci.report(pull.head, { context: "jenkins", state: "PENDING" });
  const { backlog } = await open();
  const changeAfter = async (ms: number) => clock.sleep(ms).then(async () => (await backlog.list([]))[0]!.change!);
  await changeAfter(0);

  github.tick();
  pull.review("APPROVED");
  expect((await changeAfter(0)).objection?.why).toContain("conversation");
  await changeAfter(60_000);
  repo.ci.report(pull.head, { context: "jenkins", state: "SUCCESS" });
  expect((await changeAfter(60_000)).checks).toMatchObject([{ state: "passed" }]);
  pull.threads[0]!.resolved = true;
  expect((await changeAfter(60_000)).objection).toBeUndefined();
  await changeAfter(0);
  expect(await requestsOf(() => changeAfter(60_000))).toEqual(Array(2).fill(expect.stringMatching(/ 304$/)));
});

test("what the feed tells of before GraphQL shows it is read again within a minute", async () => {
  const { repo, github, clock, open } = await setUp();
  const issue = repo.openIssue({ labels: ["hitl"] });
  const { backlog } = await open();
  await backlog.list([]);
  github.tick();
  issue.unlabel("hitl");
  github.intercept(/^IssueDetails$/, async (_request, serve) => {
    const reply: any = await serve();
    reply.body.data.repository.issue0.labels.nodes = [{ name: "hitl" }];
    return reply;
  });
  expect((await backlog.list([]))[0]?.hold).toBeDefined();
  await clock.sleep(60_000);
  expect((await backlog.list([]))[0]?.hold).toBeUndefined();
});

test("a pull request that is waited for and has no merge state yet is asked for by REST, which starts the job", async () => {
  const { repo, github, open, requestsOf } = await setUp();
  propose(repo.openIssue());
  github.intercept(/^IssueDetails$/, async (_request, serve) => {
    const reply: any = await serve();
    reply.body.data.repository.pulls0.nodes[0].mergeable = "UNKNOWN";
    return reply;
  });
  const { backlog } = await open();
  expect((await backlog.list([]))[0]?.change?.mergeability).toBe("unknown");
  expect(await requestsOf(() => backlog.list(["issue-1"]))).toEqual([
    "GET /issues 304",
    "GET /pulls/2 200",
    "IssueDetails 200",
  ]);
});

test("a change that could not be read is not forgotten", async () => {
  const { repo, github, open } = await setUp();
  const { backlog } = await open();
  await backlog.list([]);
  repo.openIssue();
  const mend = github.intercept(/^IssueDetails$/, () => ({ status: 502 }), Infinity);
  await expect(backlog.list([])).rejects.toThrow("out of reach");
  mend();
  expect(await backlog.list([])).toHaveLength(1);
});

test("an issue that the list does not show yet is found through the feed", async () => {
  const { repo, github, open } = await setUp();
  repo.openIssue();
  github.intercept(/^Overview$/, async (_request, serve) => {
    const reply: any = await serve();
    reply.body.data.repository.issues.nodes = [];
    return reply;
  });
  expect(await (await open()).backlog.list([])).toHaveLength(1);
});

test("nested lists are read to their ends", async () => {
  const { repo, open } = await setUp();
  const many = <T>(make: (n: number) => T) => Array.from({ length: 130 }, (_, n) => make(n));
  const issue = repo.openIssue({
    labels: [...many((n) => `label-${n}`), "hitl"],
    blockedBy: many(() => repo.openIssue()),
  });
  const pull = propose(issue);
  many((n) => [
    issue.comment(`${n}`),
    pull.comment(`${n}`),
    pull.review("COMMENTED", `${n}`, { comments: [{ path: "a", line: 1, body: "" }] }),
  ]);
  many((n) => pull.threads[129]!.reply(`Reply ${n}`));
  many((n) => repo.ci.report(pull.head, { context: `check-${n}`, state: "SUCCESS" }));
  const source = await open();

  const task = await taskOf(source, issue);

  expect(task.hold?.why).toContain("hitl");
  expect(
    [task.dependencies, task.change!.checks, (await source.backlog.brief(task)).comments].map(({ length }) => length),
  ).toEqual([130, 130, 130]);
  expect(task.change?.notes).toHaveLength(390);
  expect(task.change?.notes.at(-1)?.text).toContain("Reply 129");
});

test("a merged task is listed until it is closed and its branch is gone, and reopening starts afresh", async () => {
  const { repo, github, open } = await setUp();
  const issue = repo.openIssue();
  land(propose(issue));
  const source = await open();
  expect(await source.backlog.list([])).toMatchObject([
    { closed: true, change: { state: "merged", landed: repo.head() } },
  ]);

  github.tick();
  issue.reopen();
  expect(await taskOf(source, issue)).toMatchObject({ closed: false, change: undefined, branch: { spent: true } });

  await source.backlog.close(await taskOf(source, issue));
  await source.forge.deleteBranch(await taskOf(source, issue));
  expect([await source.backlog.list([]), repo.branches]).toEqual([[], ["main"]]);
});

test("an escalation is posted once, holds the task for a person, and ends when they unblock it", async () => {
  const { repo, github, open } = await setUp();
  const issue = repo.openIssue();
  const pull = propose(issue);
  const source = await open();
  const escalate = async () =>
    source.backlog.escalate(await taskOf(source, issue), { id: "e-1", why: "It is stuck.", details: "" }, []);
  await escalate();
  await escalate();
  expect(await taskOf(source, issue)).toMatchObject({
    hold: { kind: "person", why: "Escalated: It is stuck." },
    change: { flagged: true, notes: [{ kind: "escalation", id: "e-1" }] },
  });

  github.tick();
  issue.unlabel("blocked");
  await source.backlog.unblock(await taskOf(source, issue));
  expect(pull.labels).toEqual([]);

  issue.label("blocked");
  pull.label("needs-human-review");
  expect(await taskOf(source, issue)).toMatchObject({
    hold: { kind: "blocked" },
    change: { flagged: false, objection: { why: expect.stringContaining("needs-human-review") } },
  });
});
