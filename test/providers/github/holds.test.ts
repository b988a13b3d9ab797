import { expect, test } from "vitest";
import { holdLabel, isWipTitle } from "../../../src/providers/shared/do-not-merge.ts";
import { propose, setUp, taskOf } from "./support.ts";

test.for([
  "do-not-merge",
  "Do Not Merge",
  "DO_NOT_MERGE",
  "DoNotMerge",
  "DNM",
  "do-not-merge/hold",
  "don't merge",
  "don’t merge yet",

  "no-merge",
  "hold",
  "On Hold",
  "S-on-hold",
  "status: on hold",
  "status:wip",
  "status::wip",
  "WIP",
  "🚧 work in progress",
  ":construction: WIP",
  "PR: do not merge ⛔",
  "⚠️ hold",
])("the label %j is a hold", (label) => expect(holdLabel({ labels: ["bug", label] })).toBe(label));

test.for([
  "threshold",
  "area/hold",
  "prd/wip",
  "prd/do-not-merge",
  "wip-limits",
  "legal hold",
  "no merge conflicts",
  "merge",
  "in progress",
])("the label %j is no hold", (label) => expect(holdLabel({ labels: [label] })).toBeUndefined());

test.for<[string, boolean]>([
  ["WIP: Add export", true],
  ["[WIP] Add export", true],
  ["[api] [wip] Add export", true],
  ["(wip) Add export", true],
  ["WIP - Add export", true],
  ["WIP Add export", true],
  ["wip", true],
  ["Draft: Add export", true],
  ["🚧 Add export", true],
  ["Add export [do not merge]", true],
  ["Add export - WIP", true],
  ["Add export WIP", true],
  ["DO NOT MERGE add export", true],
  ["WIP: WIP limits for columns", true],
  ["WIP limits for columns", false],
  ["feat: enforce WIP limits", false],
  ["fix(hold): release the lock", false],
  ["Wipe the cache", false],
  ["Draft emails are lost", false],
  ["Don't merge adjacent cells: fix the export", false],
  ["Put calls on hold", false],
])("for an issue about WIP limits, the title %j holds: %s", ([title, expected]) => {
  expect(isWipTitle(title, "WIP limits for columns")).toBe(expected);
});

test("a hold on the issue stops the task, and one on the pull request stops the merge", async () => {
  const { repo, open } = await setUp();
  const issue = repo.openIssue({ title: "WIP limits" });
  const pull = propose(issue);
  const source = await open();
  const held = async () => {
    const { hold, change } = await taskOf(source, issue);
    return hold?.why ?? change?.objection?.why;
  };
  pull.rename("WIP limits");
  expect(await held()).toBeUndefined();
  pull.rename("[WIP] WIP limits");
  expect(await held()).toContain("work in progress");
  pull.label("DNM");
  expect(await held()).toBe("Its pull request is labelled `DNM`.");
  issue.label("On hold");
  expect(await held()).toBe("Labelled `On hold`.");
});

test.for([
  ["Columns may hold any number of cards.", "Limit each column"],
  ["Add WIP limits.", "WIP limits for columns"],
])("for the issue %j, the agent's title does not hold its own pull request", async ([body, expected]) => {
  const { repo, open } = await setUp();
  const issue = repo.openIssue({ title: "Limit each column", body });
  repo.commit({ "task.txt": "Done\n" }, { branch: "ralph/issue-1" });
  const source = await open();
  await source.forge.open(await taskOf(source, issue), { title: "WIP limits for columns", body: "Adds them." });
  const { change } = await taskOf(source, issue);
  expect(change).toMatchObject({ description: { title: expected }, objection: undefined });
});
