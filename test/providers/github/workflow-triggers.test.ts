import { expect, test } from "vitest";
import { compileFilter } from "../../../src/providers/github/ci/filter-patterns.ts";
import { parseWorkflow } from "../../../src/providers/github/ci/workflow-file.ts";
import { expectedRuns, type TriggerFacts } from "../../../src/providers/github/ci/workflow-triggers.ts";

test.for<[string[], string[], string[]]>([
  [["*"], ["README.md", ".env"], ["docs/a.md"]],
  [["*.jsx?"], ["page.js", "page.jsx"], ["page.jsxx", "page.jsa"]],
  [["**.js"], ["a.js", "src/.hidden/a.js"], ["a.json", "ajs"]],
  [["docs/**/*.md"], ["docs/a.md", "docs/a/b/c.md"], ["x/docs/a.md"]],
  [["**/docs/**"], ["docs/a", "x/y/docs/a/b"], ["mydocs/a"]],
  [["v[12].[0-9]+"], ["v1.10", "v2.0"], ["v3.0", "v1.", "v1x0"]],
  [["*.{js,ts}", "app/(shop)/**"], ["app/(shop)/page.tsx"], ["a.js", "app/shop/page.tsx"]],
  [
    ["c\\+\\+/**", "\\[id\\].ts"],
    ["c++/a", "[id].ts"],
    ["cc/a", "i.ts"],
  ],
  [["*.md", "!README.md", "README*"], ["a.md", "README.md"], ["a.txt"]],
  [["src/**", "!src/gen/**"], ["src/ü.ts"], ["src/gen/a.ts"]],
])("the filter %j matches %j and not %j", ([patterns, matching, others]) => {
  expect([...matching, ...others].filter(compileFilter(patterns))).toEqual(matching);
});

const PATH = ".github/workflows/ci.yml";
const facts: TriggerFacts = {
  branch: "ralph/issue-1",
  base: "feat/x",
  paths: ["docs/a.md", "src/a.ts"],
  lastCommitPaths: ["docs/a.md"],
  message: "Add a",
  openedWithHead: "yes",
  wasMarkedReady: false,
};
const workflows = (text?: string) => [(text && parseWorkflow(PATH, text)) || []].flat();
const certainty = (onHead?: string, onTarget?: string, more: Partial<TriggerFacts> = {}) =>
  expectedRuns(workflows(onHead), workflows(onTarget), { ...facts, ...more })[0]?.certainty ?? "no";
const manyDocs = Array.from({ length: 300 }, (_, index) => `docs/${index}.md`);

test.for<[string, string, Partial<TriggerFacts>?]>([
  ["on: pull_request", "yes"],
  ["on: [workflow_dispatch, push]", "yes"],
  ["\ufeffon:\r\n  pull_request:\r\n", "yes"],
  ["on: { schedule: [{ cron: 0 0 * * * }], merge_group: }", "no"],
  ["on: [", "no"],
  ["on: { push: { paths: ['[z-a]'] } }", "no"],
  ["on: { pull_request: { branches: ['feat/**'] } }", "yes"],
  ["on: { pull_request: { branches: main } }", "no"],
  ["on: { pull_request: { branches: ['**', '!feat/*'] } }", "no"],
  ["on: { push: { branches: ['*'] } }", "no"],
  ["on: { push: { branches-ignore: ralph/* } }", "no"],
  ["on: { push: { tags: [v*] } }", "no"],
  ["on: { push: { tags: [v*], branches: ['**'] } }", "yes"],
  ["on: { pull_request: { paths: ['src/**'] } }", "yes"],
  ["on: { pull_request: { paths: ['src/**', '!**.ts'] } }", "no"],
  ["on: { pull_request: { paths-ignore: ['docs/**'] } }", "yes"],
  ["on: { pull_request: { paths-ignore: ['docs/**', 'src/*'] } }", "no"],
  ["on: { pull_request: { paths: ['src/**'] } }", "maybe", { paths: [...manyDocs, "src/a.ts"] }],
  ["on: { push: { paths: ['docs/**'] } }", "yes"],
  ["on: { push: { paths: ['src/**'] } }", "maybe"],
  ["on: { push: { paths: ['lib/**'] } }", "no"],
  ["on: { pull_request: { types: [closed, labeled] } }", "no"],
  ["on: { pull_request: { types: opened } }", "yes"],
  ["on: { pull_request: { types: opened } }", "no", { openedWithHead: "no" }],
  ["on: { pull_request: { types: opened } }", "maybe", { openedWithHead: "maybe" }],
  ["on: { pull_request: { types: synchronize } }", "no"],
  ["on: pull_request", "yes", { openedWithHead: "maybe" }],
  ["on: { pull_request: { types: ready_for_review } }", "no"],
  ["on: { pull_request: { types: ready_for_review } }", "yes", { wasMarkedReady: true }],
  ["on: [push, pull_request]", "no", { message: "Fix a typo [Skip CI]" }],
  ["on: pull_request", "no", { message: "Fix a typo\n\n\nskip-checks: true\n" }],
  ["on: pull_request_target", "yes", { message: "[ci skip]" }],
  ["on: pull_request\njobs: { a: { if: github.actor == 'x' }, b: { needs: a } }", "maybe"],
  ["on: pull_request\njobs: { a: { if: github.actor == 'x' }, b: {} }", "yes"],
])("must %j run: %s, with %j", ([text, expected, more]) => {
  expect(certainty(text, text, more)).toBe(expected);
});

test("a workflow that the change adds must run, and one that the target has gained since may not have", () => {
  expect(certainty("on: pull_request", undefined, { paths: [PATH] })).toBe("yes");
  expect(certainty(undefined, "on: pull_request", { paths: [PATH] })).toBe("no");
  expect(certainty(undefined, "on: pull_request")).toBe("maybe");
  expect(certainty(undefined, "on: push")).toBe("no");
});
