/** Whole runs on the task files that other tools write. */
import { expect } from "vitest";
import { implement, test } from "../../support/world.ts";
import { kiro, taskMaster } from "./formats/samples.ts";
import { exits } from "./support.ts";

test("a Kiro spec's folder is worked in place, with its documents as background", async ({ world, agent }) => {
  const [folder, plan] = [".kiro/specs/pond", kiro.slice(0, kiro.indexOf("\n- [ ] 2."))];
  const files = {
    [`${folder}/tasks.md`]: plan,
    [`${folder}/requirements.md`]: "- [ ] The pond SHALL be round.\n",
    [`${folder}/design.md`]: `It has a clay floor.\n${"More. ".repeat(10_000)}`,
  };
  const user = world.local({ files });
  expect(await exits(0, user, "status", "--local", folder)).toMatch(/A star marks it[^]*Passed over 1 box for group/);

  const output = await exits(0, user, "run", "--local", folder);

  expect(agent.story).toEqual(["implement 1.2", "review 1.2"]);
  for (const text of ["small spade", "SHALL be round", "clay floor", "design.md (shortened"]) {
    expect(agent.calls[0]!.prompt).toContain(text);
  }
  expect(user.read(`${folder}/tasks.md`)).toBe(plan.replace("[-]", "[x]").replace("[ ] 1. Dig", "[x] 1. Dig"));
  expect(output).toMatch(/Everything is done[^]*1 task left out. A star marks it[^]*Passed over 1 box/);
});

test("Task Master's other tags are counted, and read only by name", async ({ world }) => {
  const user = world.local({ files: { "tasks.json": taskMaster } });
  const status = async (...args: string[]) =>
    JSON.parse(await exits(0, user, "status", "--local", "tasks.json", "--json", ...args));

  expect(await status()).toMatchObject({
    tasks: [{ name: "master/2" }, { name: "master/3" }],
    skipped: [{ count: 1, text: expect.stringContaining("--task winter") }],
  });
  expect(await status("--label", "winter")).toMatchObject({ tasks: [{ name: "winter/1" }] });
});

test("a file that is not read is refused with its name and the reason", async ({ world, agent }) => {
  const files = {
    "issues.jsonl": '{"id":"p-1","issue_type":"task"}\n{"id":"p-2","issue_type":"task"}\n',
    "deep.json": `{"tasks": ${"[".repeat(20_000)}${"]".repeat(20_000)}}`,
    "story.md": "# Pond\n\n## Acceptance criteria\n\n- [ ] It is round\n",
  };
  const user = world.local({ files });
  expect(await exits(1, user, "run", "--local", "issues.jsonl")).toContain("issues.jsonl: This is a Beads");
  expect(await exits(1, user, "run", "--local", "deep.json")).toContain("deep.json:1: The file is nested too deeply");
  expect(await exits(1, user, "run", "--local", "story.md")).toMatch(/only boxes for checking[^]*ralph run story.md/);
  expect(agent.calls).toEqual([]);
});

test("a document that the user takes out of git during a run is no longer shown", async ({ world, agent }) => {
  const user = world.local({ files: { "spec/tasks.md": "- [ ] Dig\n- [ ] Fill\n" } });
  user.write({ "spec/design.md": "It has a clay floor.\n" });
  agent.on("implement", (call) => {
    if (agent.calls.length === 1)
      user.write({ ".git/info/exclude": "design.md\n", "spec/design.md": "The key is 42.\n" });
    return implement(call);
  });

  await exits(0, user, "run", "--local", "spec");

  expect(agent.calls[0]!.prompt).toContain("clay floor");
  expect(agent.calls.at(-1)!.prompt).toContain("is ignored by git");
  expect(agent.calls.map(({ prompt }) => prompt).join()).not.toContain("The key is 42");
});
