import { expect } from "vitest";
import type { Job } from "../support/github/model/ci.ts";
import { land } from "../support/github/model/merging.ts";
import { complete, implement, test, writes } from "../support/world.ts";
import type { Call } from "../support/world/agent.ts";

const settings = { poll: "1m" };
const e2e: Job = ({ read }) => (read("src/task-1.txt") === "Task 1\n" ? { failure: "The okapi is blank." } : "success");
const mends = writes({ "src/task-1.txt": "Mended\n" });

test.concurrent(
  "a rebased merge that breaks the target is reverted whole, and done again",
  async ({ world, agent }) => {
    const { repo, user } = world.onGitHub({
      pushCi: { e2e },
      mergeMethods: ["rebase"],
      deleteBranchOnMerge: true,
      settings,
    });
    const issue = repo.openIssue();
    const start = repo.head()!;
    const firstHalf = (call: Call) =>
      call.write({ "src/half.txt": "Half\n" }).then(() => "<promise>CONTINUE</promise>");
    let reverted = "";
    agent.on("implement", firstHalf, implement, (call) => ((reverted = repo.head()!), mends(call)));

    const { stdout } = await user.ralph("run").exits(0);

    const [merge, revert] = issue.pulls.toSorted((one, other) => one.number - other.number);
    expect(repo.git.run(["diff", "--name-only", start, reverted])).toBe("");
    expect(revert).toMatchObject({ title: 'Revert "Task 1"', state: "merged" });
    expect(revert!.body).not.toMatch(/closes/i);
    expect(agent.story).toEqual(["implement 1", "implement 1", "review 1", "implement 1", "review 1"]);
    expect(agent.calls[3]!.prompt).toContain("The okapi is blank.");
    expect(agent.calls[3]!.prompt).toContain(`Merged as commit ${merge!.mergeCommit}, by pull request #2`);
    expect([repo.read("src/half.txt"), repo.read("src/task-1.txt"), issue.state]).toEqual([
      "Half\n",
      "Mended\n",
      "closed",
    ]);
    expect(stdout).toMatch(/Reverted \(1\)\n.*#1.*pull\/3[^]*main is green/);
  },
);

test.concurrent("on a feature's branch, an innocent merge is restored with no call", async ({ world, agent }) => {
  let isDown = false;
  const { repo, user } = world.onGitHub({
    pushCi: { e2e: () => (isDown ? { failure: "No such host." } : "success") },
    mergeMethods: ["merge"],
    settings,
  });
  const issue = repo.openIssue({ labels: ["prd/widget"] });
  agent.on("implement", (call) => ((isDown = true), implement(call)));

  const { stdout } = await user.ralph("run", "--label", "widget").exits(3);

  expect(stdout).toContain("Reverting #1 did not mend that");
  expect(agent.story).toEqual(["implement 1", "review 1"]);
  expect(repo.pulls.map(({ title, state }) => `${title} ${state}`)).toEqual([
    "Task 1 merged",
    'Revert "Task 1" merged',
    'Reapply "Task 1" merged',
  ]);
  expect([repo.read("src/task-1.txt", "feat/widget"), issue.state]).toEqual(["Task 1\n", "closed"]);
});

test.concurrent(
  "a revert passes its own CI and the merge queue, whichever machine goes on",
  async ({ world, agent }) => {
    const { repo, user } = world.onGitHub({
      ci: { lint: () => "success" },
      pushCi: { e2e },
      rules: { queue: true },
      settings,
    });
    const issue = repo.openIssue();
    const queued = () => repo.pulls.find((pull) => pull.queued);
    const first = user.ralph("run");
    await first.until(queued);
    land(queued()!, { by: "owner" });
    await first.until(queued);
    await first.kill("SIGINT").ended;

    const other = world.clone(repo, settings);
    expect((await other.ralph("status").exits(0)).stdout).toMatch(/main is red[^]*revert PR #3 open · checks passed/);
    land(queued()!, { by: "owner" });
    await other.ralph("run", "--max-iterations=1").exits(2);

    expect(agent.calls[2]!.prompt).toContain("The okapi is blank.");
    expect(repo.pulls.filter(({ title }) => title.startsWith("Revert"))).toHaveLength(1);
    expect([repo.read("src/task-1.txt"), issue.state]).toEqual([undefined, "open"]);
  },
);

test.concurrent(
  "`ralph revert` takes back an issue and what depends on it, and holds them",
  async ({ world, agent }) => {
    const { repo, user } = world.onGitHub();
    const issues = [repo.openIssue(), repo.openIssue({ body: "Depends on #1" }), repo.openIssue()];
    const files = () => issues.map(({ number }) => repo.read(`src/task-${number}.txt`));
    await user.ralph("run").exits(0);

    expect((await user.ralph("revert", "1").exits(1)).stderr).toContain("Revert 2 tasks on main?");
    await user.ralph("revert", "1", "--yes").exits(0);
    expect((await user.ralph("revert", "1", "--yes").exits(0)).stdout).toBe("#1 is reverted already.\n");

    expect(files()).toEqual([undefined, undefined, "Task 3\n"]);
    expect(issues.map(({ state, labels }) => [state, ...labels].join())).toEqual([
      "open,blocked",
      "open,blocked",
      "closed",
    ]);
    expect(agent.calls).toHaveLength(6);

    agent.on("implement", complete());
    issues[0]!.unlabel("blocked");
    await user.ralph("run").exits(3);
    expect(files()).toEqual(["Task 1\n", undefined, "Task 3\n"]);
  },
);
