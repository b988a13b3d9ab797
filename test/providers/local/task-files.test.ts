import { expect } from "vitest";
import { blocked, implement, test, writes } from "../../support/world.ts";
import { checklist, stories } from "./formats/samples.ts";
import { branches, exits, history, PRD, prd, subjects } from "./support.ts";

test("tasks land by priority and dependency, beside the user's own edits", async ({ world, agent }) => {
  const user = world.local();
  user.write({ [PRD]: prd(["priority: 1, depends_on: T-3", "priority: 3", "priority: 2"]) });
  user.write({ "src/shared.txt": "Mine\n", "staged.txt": "Mine\n" });
  user.git("add", "staged.txt");
  const boast = { [PRD]: "All done.\n", "src/three.txt": "Three\n" };
  agent.on("implement", writes({ "src/three.txt": "BROKEN\n" }), writes(boast, "Subject: feat: three"), implement);

  await exits(2, user, "run", "--local", "--once");
  await exits(2, user, "run", "--local", "--once");

  expect(agent.story).toEqual(["implement T-3", "implement T-3", "review T-3", "implement T-1", "review T-1"]);
  expect(agent.calls[1]?.prompt).toMatch(/Widgets are round\.[^]*A test failed\./);
  expect(subjects(user)).toEqual([
    `Save ${PRD}`,
    "feat: three",
    "Mark PRD-0001/T-3 as done",
    "Part 1",
    "Mark PRD-0001/T-1 as done",
  ]);
  expect(user.git("show", "--format=", "--name-only", "HEAD", "HEAD~4")).toBe(`${PRD}\n${PRD}`);
  expect(history(user.read(PRD))).toEqual(["T-3 Failed: implement, gate", "T-3 Completed", "T-1 Completed"]);
  expect(user.git("status", "--porcelain")).toBe("M src/shared.txt\nA  staged.txt");
  expect(branches(user)).toEqual(["main"]);
});

test("parallel tasks never conflict over their file, which keeps its form", async ({ world, agent }) => {
  const saved = `\uFEFF${checklist.replaceAll("\n", "\r\n")}`;
  const user = world.local({ files: { "fix_plan.md": saved } });
  agent.on("implement", async (call) => {
    await expect.poll(() => agent.callsIn("implement"), { timeout: 60_000 }).toHaveLength(2);
    return implement(call);
  });

  await exits(0, user, "run", "--local", "fix_plan.md", "--parallel", "2");

  expect(agent.story.toSorted()).toEqual(["implement 1", "implement 3", "review 1", "review 3"]);
  expect(user.read("fix_plan.md")).toBe(saved.replace(/\[ \](?= Tidy| Handle)/g, "[x]"));
});

test("a blocked task says why, and goes on from its work when it is named", async ({ world, agent }) => {
  const user = world.local({ files: { [PRD]: prd(["", "depends_on: T-1"]) } });
  const asks = async (call) => (await call.write({ "src/half.txt": "Half\n" }), blocked("Which font?"));
  agent.on("implement", asks, implement);

  expect(await exits(3, user, "run", "--local")).toMatch(/Which font\?[^]*ralph resume PRD-0001\/T-1/);
  expect(user.read(PRD)).toContain("Part 1, status: blocked");
  user.write({ [PRD]: `${user.read(PRD)}\nUse Futura.\n` });
  await exits(0, user, "run", "--local", "--task", "t-1");

  expect(agent.story).toEqual(["implement T-1", "implement T-1", "review T-1"]);
  expect(agent.calls[1]?.prompt).toContain("Use Futura.");
  expect(user.read("src/half.txt")).toBe("Half\n");
  expect(history(user.read(PRD))).toEqual(["T-1 Blocked", "T-1 Resumed", "T-1 Completed"]);
});

test("a file that git ignores is marked on disk, and rewording resumes its task", async ({ world, agent }) => {
  const user = world.local({ files: { ".gitignore": "prd.json\n", "prd.json": stories } });
  agent.on("implement", blocked("Which item?"), implement);

  await exits(3, user, "run", "--local", "prd.json");
  expect(await exits(0, user, "status", "--local", "prd.json")).toContain("Reword the task in prd.json:15");
  const reworded = stories.replace("Remove an item", "Remove the last item");
  user.write({ "prd.json": reworded });
  await exits(0, user, "run", "--local", "prd.json");

  expect(user.read("prd.json")).toBe(reworded.replace("false", "true"));
  expect(subjects(user)).toEqual(["Remove the last item"]);
});

test("work that would overwrite an edit stays on its branch, for the user to take", async ({ world, agent }) => {
  const user = world.local({ files: { [PRD]: prd([""]) } });
  user.write({ "src/shared.txt": "Mine\n" });
  agent.on("implement", writes({ "src/shared.txt": "Theirs\n" }));

  expect(await exits(3, user, "run", "--local")).toContain("git merge ralph/PRD-0001-T-1");
  expect(user.read("src/shared.txt")).toBe("Mine\n");
  expect(subjects(user)).toEqual([]);
  user.git("restore", "src");
  user.git("merge", "ralph/PRD-0001-T-1");
  await exits(0, user, "run", "--local");

  expect(agent.calls).toHaveLength(2);
  expect(history(user.read(PRD))).toEqual(["T-1 Completed"]);
  expect(branches(user)).toEqual(["main"]);
});

test("after kill -9, the same command carries on from the agent's files", async ({ world, agent }) => {
  const user = world.local({ files: { [PRD]: prd([""]) } });
  const first = user.ralph("run", "--local");
  const dies = async (call) => (await call.write({ "src/half.txt": "Half\n" }), first.kill("SIGKILL"), call.hang());
  agent.on("implement", dies, implement);

  await first.exits("SIGKILL");
  await exits(0, user, "run", "--local");

  expect(user.read("src/half.txt")).toBe("Half\n");
  expect(history(user.read(PRD))).toEqual(["T-1 Completed"]);
});

test("a feature lands on its branch, and takes in edits to its PRD", async ({ world, agent }) => {
  const user = world.local({ files: { [PRD]: prd([""]) } });
  await exits(0, user, "run", "--local", "--label", "widget");
  expect(subjects(user)).toEqual([]);

  user.write({ [PRD]: prd(["", ""]) });
  agent.on(
    "merge",
    writes({ "src/aside.txt": "The markers are left.\n" }),
    writes({ [PRD]: prd(["status: done", ""]) }),
  );
  await exits(0, user, "run", "--local", "--label", "widget");

  expect(agent.story.slice(2)).toEqual(["merge widget", "merge widget", "implement T-2", "review T-2"]);
  expect(user.git("show", `feat/widget:${PRD}`)).not.toContain("todo");
  expect(await exits(0, user, "status", "--local")).toContain("It is done on feat/widget.");
});

test("--pr proposes the finished feature on GitHub", async ({ world }) => {
  const { repo, user } = world.onGitHub({ files: { [PRD]: prd([""]) } });

  await exits(0, user, "run", "--local", "--label", "widget", "--pr");

  expect(repo.pulls).toMatchObject([{ headRef: "feat/widget", baseRef: "main", state: "open" }]);
  expect(repo.read("src/task-T-1.txt", "feat/widget")).toBeDefined();
});

test("a dry run with --pr pushes nothing to the feature's open pull request", async ({ world }) => {
  const { repo, user } = world.onGitHub({ files: { [PRD]: prd([""]) } });
  const command = ["run", "--local", "--label", "widget", "--pr"];
  await exits(0, user, ...command);
  user.git("switch", "feat/widget");
  user.write({ "private.txt": "Not ready to be shown.\n" });
  user.git("add", "private.txt");
  user.git("commit", "--message", "Add a private note");
  user.git("switch", "main");

  expect(await exits(0, user, ...command, "--dry-run")).toContain("PR #1");
  expect(repo.read("private.txt", "feat/widget")).toBeUndefined();

  await exits(0, user, ...command);
  expect(repo.read("private.txt", "feat/widget")).toBeDefined();
});

test("what is wrong with the files stops a run before any call or commit", async ({ world, agent }) => {
  const user = world.local();
  const other = "ralph/prds/other.md";
  const faults = [
    [prd(["status: maybe"], { id: "PRD-0002" }), `${other}:6: "maybe" is not a known value for status.`],
    [prd([""]), `PRD-0001 is a duplicate of the one at`],
    [prd(["depends_on: T-9"], { id: "PRD-0002" }), `${other}:6: Broken link: the dependency T-9 does not exist.`],
  ] as const;
  for (const [text, fault] of faults) {
    user.write({ [PRD]: prd([""]), [other]: text });
    expect(await exits(1, user, "run", "--local")).toContain(fault);
    expect(await exits(0, user, "status")).toContain(fault);
  }
  expect(await exits(1, user, "run", "--local", "test.sh")).toContain("No task was found");
  expect(await exits(1, user, "run", "--local", PRD, "--task", "T-7")).toContain("Did you mean T-1?");
  user.write({ [PRD]: prd([""]).replace("active", "draft") });
  expect(await exits(1, user, "run", "--local", PRD)).toMatch(/PRD-0001 is a draft\.\nSet `status: active`/);
  expect([agent.calls, subjects(user)]).toEqual([[], []]);
});
