/**
 * Tests of the built command, from outside:
 *
 *     test("a task that the reviewer faults is fixed", async ({ world, agent }) => {
 *       const { repo, user } = world.onGitHub(); // or: const user = world.local({ files, settings });
 *       const issue = repo.openIssue();
 *       agent.on("review", changesRequested("It lacks a test."), approved());
 *
 *       await user.ralph("run").exits(0);
 *
 *       expect(agent.story).toEqual(["implement 1", "review 1", "fix 1", "review 1"]);
 *       expect(issue.state).toBe("closed");
 *     });
 *
 * Unless told otherwise, the agent writes src/task-<id>.txt and approves, and the sandbox is off.
 */
import { test as base } from "vitest";
import type { GitHub } from "./github/github.ts";
import type { ScriptedAgent } from "./world/agent.ts";
import { World } from "./world/world.ts";

export { approved, blocked, changesRequested, complete, fix, implement, writes } from "./world/agent.ts";

export const test = base.extend<{ world: World; agent: ScriptedAgent; github: GitHub }>({
  async world({ task }, use) {
    const world = await World.start();
    await use(world);
    // A test that timed out would otherwise not show where Ralph was stuck.
    for (const run of world.users.flatMap((user) => user.runs)) {
      if (task.result?.state === "fail") console.error(`$ ralph ${run.args.join(" ")}\n${run.output}`);
    }
    await world.close();
  },
  agent: ({ world }, use) => use(world.agent),
  github: ({ world }, use) => use(world.github),
});
