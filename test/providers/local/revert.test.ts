import { expect } from "vitest";
import { complete, test, writes } from "../../support/world.ts";
import { branches, exits, history, PRD, prd, subjects } from "./support.ts";

test("a task is reverted with its dependent, held, and resumed from its work", async ({ world, agent }) => {
  const user = world.local({ files: { [PRD]: prd(["priority: 1", "depends_on: T-1"]) } });
  await exits(0, user, "run", "--local");

  await exits(0, user, "revert", "T-1", "--yes");

  expect(subjects(user).filter((subject) => subject.startsWith("Revert"))).toEqual([
    'Revert "Part 2"',
    'Revert "Part 1"',
  ]);
  expect(user.git("diff", "--name-only", user.git("rev-list", "--max-parents=0", "HEAD"))).toBe(PRD);
  expect(history(user.read(PRD)).slice(2)).toEqual(["T-2 Reverted", "T-2 Blocked", "T-1 Reverted", "T-1 Blocked"]);
  expect([branches(user), user.git("status", "--porcelain")]).toEqual([["main"], ""]);
  await exits(3, user, "run", "--local");
  expect(agent.calls).toHaveLength(4);

  agent.on("implement", complete());
  await exits(0, user, "run", "--task", "T-1");
  expect(user.read("src/task-T-1.txt")).toBeDefined();
  expect(agent.calls[4]?.prompt).toMatch(/Merged as commit \w{40}\n- Reverted as commit/);
});

test("a checklist's box is cleared again, and the task is held", async ({ world, agent }) => {
  const user = world.local({ files: { "TODO.md": "# Plan\n\n- [ ] Add a widget\n" } });
  await exits(0, user, "run", "--local", "TODO.md");

  await exits(0, user, "revert", "1", "--file", "TODO.md", "--yes");

  expect(user.git("diff", "--stat", user.git("rev-list", "--max-parents=0", "HEAD"))).toBe("");
  expect(await exits(3, user, "run", "--local", "TODO.md")).toContain("reverted on request");
  expect(agent.calls).toHaveLength(2);
});

test("nothing is reverted where later commits conflict with that, or fail the gate without it", async ({
  world,
  agent,
}) => {
  const user = world.local({ files: { [PRD]: prd(["", ""]) } });
  expect(await exits(1, user, "revert", "T-1", "--yes")).toContain("has no merge to revert");
  agent.on("implement", writes({ "src/shared.txt": "One\n" }), writes({ "src/two.txt": "Two\n" }));
  await exits(0, user, "run", "--local");
  const head = user.commit({ "src/shared.txt": "Mine\n", "test.sh": "test -f src/two.txt\n" });

  expect(await exits(1, user, "revert", "T-1", "--yes")).toContain("conflicts with later commits, in src/shared.txt");
  expect(await exits(3, user, "revert", "T-2", "--yes")).toContain("The gate fails once it is merged with main");

  expect([user.git("rev-parse", "HEAD"), agent.calls.length]).toEqual([head, 4]);
});

test("`ralph stop` ends a revert, and the same command carries on", async ({ world }) => {
  const user = world.local({ files: { [PRD]: prd([""]) } });
  await exits(0, user, "run", "--local");

  for (const flags of [[], ["--now"]]) {
    const head = user.commit({ "test.sh": `sleep 100 # ${flags.join()}\n` });
    const revert = user.ralph("revert", "T-1", "--yes");
    await revert.until(() => revert.output.includes("the revert of"));
    await exits(0, user, "stop", ...flags);
    expect((await revert.exits(2)).stdout).toContain("Stopped by `ralph stop`.");
    expect(user.git("rev-parse", "HEAD")).toBe(head);
  }

  user.commit({ "test.sh": "true\n" });
  await exits(0, user, "revert", "T-1", "--yes");
  expect(subjects(user)).toContain('Revert "Part 1"');
});
