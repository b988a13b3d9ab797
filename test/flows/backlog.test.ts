import { expect } from "vitest";
import { expectLanded, expectNotLanded, markersOn } from "../support/landed.ts";
import { approved, blocked, changesRequested, implement, test, writes } from "../support/world.ts";

test.concurrent(
  "a clean backlog lands in order, at two calls an issue, and the checkout is untouched",
  async ({ world, agent }) => {
    const { repo, user } = world.onGitHub();
    const last = repo.openIssue({ body: "Blocked by #2", labels: ["blocked"] });
    const plain = repo.openIssue({ body: "Feed the ibex." });
    const urgent = repo.openIssue({ labels: ["high-priority"] });
    const others = [repo.openIssue({ labels: ["prd"] }), repo.openIssue({ labels: ["prd/other"] })];
    user.write({ "src/shared.txt": "My own edit\n", "notes.txt": "Untracked\n" });
    const checkout = () =>
      ["rev-parse HEAD", "status --short", "worktree list", "branch"].map((line) => user.git(...line.split(" ")));
    const before = checkout();

    const run = await user.ralph("run").exits(0);

    expect(agent.story).toEqual(["implement 3", "review 3", "implement 2", "review 2", "implement 1", "review 1"]);
    expect(agent.callsIn("implement", 2)[0]?.prompt).toContain("Feed the ibex.");
    for (const issue of [urgent, plain, last]) {
      expectLanded(issue);
      expect(markersOn(issue.pull)).toEqual(["REVIEW: APPROVED"]);
    }
    for (const issue of others) expectNotLanded(issue);
    expect(repo.branches).toEqual(["main"]);
    expect(checkout()).toEqual(before);
    expect(user.read("src/shared.txt")).toBe("My own edit\n");
    expect(run.stdout).toMatch(/^<promise>COMPLETE<\/promise>$/m);
  },
);

test.concurrent("status and a dry run tell what would happen, and change nothing", async ({ world, agent, github }) => {
  const { repo, user } = world.onGitHub();
  const first = repo.openIssue({ title: "Feed the ibex" });
  repo.openIssue({ title: "Walk the ibex", blockedBy: [first] });
  repo.openIssue({ title: "Free the ibex", by: "stranger" });

  const status = await user.ralph().exits(0);
  const { json } = await user.ralph("status", "--json").exits(0);
  const dryRun = await user.ralph("run", "--dry-run").exits(0);

  expect(json).toMatchObject({ version: 1, tasks: [{ state: "ready" }, { state: "blocked" }, { state: "ignored" }] });
  for (const { title, why } of json.tasks) for (const text of [title, why]) expect(status.stdout).toContain(text);
  expect(dryRun.stdout).toContain(json.tasks[0].why);
  expect(github.writes).toEqual([]);
  expect(agent.calls).toEqual([]);
});

test.concurrent(
  "a mistyped label or issue number is an error before anything is created",
  async ({ world, agent, github }) => {
    const { repo, user } = world.onGitHub();
    repo.openIssue({ labels: ["prd/widget"] });

    expect((await user.ralph("run", "--label=wigdet").exits(1)).stderr).toContain("prd/wigdet");
    expect((await user.ralph("run", "--issue=7").exits(1)).stderr).toContain("#7");
    expect(github.writes).toEqual([]);
    expect(agent.calls).toEqual([]);
  },
);

test.concurrent(
  "a run that stops at its limit is carried on by the next, for one issue alone",
  async ({ world, agent }) => {
    const { repo, user } = world.onGitHub();
    const [first, second] = [repo.openIssue(), repo.openIssue()];

    const stopped = await user.ralph("run", "--max-iterations=1").exits(2);
    expect(stopped.stdout).not.toContain("COMPLETE");
    expect(first.pull).toMatchObject({ state: "open", draft: true });

    const { events } = await user.ralph("run", "--issue=1", "--json").exits(0);
    expect(events.at(-1)).toMatchObject({ version: 1, type: "run-ended", outcome: "complete" });
    expect(agent.story).toEqual(["implement 1", "review 1"]);
    expectLanded(first);
    expectNotLanded(second);
  },
);

test.concurrent(
  "tasks that cannot be finished are escalated, the rest lands, and unblocking resumes them",
  async ({ world, agent }) => {
    const { repo, user } = world.onGitHub({ settings: { max_fix_rounds: 1 } });
    const [hopeless, unclear, fine] = [repo.openIssue(), repo.openIssue(), repo.openIssue()];
    agent.on("implement", (call) => (call.task === "2" ? blocked("Which currency is meant?") : implement(call)));
    agent.on("review", (call) => (call.task === "1" ? changesRequested("It is still wrong.") : approved()));

    await user.ralph("run").exits(3);

    expectLanded(fine);
    expectNotLanded(hopeless);
    expect([hopeless.labels, unclear.labels, hopeless.pull.labels]).toEqual([
      ["blocked"],
      ["blocked"],
      ["needs-human-review"],
    ]);
    expect(markersOn(hopeless.pull).at(-1)).toBe("ESCALATE");
    expect(markersOn(unclear)).toEqual(["ESCALATE"]);
    expect(unclear.comments[0]?.body).toContain("Which currency is meant?");

    unclear.comment("Euros.");
    for (const issue of [hopeless, unclear]) issue.unlabel("blocked");
    agent.on("implement", implement);
    agent.on("review", approved());

    await user.ralph("run").exits(0);

    expectLanded(hopeless);
    expectLanded(unclear);
    expect(hopeless.pull.labels).toEqual([]);
    expect(agent.callsIn("implement", 1)).toHaveLength(1);
    expect(agent.callsIn("implement", 2).at(-1)?.prompt).toContain("Euros.");
  },
);

test.concurrent("an agent that says its broken work passes gets the gate's output", async ({ world, agent }) => {
  const { repo, user } = world.onGitHub();
  const issue = repo.openIssue();
  agent.on("implement", writes({ "src/task-1.txt": "BROKEN\n" }, "All tests pass."), implement);

  await user.ralph("run").exits(0);

  expect(agent.story).toEqual(["implement 1", "implement 1", "review 1"]);
  expect(agent.calls[1]?.prompt).toContain("A test failed.");
  expectLanded(issue);
  expect(repo.read("src/task-1.txt")).toBe("Task 1\n");
});

test.concurrent(
  "a pull request that a person closed is escalated, then started afresh with what they said",
  async ({ world, agent }) => {
    const { repo, user } = world.onGitHub();
    const issue = repo.openIssue();
    agent.on("implement", writes({ "src/wrong.txt": "A wrong turn\n" }), implement);
    agent.on(
      "review",
      () => {
        issue.pull.comment("Use the existing parser instead.");
        issue.pull.close();
        return approved();
      },
      approved(),
    );

    await user.ralph("run").exits(3);
    expect(issue.labels).toEqual(["blocked"]);

    issue.unlabel("blocked");
    await user.ralph("run").exits(0);

    expect(issue.pulls.map((pull) => pull.state)).toEqual(["closed", "merged"]);
    expect(agent.callsIn("implement")[1]?.prompt).toContain("Use the existing parser instead.");
    expect(repo.read("src/wrong.txt")).toBeUndefined();
  },
);
