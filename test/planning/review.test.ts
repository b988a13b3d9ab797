import { describe, expect } from "vitest";
import { test } from "../support/world.ts";
import type { World } from "../support/world/world.ts";
import { ENTER, json, PRD_FILE, ralph, succeeds } from "./support.ts";

const approval = json({ approved: true, text: "Fine." });

describe("a local feature", () => {
  function setUp(world: World, files: Record<string, string> = { "src/widget.txt": "Round\n" }) {
    const user = world.local();
    const onFeature = (changes: Record<string, string>) => {
      user.git("switch", "feat/widget");
      const commit = user.commit(changes);
      user.git("switch", "main");
      return commit;
    };
    user.git("branch", "feat/widget");
    world.agent.on("review-feature", approval);
    return { user, onFeature, head: onFeature(files), base: user.commit({ "src/shared.txt": "Later\n" }) };
  }

  test("is merged on a yes alone, and Enter is no yes", async ({ world }) => {
    const { user, head, base } = setUp(world);

    expect((await ralph(user, ["review"])).stderr).toContain("no terminal");
    await succeeds(user, ["review", "--dry-run", "--yes"]);
    await succeeds(user, ["review"], [["Merge", ENTER]]);
    expect((await ralph(user, ["review", "--yes", "--commit", base])).stderr).toContain("Review it again");
    expect(user.git("rev-parse", "main")).toBe(base);

    await succeeds(user, ["review", "--yes", "--commit", head.slice(0, 7)]);
    expect(user.git("log", "-1", "--format=%P")).toBe(`${base} ${head}`);
    expect(user.read("src/widget.txt")).toBe("Round\n");
  });

  test("is not merged once either branch has moved since it was shown", async ({ world }) => {
    const { user, onFeature } = setUp(world);

    for (const move of [() => onFeature({ "src/unseen.txt": "" }), () => user.commit({})]) {
      const { stderr } = await ralph(user, ["review"], [["Merge", () => (move(), "y")]]);
      expect(stderr).toContain("has changed since it was shown");
    }
    expect(user.read("src/widget.txt")).toBeUndefined();
  });

  test("--yes does not merge against the tests or the review, and a person can", async ({ world, agent }) => {
    const { user } = setUp(world, { "src/widget.txt": "BROKEN\n" });
    agent.on("review-feature", json({ approved: false, text: "It is broken." }));

    const { code, stdout } = await ralph(user, ["review", "--yes"]);

    expect([code, user.read("src/widget.txt")]).toEqual([3, undefined]);
    expect(stdout).toMatch(/A test failed[^]*It is broken[^]*tests fail[^]*asks for changes/);
    await succeeds(user, ["review"], [["all the same?", "y"]]);
    expect(user.read("src/widget.txt")).toBe("BROKEN\n");
  });

  test("--yes does not merge files that pass only once the gate has rewritten them", async ({ world }) => {
    const { user } = setUp(world, { "src/widget.txt": "BROKEN\n" });
    user.env.RALPH_BUILD = "[ ! -f src/widget.txt ] || echo Round > src/widget.txt";

    const { code, stdout } = await ralph(user, ["review", "--yes"]);

    expect([code, user.read("src/widget.txt")]).toEqual([3, undefined]);
    expect(stdout).toMatch(/What the gate rewrote\s+src\/widget.txt[^]*not tested as they are/);
  });

  test("that conflicts costs no call", async ({ world, agent }) => {
    const { user } = setUp(world, { "src/shared.txt": "Ours\n" });

    expect(await ralph(user, ["review", "--yes"])).toMatchObject({
      code: 3,
      stdout: expect.stringContaining("conflicts with main in src/shared.txt"),
    });
    expect(agent.calls).toEqual([]);
  });
});

describe("a feature's pull request", () => {
  function setUp(world: World, options = {}) {
    const { repo, user } = world.onGitHub(options);
    repo.openIssue({ title: "Widgets", body: "They are round.", labels: ["prd", "prd/widget"] });
    const task = repo.openIssue({ labels: ["prd/widget"] });
    task.close();
    repo.commit({ "src/widget.txt": "Round\n" }, { branch: "feat/widget" });
    world.agent.on("review-feature", approval);
    return { repo, user, task, pull: repo.openPull({ head: "feat/widget", title: "Widgets", by: "owner" }) };
  }

  test("is not merged once either branch has moved since it was shown", async ({ world, agent }) => {
    const { repo, user, pull } = setUp(world);

    for (const branch of ["feat/widget", "main"]) {
      const { stderr } = await ralph(
        user,
        ["review"],
        [["Merge", () => (repo.commit({ [`src/${branch}`]: "" }, { branch }), "y")]],
      );
      expect(stderr).toContain("has changed since it was shown");
    }
    expect(pull.state).toBe("open");
    expect(agent.calls[0]!.prompt).toMatch(/They are round[^]*#2 Task 2 \(done\)[^]*\+Round/);
  });

  test("--yes respects open tasks, checks and rules that an admin could pass by", async ({ world }) => {
    const { user, task, pull } = setUp(world, { rules: { classic: true, approvals: 1, checks: ["deploy"] } });
    task.reopen();

    const { code, stdout } = await ralph(user, ["review", "--label", "widget", "--yes"]);

    expect([code, pull.state]).toEqual([3, "open"]);
    expect(stdout).toMatch(/pending +deploy[^]*1 unfinished task[^]*not passed 1 check[^]*a person's approval/);
  });

  test("that was built from task files is reviewed against those", async ({ world }) => {
    const { repo, user } = world.onGitHub();
    const prd = "---\nid: PRD-0001\nstatus: active\ntasks:\n  - { id: T-001, title: Draw them, status: done }\n---\n";
    repo.commit({ [PRD_FILE]: prd }, { branch: "feat/widget" });
    const pull = repo.openPull({ head: "feat/widget", title: "Widgets", by: "owner" });
    world.agent.on("review-feature", approval);

    expect((await succeeds(user, ["review", "--yes"])).stdout).toMatch(/done +T-001 Draw them/);
    expect(pull.state).toBe("merged");
  });

  test("goes into the merge queue where there is one", async ({ world }) => {
    const { user } = setUp(world, { rules: { queue: true } });

    expect((await succeeds(user, ["review", "--yes"])).stdout).toContain("in the merge queue");
  });
});
