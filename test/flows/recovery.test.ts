import { expect } from "vitest";
import { badGateway, lostReply, primaryLimit, secondaryLimit } from "../support/github/faults.ts";
import { expectLanded, markersOn } from "../support/landed.ts";
import { implement, test } from "../support/world.ts";

test.concurrent("a write whose reply is lost is not made twice", async ({ world, agent, github }) => {
  const { repo, user } = world.onGitHub();
  const issue = repo.openIssue();
  const writes = [/^POST .*\/pulls$/, /^POST .*\/comments$/, /^MarkReady$/, /^PUT .*\/merge$/];
  for (const write of writes) github.intercept(write, lostReply);
  github.intercept(
    (request) => request.kind === "git" && request.raw.includes("refs/heads/ralph/issue-1") && request.write,
    lostReply,
  );

  await user.ralph("run").exits(0);

  expect(github.requests.filter((request) => !request.status)).toHaveLength(writes.length + 1);
  expect(agent.story).toEqual(["implement 1", "review 1"]);
  expect(markersOn(issue.pull)).toEqual(["REVIEW: APPROVED"]);
  expect(repo.pulls).toHaveLength(1);
  expectLanded(issue);
});

test.concurrent(
  "server errors and rate limits are waited out, and never read as an empty backlog",
  async ({ world, github }) => {
    const { repo, user } = world.onGitHub();
    const issue = repo.openIssue();
    github.intercept(/^Overview$/, badGateway);
    github.intercept(/^Overview$/, primaryLimit(1));
    github.intercept(/^POST .*\/pulls$/, secondaryLimit(1));

    const { stderr } = await user.ralph("run").exits(0);

    expect(stderr).toContain("did not answer");
    expect(stderr).toContain("rate limit");
    expectLanded(issue);
  },
);

test.concurrent.for([
  ["SIGINT", 130],
  ["SIGKILL", "SIGKILL"],
] as const)(
  "after %s, the same command carries on from the agent's unfinished work",
  async ([signal, ending], { world, agent }) => {
    const { repo, user } = world.onGitHub();
    const issue = repo.openIssue();
    const interrupted = user.ralph("run");
    agent.on(
      "implement",
      async (call) => {
        await call.write({ "src/half.txt": "Half done\n" });
        interrupted.kill(signal);
        return call.hang();
      },
      implement,
    );

    await interrupted.exits(ending);
    await user.ralph("run").exits(0);

    expect(agent.calls[0]?.running).toBe(false);
    expectLanded(issue);
    expect(repo.read("src/half.txt")).toBe("Half done\n");
    expect(user.git("worktree", "list").split("\n")).toHaveLength(1);
  },
);

test.concurrent(
  "a run that is killed as it merges is finished by the next, with no further call",
  async ({ world, agent, github }) => {
    const { repo, user } = world.onGitHub();
    const issue = repo.openIssue();
    const killed = user.ralph("run");
    github.intercept(/^PUT .*\/merge$/, (request, serve) => (killed.kill("SIGKILL"), lostReply(request, serve)));

    await killed.exits("SIGKILL");
    await user.ralph("run").exits(0);

    expect(agent.story).toEqual(["implement 1", "review 1"]);
    expectLanded(issue);
    expect(repo.branches).toEqual(["main"]);
  },
);

test.concurrent("a service that is stopped goes on with what was left of --max-cost", async ({ world }) => {
  const { repo, user } = world.onGitHub({ settings: { agent: "claude" } });
  repo.openIssue();
  const answer = { type: "result", subtype: "success", is_error: false, result: "Done.", total_cost_usd: 1 };
  user.write({
    "../bin/claude": `#!/bin/sh
      cat > /dev/null; echo "$*" | grep -o 'budget-usd [0-9.]*' >> '${user.home}/calls'
      [ "$RALPH_MODE" = review ] && exec sleep 600
      echo Done > src/task-1.txt; echo '${JSON.stringify(answer)}'`,
    "../bin/caffeinate": `#!/bin/sh\necho awake >> '${user.home}/awake'; exec cat`,
  });
  user.env.PATH = `${user.home}/bin:${user.env.PATH}`;
  const budgets = () => user.read("../calls")?.match(/[\d.]+/g) ?? [];

  for (const calls of [2, 3]) {
    const run = user.ralph("run", "--max-cost=5");
    await run.until(() => budgets().length === calls);
    await run.kill("SIGTERM").exits(143);
  }

  // The review that was cut off counts as much as the call before it.
  expect(budgets()).toEqual(["5", "4", "3"]);
  expect(user.read("../awake")).toBe("awake\nawake\n");
});
