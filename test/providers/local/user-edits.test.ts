/** The task files while a run is going: the user's edits, and the agent's. */
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { implement, test, writes } from "../../support/world.ts";
import { exits, history, PRD, prd, subjects } from "./support.ts";

test("a task that is added during a run holds up no landing, and is not passed over", async ({ world, agent }) => {
  const user = world.local({ files: { [PRD]: prd([""]) } });
  agent.on("implement", (call) => (user.write({ [PRD]: prd(["", ""]) }), implement(call)));

  expect(await exits(3, user, "run", "--local")).toMatch(/T-2[^]*not committed/);

  expect(subjects(user)).toEqual(["Part 1", "Mark PRD-0001/T-1 as done"]);
  expect(user.read(PRD)).toContain(prd(["status: done", ""]));
  expect(history(user.read(PRD))).toEqual(["T-1 Completed"]);
  expect(user.git("diff", "--numstat")).toBe(`1\t0\t${PRD}`);
  expect(user.git("diff", "--cached")).toBe("");
});

test("a task that is reworded during its work is not marked as done", async ({ world, agent }) => {
  const user = world.local({ files: { [PRD]: prd([""]) } });
  agent.on("implement", (call) => (user.write({ [PRD]: prd(["notes: Square"]) }), implement(call)));

  await exits(3, user, "run", "--local");

  expect([user.read(PRD), subjects(user)]).toEqual([prd(["notes: Square"]), []]);
});

test("an agent cannot add to the backlog", async ({ world, agent }) => {
  const user = world.local({ files: { [PRD]: prd([""]) } });
  agent.on("implement", writes({ "src/a.txt": "A\n", "ralph/prds/more.md": prd([""], { id: "PRD-0002" }) }));

  await exits(0, user, "run", "--local");

  expect(agent.story).toEqual(["implement T-1", "review T-1"]);
  expect(user.read("ralph/prds/more.md")).toBeUndefined();
});

test("tasks that cannot be read are never called complete", async ({ world, agent }) => {
  const user = world.local({ files: { [PRD]: prd([""]).replace("tasks:", "task:") } });
  expect(await exits(1, user, "run", "--local")).toContain(`${PRD}:1: No task was found`);

  user.write({ [PRD]: prd(["status: done", ""]).replace("active", "done") });
  expect(await exits(1, user, "run", "--local", "--task", "T-2")).toContain("PRD-0001 is marked as done");

  user.write({ "other.md": prd([""], { id: "PRD-0002" }) });
  symlinkSync("../../other.md", join(user.root, "ralph/prds/other.md"));
  expect(await exits(1, user, "run", "--local")).toContain("ralph/prds/other.md: The file is a link");
  expect(agent.calls).toEqual([]);
});

test("a link in place of ralph/prds is not followed out of the project", async ({ world }) => {
  const user = world.local({ files: { "ralph/vision.md": "", "../elsewhere/a.md": "- [ ] Pay the rent\n" } });
  symlinkSync("../../elsewhere", join(user.root, "ralph/prds"));

  expect(await exits(1, user, "run", "--local")).toContain("outside the project");
});
