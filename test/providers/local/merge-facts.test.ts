/** What a local merge rests on: the task is still wanted, and nothing that a person removed comes back. */
import { expect } from "vitest";
import { approved, blocked, implement, test } from "../../support/world.ts";
import { exits, PRD, prd, subjects } from "./support.ts";

const withSpec = prd(["specFile: spec.md", ""]);

test.for<[string, Record<string, string>]>([
  ["its spec file", { "spec.md": "Square\n" }],
  ["its PRD's text", { [PRD]: withSpec.replace("round", "square") }],
  ["its History", { [PRD]: `${withSpec}\n# History\n\n## T-1\n\nMake it square.\n` }],
])("an edit to %s after the reviewer read the task gets a new review", async ([, edit], { world, agent }) => {
  const user = world.local({ files: { [PRD]: withSpec, "spec.md": "Round\n" } });
  agent.on("review", () => (user.commit(edit, "Edit"), approved()), approved());

  await exits(0, user, "run", "--local", "--task", "T-1");

  expect(agent.story).toEqual(["implement T-1", "review T-1", "review T-1"]);
  expect(agent.calls[2]!.prompt).toMatch(/square/i);
});

test("marking another task gets no new review", async ({ world, agent }) => {
  const user = world.local({ files: { [PRD]: prd(["", ""]) } });
  const marked = `${prd(["", "status: done"])}\n# History\n\n## T-2 Completed\n\n> Built.\n`;
  agent.on("review", () => (user.commit({ [PRD]: marked }, "Mark"), approved()));

  await exits(0, user, "run", "--local", "--task", "T-1");

  expect(agent.story).toEqual(["implement T-1", "review T-1"]);
});

test.for(["notes: Square", "status: blocked"])(
  "an uncommitted %j holds a merge into a feature's branch",
  async (field, { world, agent }) => {
    const user = world.local({ files: { [PRD]: prd([""]) } });
    agent.on("review", () => (user.write({ [PRD]: prd([field]) }), approved()));

    expect(await exits(3, user, "run", "--local", "--label", "widget")).toContain("not committed yet");

    expect(subjects(user, "feat/widget")).toEqual([]);
  },
);

const BRANCH = "ralph/PRD-0001-T-1";

test.for<[string, string[][]]>([
  ["deletes", [["branch", "-D", BRANCH]]],
  [
    "amends",
    [
      ["switch", BRANCH],
      ["mv", "src/half.txt", "src/mine.txt"],
      ["commit", "--amend", "--no-edit"],
      ["switch", "-"],
    ],
  ],
])("saved work stays away after a person %s its branch", async ([how, commands], { world, agent }) => {
  const user = world.local({ files: { [PRD]: prd([""]) } });
  const asks = async (call) => (await call.write({ "src/half.txt": "Half\n" }), blocked("Which font?"));
  agent.on("implement", asks, implement);
  await exits(3, user, "run", "--local");

  for (const command of commands) user.git(...command);
  await exits(0, user, "run", "--local", "--task", "T-1");

  expect(user.read("src/half.txt")).toBeUndefined();
  expect(user.read("src/mine.txt")).toBe(how === "amends" ? "Half\n" : undefined);
});

test("a file that is amended out of the target during a run does not come back", async ({ world, agent }) => {
  const user = world.local({ files: { [PRD]: prd([""]) } });
  user.commit({ "src/oops.txt": "Oops\n", "src/kept.txt": "Kept\n" }, "Add files");
  const amends = () => (user.git("rm", "src/oops.txt"), user.git("commit", "--amend", "--no-edit"), approved());
  agent.on("review", amends, approved());

  await exits(0, user, "run", "--local");

  expect(user.git("log", "--format=%s", "--", "src/oops.txt")).toBe("");
  expect(subjects(user)).toEqual(["Add files", "Part 1", "Mark PRD-0001/T-1 as done"]);
});
