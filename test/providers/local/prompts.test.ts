import { expect } from "vitest";
import { looksLikePath } from "../../../src/providers/local/prompt/request.ts";
import { approved, changesRequested, test, writes } from "../../support/world.ts";
import { branches, exits, subjects } from "./support.ts";

const says = (message: string, files: Record<string, string>) => async (call) => (await call.write(files), message);

test("a prompt stops at its cap, and the same command goes on to its promise", async ({ world, agent }) => {
  const files = { "ralph/constitution.md": "No globals.\n", "ralph/learnings/old.md": "Lemurs need polish.\n" };
  const user = world.local({ files });
  user.write({ "PROMPT.md": "\uFEFF# Polish the lemur\r\n" });
  agent.on(
    "implement",
    writes({ "src/a.txt": "Draft\n" }, "Subject: Draft it"),
    says("Subject: Finish it\n<promise>ALL SET</promise>", { "src/a.txt": "Final\n" }),
  );
  const command = ["run", "PROMPT.md", "--promise", "ALL SET"];

  expect(await exits(2, user, ...command, "--max-iterations=1")).toContain("work on ralph/prompt-polish-the-lemur");
  expect(subjects(user)).toEqual([]);
  expect(await exits(0, user, ...command)).toMatch(/Complete[^]*2 iterations · \d+s · 1 merge into \S+ · cost/);

  expect(subjects(user)).toEqual(["Draft it", "Finish it"]);
  expect(agent.story).toEqual(["implement prompt", "implement prompt", "review prompt"]);
  expect(agent.calls[1]?.prompt).toMatch(/Lemurs need polish[^]*Draft it[^]*<promise>ALL SET/);
  for (const { prompt } of agent.calls) expect(prompt).toContain("No globals.");
});

test("calls that change nothing stop it, and --fresh shelves its work", async ({ world, agent }) => {
  const user = world.local();
  agent.on("implement", says("Begun.", { "src/a.txt": "A\n" }), "Hm.", "Hm.", "Hm.", writes({ "src/b.txt": "B\n" }));

  expect(await exits(3, user, "run", "Write a letter")).toContain("changed nothing");
  await exits(0, user, "run", "Write a letter", "--fresh");

  expect(agent.calls[4]?.prompt).not.toContain("Begun.");
  expect([user.read("src/a.txt"), user.read("src/b.txt")]).toEqual([undefined, "B\n"]);
  expect(user.git("show", `${branches(user)[1]}:src/a.txt`)).toBe("A");
});

test("each round of a preset has its plan, and a review follows the last fix", async ({ world, agent }) => {
  const user = world.local();
  agent.on("plan", says("Start with A.", { "src/plan.txt": "Scribble\n" }), "Go on with B.");
  agent.on("implement", says("A.", { "src/a.txt": "A\n" }), says("B.", { "src/b.txt": "B\n" }));
  agent.on("review", changesRequested("C is missing."), approved());

  await exits(0, user, "run", "Write the alphabet", "--preset", "rapid");

  expect(agent.calls.map(({ mode }) => mode).join(" ")).toBe("plan implement plan implement review fix review");
  expect(agent.calls[1]?.prompt).toContain("Start with A.");
  expect(agent.calls[3]?.prompt).toContain("Go on with B.");
  expect(user.read("src/plan.txt")).toBeUndefined();
});

test("a mistyped file name is no prompt", async ({ world, agent }) => {
  const user = world.local({ files: { "PROMPT.md": "Do it.\n" } });
  expect(await exits(1, user, "run", "promt.md")).toContain("Did you mean PROMPT.md?");
  expect(await exits(1, user, "run", "fix")).toContain("Check the path.");
  expect(agent.calls).toEqual([]);
});

test.for<[string, boolean]>([
  ["my notes.md", true],
  ["docs/the big plan.md", true],
  ["计划.md", true],
  ["Fix README.md", false],
  ["Fix the typo in README.md", false],
  ["修复登录页面", false],
])("%j is the name of a file: %s", ([argument, expected]) => {
  expect(looksLikePath(argument)).toBe(expected);
});
