/** What Ralph assumes of GitHub, in the order in which a night meets it. Each stage has issues of its own. */
import assert from "node:assert/strict";
import { Refusal } from "../../src/providers/github/client/faults.ts";
import { approved, implement, type ScriptedAgent, writes } from "../support/world/agent.ts";
import type { User } from "../support/world/user.ts";
import { CI_ERROR } from "./project.ts";
import type { Report } from "./report.ts";
import type { ScratchRepository } from "./scratch-repository.ts";

export interface Stage {
  repo: ScratchRepository;
  /** Two machines. */
  users: [User, User];
  agent: ScriptedAgent;
  report: Report;
}

const CLAIMS = "refs/ralph/claims/";
const fileOf = (issue: number) => `src/task-${issue}.txt`;
const run = (user: User, ...flags: string[]) => user.ralph("run", "--yes", "--timeout=30m", ...flags).exits(0);

async function assertLanded(repo: ScratchRepository, issue: number, branch = repo.base) {
  const pulls = await repo.pullsFrom(`ralph/issue-${issue}`);
  const found = {
    merged: pulls.map(({ merged_at }) => merged_at !== null),
    issue: (await repo.issue(issue)).state,
    hasWork: repo.read(fileOf(issue), branch) !== undefined,
    hasBranch: repo.refs().includes(`refs/heads/ralph/issue-${issue}`),
  };
  assert.deepEqual(found, { merged: [true], issue: "closed", hasWork: true, hasBranch: false });
}

async function access({ repo: { client, at }, users: [user], report }: Stage) {
  await report.assume("ralph doctor finds all that it asks for", () => user.ralph("doctor", "--quick").exits(0));
  await report.assumeSoon("a list that has not changed answers a conditional request with 304", async () => {
    const { etag } = (await client.get("GET /repos/{owner}/{repo}/issues", at)).headers;
    assert.equal(await client.poll(etag, (rest) => rest("GET /repos/{owner}/{repo}/issues", at)), undefined);
  });
}

async function claims({ repo, users, agent, report }: Stage) {
  const issues = [await repo.openIssue("Add a first file"), await repo.openIssue("Add a second file")];
  await report.assumeSoon("new issues are listed", async () => assert.equal((await repo.issues()).length, 2));
  const claimed: boolean[] = [];
  agent.on("implement", (call) => {
    claimed.push(repo.refs().includes(`${CLAIMS}task/issue-${call.task}`));
    return implement(call);
  });
  await report.assume("two runners finish one backlog", () => Promise.all(users.map((user) => run(user))));
  await report.assume("GitHub keeps refs under refs/ralph/, and one runner wins each", () =>
    assert.deepEqual(claimed, [true, true]),
  );
  await report.assume("a verdict's hidden marker comes back, so each change is reviewed once", () =>
    assert.equal(agent.callsIn("review").length, 2),
  );
  await report.assumeSoon("a draft is marked ready and merged, its issue closed and its branch deleted", async () => {
    for (const issue of issues) await assertLanded(repo, issue);
  });
  await report.assume("a claim can be deleted", () => {
    const left = repo.refs().filter((ref) => ref.startsWith(CLAIMS));
    assert.deepEqual(left, []);
  });
}

async function ci({ repo, users: [user], agent, report }: Stage) {
  const issue = await repo.openIssue("Add a file that CI objects to");
  let attempts: (number | undefined)[] = [];
  agent.on("implement", writes({ [fileOf(issue)]: "UNTIDY\n" }));
  agent.on("fix", async (call) => {
    const filter = { ...repo.at, head_sha: (await repo.pullsFrom(`ralph/issue-${issue}`))[0]?.head.sha };
    const { data } = await repo.client.get("GET /repos/{owner}/{repo}/actions/runs", filter);
    attempts = data.workflow_runs.map(({ run_attempt }) => run_attempt);
    return writes({ [fileOf(issue)]: "Tidy\n" })(call);
  });
  await report.assume("a run waits for CI", () => run(user, `--issue=${issue}`));
  await report.assume("failed jobs can be re-run", () => assert.deepEqual(new Set(attempts), new Set([2])));
  await report.assume("a failed job's log reaches the one fix", () => {
    const sawLog = agent.callsIn("fix", issue).map(({ prompt }) => prompt.includes(CI_ERROR));
    assert.deepEqual(sawLog, [true]);
  });
  await report.assumeSoon("only the fixed commit is merged", async () => {
    await assertLanded(repo, issue);
    assert.equal(repo.read(fileOf(issue)), "Tidy");
  });
}

async function conflict({ repo, users: [user], agent, report }: Stage) {
  const issue = await repo.openIssue("Change the shared file");
  agent.on("implement", writes({ [fileOf(issue)]: "Done\n", "src/shared.txt": "Ralph's\n" }));
  agent.on("review", () => (repo.push({ "src/shared.txt": "Theirs\n" }, "Get there first"), approved()), approved());
  agent.on("merge", writes({ "src/shared.txt": "Theirs\nRalph's\n" }));
  await report.assume("a run gets past a pull request that conflicts", () => run(user, `--issue=${issue}`));
  await report.assumeSoon("it merges once the conflict is resolved, with both sides' work", async () => {
    await assertLanded(repo, issue);
    assert.equal(repo.read("src/shared.txt"), "Theirs\nRalph's");
  });
}

async function feature({ repo, users: [user], agent, report }: Stage) {
  const label = "prd/widget";
  const prd = await repo.openIssue("Widgets", "Widgets are round.", ["prd", label]);
  const first = await repo.openIssue("Add a widget", "", [label]);
  const second = await repo.openIssue("Polish the widget", `Depends on #${first}`, [label]);
  await report.assumeSoon("a new label comes into being with its first issue, and finds its issues", async () => {
    const { data } = await repo.client.get("GET /repos/{owner}/{repo}/issues", { ...repo.at, labels: label });
    assert.equal(data.length, 3);
  });
  agent.on("implement", implement);
  await report.assume("a run builds a feature", () => run(user, "--label=widget"));
  await report.assumeSoon("its tasks merge into its branch, and Ralph closes them", async () => {
    for (const issue of [first, second]) await assertLanded(repo, issue, "feat/widget");
    assert.equal(repo.read(fileOf(first)), undefined);
  });

  const [proposal] = await repo.pullsFrom("feat/widget");
  async function merge(sha?: string) {
    assert(proposal, "The feature has no pull request.");
    const request = { ...repo.at, pull_number: proposal.number, sha };
    await repo.client.send("PUT /repos/{owner}/{repo}/pulls/{pull_number}/merge", request);
  }
  await report.assumeSoon("a merge that names another head is refused with 409", () =>
    assert.rejects(merge(proposal?.base.sha), (error) => error instanceof Refusal && error.status === 409),
  );
  await report.assumeSoon("the feature's pull request can be merged", () => merge(proposal?.head.sha));
  await report.assumeSoon("that closes the PRD", async () => assert.equal((await repo.issue(prd)).state, "closed"));
}

async function revert({ repo, users: [user], agent, report }: Stage) {
  const issue = await repo.openIssue("Add a file that will be regretted");
  agent.on("implement", implement);
  await report.assume("a run merges the task", () => run(user, `--issue=${issue}`));
  const calls = agent.calls.length;
  await report.assume("ralph revert finds its merge", () => user.ralph("revert", String(issue), "--yes").exits(0));
  await report.assumeSoon("the work is gone, with no agent call, and the issue is open and held", async () => {
    const { state, labels } = await repo.issue(issue);
    const held = labels.some((each) => typeof each === "object" && each.name === "blocked");
    const found = { work: repo.read(fileOf(issue)), calls: agent.calls.length, state, held };
    assert.deepEqual(found, { work: undefined, calls, state: "open", held: true });
  });
}

export const STAGES = {
  Access: access,
  Claims: claims,
  CI: ci,
  "A conflict": conflict,
  "A feature": feature,
  "A revert": revert,
};
