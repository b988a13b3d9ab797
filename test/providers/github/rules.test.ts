import { expect, test } from "vitest";
import type { Source } from "../../../src/model/ports/source.ts";
import type { Task } from "../../../src/model/task.ts";
import { type MergeConditions, obstaclesIn } from "../../../src/providers/github/forge/obstacles.ts";
import { MINUTE } from "../../../src/text/units.ts";
import type { Rules } from "../../support/github/model/merging.ts";
import { propose, setUp, taskOf } from "./support.ts";

type Options = Parameters<typeof setUp>[0];

async function withBlockedPull(options: Options) {
  const stage = await setUp(options);
  const issue = stage.repo.openIssue();
  const pull = Object.assign(propose(issue), { staleBlock: true });
  stage.repo.ci.report(pull.head, { context: "test", state: "SUCCESS" });
  const source = await stage.open();
  return { ...stage, pull, source, read: () => taskOf(source, issue) };
}

const merge = ({ forge }: Source, task: Task) =>
  forge.merge(task, { head: task.change!.head, target: task.target.head, tree: "", history: [] });

const checks = ["test"];

test.for<[string, Options, string]>([
  ["its required check has passed", { rules: { checks } }, "clear"],
  ["the same under classic protection, for an admin", { rules: { checks, classic: true } }, "clear"],
  ["the same for a writer", { rules: { checks, classic: true }, as: "maintainer" }, "clear"],
  ["its required check is ignored", { rules: { checks }, settings: { ignore_checks: checks } }, "blocked"],
  ["a deployment is required too", { rules: { checks, deployment: true } }, "blocked"],
  ["the same under classic protection", { rules: { checks, deployment: true, classic: true } }, "blocked"],
  ["an admin may not read the rules", { rules: { checks, classic: true }, protectionReadable: false }, "blocked"],
  ["an admin could bypass a rule that is not in sight", { rules: { classic: true } }, "blocked"],
])("whether BLOCKED is stale where %s", async ([, options, mergeability]) => {
  const { read } = await withBlockedPull(options);
  expect((await read()).change!.mergeability).toBe(mergeability);
});

test("a block that proves real is waited for, and the merge is tried again later", async () => {
  const { github, clock, source, read, pull } = await withBlockedPull({ rules: { checks } });
  github.intercept(/merge$/, () => ({ status: 405, body: { message: 'Required status check "test" is expected.' } }));
  expect(await merge(source, await read())).toEqual({ kind: "moved" });
  expect((await read()).change!.mergeability).toBe("blocked");
  await clock.sleep(MINUTE);
  await merge(source, await read());
  expect(pull.state).toBe("merged");
});

test("a rule that is added during a run is not taken for a stale block", async () => {
  const { repo, github, source, read } = await withBlockedPull({ rules: { checks } });
  const task = await read();
  repo.rules.deployment = true;
  expect(await merge(source, task)).toEqual({ kind: "moved" });
  expect([github.writes, (await read()).change!.mergeability]).toEqual([[], "blocked"]);
});

test("an admin keeps to the checks and conversations of classic protection", async () => {
  const { pull, read } = await withBlockedPull({ rules: { classic: true, checks: ["audit"], resolvedThreads: true } });
  pull.review("COMMENTED", "", { by: "stranger", comments: [{ path: "task-1.txt", line: 1, body: "Why?" }] });
  expect((await read()).change).toMatchObject({
    checks: expect.arrayContaining([expect.objectContaining({ name: "audit", state: "pending" })]),
    objection: { why: expect.stringContaining("conversation") },
  });
});

const open: MergeConditions = {
  target: "main",
  viewer: "ralph[bot]",
  merges: true,
  signsCommits: false,
  methods: ["squash"],
  targetRules: [],
  workRules: [],
  binding: [1],
};
const rule = (type: string, ruleset_id = 1) => [{ type, ruleset_id }];

test.for<[string, Partial<MergeConditions>, string[]]>([
  ["no rules", {}, []],
  ["signatures", { targetRules: rule("required_signatures") }, ["stop"]],
  ["signatures, with a key", { classic: { signatures: true }, signsCommits: true }, []],
  ["signatures, under --no-merge", { classic: { signatures: true }, merges: false }, ["warn"]],
  ["signatures on every branch, under --no-merge", { workRules: rule("required_signatures"), merges: false }, ["stop"]],
  [
    "signatures and only rebasing",
    { classic: { signatures: true }, signsCommits: true, methods: ["rebase"] },
    ["stop"],
  ],
  ["linear history and only merge commits", { classic: { linear: true }, methods: ["merge"] }, ["stop"]],
  ["no method but a queue", { targetRules: rule("merge_queue"), classic: { linear: true }, methods: ["merge"] }, []],
  ["a locked branch", { classic: { locked: true } }, ["stop"]],
  ["restricted updates", { targetRules: rule("update") }, ["stop"]],
  ["restricted updates, with a bypass", { targetRules: rule("update", 2) }, []],
  ["pull requests required on every branch", { workRules: rule("pull_request") }, ["stop"]],
  ["restricted pushes", { classic: { excludesViewer: true } }, ["warn"]],
  ["required approval", { classic: { approvals: 1 } }, ["warn"]],
])("the obstacles under %s", ([, change, expected]) => {
  expect(obstaclesIn({ ...open, ...change }).map(({ stopsRun }) => (stopsRun ? "stop" : "warn"))).toEqual(expected);
});

test.for<[Rules, Rules, string, RegExp | undefined]>([
  [{ classic: true, signatures: true }, {}, "owner", /require signed commits/],
  [{ classic: true, signatures: true }, {}, "maintainer", /require signed commits/],
  [{ restricted: true }, {}, "maintainer", /maintainer may not bypass/],
  [{ restricted: true }, {}, "owner", undefined],
  [{}, { approvals: 1 }, "maintainer", /pushing to the branches ralph/],
])("with %j on the target and %j elsewhere, %s is stopped by %s", async ([rules, otherRules, as, message]) => {
  const { provider } = await setUp({ rules, otherRules, as });
  const checking = (await provider()).requireMergeable("main");
  await (message ? expect(checking).rejects.toThrow(message) : expect(checking).resolves.toBeUndefined());
});
