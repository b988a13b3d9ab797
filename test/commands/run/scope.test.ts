import { expect, test } from "vitest";
import { roundsOf } from "../../../src/commands/run/rounds.ts";
import { chooseScope, chooseTask, type ScopeFlags } from "../../../src/providers/scope.ts";
import { checkPromptOptions, limitsOf } from "../../../src/commands/run/policy.ts";

const scope = (flags: Partial<ScopeFlags>, config = { repo: "acme/app" as string | undefined }) =>
  chooseScope({ local: false, ...flags }, config);

test.each<[Partial<ScopeFlags>, object]>([
  [{}, { kind: "issues" }],
  [{ label: "prd/search" }, { kind: "issues", label: "search" }],
  [
    { local: true, argument: "prd.json" },
    { kind: "files", file: "prd.json" },
  ],
  [{ tasks: ["T-001"] }, { kind: "files", tasks: ["T-001"] }],
  [{ argument: "PROMPT.md" }, { kind: "prompt" }],
])("%j", (flags, expected) => expect(scope(flags)).toMatchObject(expected));

test("with no GitHub remote, the backlog is the task files", () => {
  expect(scope({}, { repo: undefined }).kind).toBe("files");
});

test.each<[Partial<ScopeFlags>, string]>([
  [{ label: " " }, "--label is empty"],
  [{ issues: [1], local: true }, "--issue"],
  [{ issues: [1], argument: "Do it" }, "--issue"],
  [{ argument: "prd.json", tasks: ["T-001"] }, "--task is for task files"],
  [{ local: true, pr: true }, "no feature is named"],
  [{ label: "search", pr: true }, "--pr is for task files"],
  [{ fresh: true }, "--fresh is for a single prompt"],
])("%j is refused", (flags, message) => expect(() => scope(flags)).toThrow(message));

test("rounds come from the preset, and a count beats it", () => {
  expect([roundsOf(), roundsOf("thorough"), roundsOf("quick", 3), roundsOf(undefined, undefined, 0)]).toEqual([
    undefined,
    { development: 10, review: 5 },
    { development: 3, review: 1 },
    { development: 5, review: 0 },
  ]);
});

test("only a prompt without rounds has a cap of its own", () => {
  const prompt = scope({ argument: "Do it" });
  const caps = [
    limitsOf(prompt, {}, {}),
    limitsOf(prompt, { rounds: roundsOf("long") }, {}),
    limitsOf(scope({}), {}, {}),
  ];
  expect(caps.map(({ iterations }) => iterations)).toEqual([10, undefined, undefined]);
});

test("a promise is for a prompt, and cannot be another signal", () => {
  expect(() => checkPromptOptions(scope({}), { promise: "DONE" })).toThrow("--promise is for a single prompt");
  expect(() => checkPromptOptions(scope({ argument: "Do it" }), { promise: "BLOCKED" })).toThrow("--promise cannot be");
});

test.for<[string, object, string | undefined, object]>([
  ["#12", {}, "acme/app", { kind: "issue", issue: 12 }],
  ["12", { local: true }, "acme/app", { kind: "file", task: "12" }],
  ["12", { file: "prd.json" }, "acme/app", { kind: "file", file: "prd.json" }],
  ["12", {}, undefined, { kind: "file" }],
  ["T-002", { label: "feat/search" }, "acme/app", { kind: "file", label: "search" }],
])("the task %s with %j in %s", ([task, flags, repo, expected]) => {
  expect(chooseTask(task, { local: false, ...flags }, { repo })).toMatchObject(expected);
});
