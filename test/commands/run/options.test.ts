import { expect } from "vitest";
import { exits, subjects } from "../../providers/local/support.ts";
import { implement, test } from "../../support/world.ts";

test("--system-prompt reads a file as Windows saves it, and refuses a mistyped name", async ({ world, agent }) => {
  const user = world.local();
  user.write({ "../style.md": "\uFEFFWrite tersely.\r\n" });

  expect(await exits(1, user, "run", "Add a file", "--system-prompt", "../stlye.md")).toContain("names no file");
  await exits(0, user, "run", "Add a file", "--system-prompt", "../style.md");

  expect(agent.calls.map(({ prompt }) => prompt.split("\n")[0])).toEqual(["Write tersely.", "Write tersely."]);
});

test("--timeout ends an agent that hangs, and the same command carries on", async ({ world, agent }) => {
  const user = world.local();
  agent.on("implement", (call) => call.hang());

  expect(await exits(2, user, "run", "Add a file", "--timeout", "1s")).toContain("time limit");
  await expect.poll(() => agent.calls.filter(({ running }) => running)).toEqual([]);

  agent.on("implement", implement);
  await exits(0, user, "run", "Add a file");
  expect(subjects(user)).toHaveLength(1);
});

test("a setup is announced, and its failure ends the run with the remedy", async ({ world, agent }) => {
  const user = world.local({ settings: { setup: "exit 7" } });

  const output = await exits(1, user, "run", "Add a file");

  expect(output).toContain("Setting up a worktree: exit 7");
  const told = output.match(/Gate failed|error:|failed with exit code 7|ralph shell/g);
  expect(told).toEqual(["Gate failed", "failed with exit code 7", "error:", "failed with exit code 7", "ralph shell"]);
  expect(agent.calls).toEqual([]);
});
