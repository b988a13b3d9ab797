import { describe, expect, test } from "vitest";
import { parseTaskFile } from "../../../../src/providers/local/formats/task-file.ts";
import { features, stories } from "./samples.ts";
import { faultIn, itemsOf, mark, statuses } from "./support.ts";

describe("stories", () => {
  test("reads the sample", () => {
    expect(parseTaskFile(stories)).toMatchObject({
      format: "stories",
      plans: [{ title: "Shop", label: "basket", edition: "ralph/basket", status: "active" }],
    });
    expect(itemsOf(stories)).toMatchObject([
      {
        id: "US-001",
        status: "done",
        priority: 2,
        body: "As a buyer I add an item.\n\nacceptanceCriteria:\n- The count goes up\n- Typecheck passes",
      },
      { id: "US-002", line: 15, status: "todo", priority: 1, dependsOn: [{ id: "US-001", line: 19 }] },
    ]);
  });

  test.each(["user_stories", "stories", "tasks", "UserStories"])("finds them under %s", (name) => {
    expect(statuses(stories.replace("userStories", name))).toEqual(["US-001 done", "US-002 todo"]);
  });

  test.each([
    ['"passes": false', '"passes": true'],
    ['"passes":"false"', '"passes":"true"'],
    ['"completed": null', '"completed": true'],
    ['"status": "Pending"', '"status": "Done"'],
    ['"passes": false, /* not yet */', '"passes": true, /* not yet */'],
    ['"notes": ""', '"notes": "", "passes": true'],
    ['\n\t"notes": ""\n', '\n\t"notes": "",\n\t"passes": true\n'],
  ])("marks %j as %j", (before, after) => {
    const file = (rest: string) => `{"stories": [{"id": 1.10, "title": "é", ${rest}}]}`;
    expect(mark(file(before), "1.10")).toBe(file(after));
    expect(statuses(file(after))).toEqual(["1.10 done"]);
  });

  test("a flag cannot say blocked", () => {
    expect(mark(stories, "US-002", "blocked")).toBeUndefined();
  });

  test.each([
    ['"Remove an item",', '"Remove an item"', /^18: This is not valid JSON: comma expected/],
    ['"passes": false', '"passes": "soon"', /^20: "soon" is not a known value for passes/],
    ['["US-001"]', '[{ "on": "US-001" }]', /^19: Expected the ids of tasks in dependsOn/],
    ["  ]\n}\n", "", /not valid JSON/],
  ])("names the line where %j becomes %j", (good, bad, fault) => {
    expect(faultIn(stories.replace(good, bad))).toMatch(fault);
  });

  test("other JSON is no task file", () => {
    expect(parseTaskFile('{"name": "app", "features": ["fast"]}')).toBeUndefined();
  });
});

describe("features", () => {
  test("reads the sample", () => {
    expect(parseTaskFile(features)).toMatchObject({
      format: "features",
      plans: [{ id: "login", title: "Log in", body: "With a password", status: "active" }],
    });
    expect(itemsOf(features)).toMatchObject([
      { id: "form", title: "The form", body: "requirements:\n- Two fields" },
      { id: "check", specFile: "specs/check.md" },
    ]);
  });

  test("the last task completes its feature", () => {
    const half = mark(features, "form")!;
    expect(half).toBe(features.replace('"completed": false', '"completed": true'));
    expect(mark(half, "check")).toBe(features.replaceAll("false", "true"));
  });
});
