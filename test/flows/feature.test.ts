import { expect } from "vitest";
import { land } from "../support/github/model/merging.ts";
import { expectLanded, expectNotLanded } from "../support/landed.ts";
import { implement, test } from "../support/world.ts";

test.concurrent(
  "a feature is built on its branch, and its pull request is left to people",
  async ({ world, agent }) => {
    const { repo, user } = world.onGitHub();
    const prd = repo.openIssue({ title: "Widgets", body: "Widgets are round.", labels: ["prd", "prd/widget"] });
    const second = repo.openIssue({ body: "Depends on #3", labels: ["prd/widget"] });
    const first = repo.openIssue({ labels: ["prd/widget"] });
    const unrelated = repo.openIssue();
    agent.on("implement", (call) => (repo.commit({ "src/theirs.txt": "Meanwhile\n" }), implement(call)), implement);
    agent.on("feature-pr", "Adds round widgets. Fixes #4, @maintainer.");

    await user.ralph("run", "--label", "widget").exits(0);
    await user.ralph("run", "--label", "widget").exits(0);

    expect(agent.story.slice(0, 4)).toEqual(["implement 3", "review 3", "implement 2", "review 2"]);
    expect(agent.calls.slice(4).map((call) => call.mode)).toEqual(["feature-pr"]);
    expect(agent.calls[0]?.prompt).toContain("Widgets are round.");
    for (const issue of [first, second]) expectLanded(issue, "feat/widget");
    expect(repo.read("src/task-3.txt")).toBeUndefined();
    expect(repo.git.contains(repo.head("feat/widget")!, repo.head()!)).toBe(true);
    const proposals = repo.pulls.filter((pull) => pull.headRef === "feat/widget");
    expect(proposals).toMatchObject([{ baseRef: "main", state: "open", draft: false, comments: [] }]);
    expect(proposals[0]?.body).toContain("Adds round widgets.");

    land(proposals[0]!);
    expect(prd.state).toBe("closed");
    expectNotLanded(unrelated);
  },
);

test.concurrent("a feature takes in its base for a task that depends on work there", async ({ world }) => {
  const { repo, user } = world.onGitHub();
  repo.commit({ "src/feature.txt": "Started\n" }, { branch: "feat/widget" });
  const [groundwork, task] = [repo.openIssue(), repo.openIssue({ body: "Blocked by #1", labels: ["prd/widget"] })];
  repo.commit({ "src/groundwork.txt": "Laid\n" }, { branch: "ralph/issue-1" });
  land(repo.openPull({ head: "ralph/issue-1", body: `Closes #${groundwork.number}` }));

  await user.ralph("run", "--label=widget").exits(0);

  expectLanded(task, "feat/widget");
  expect(repo.read("src/groundwork.txt", task.pull.head)).toBe("Laid\n");
});

test.concurrent("a stale fork starts its feature from upstream, and proposes it there", async ({ world, github }) => {
  const upstream = github.createRepository({
    name: "acme/app",
    files: { "test.sh": "true\n" },
    permissions: { maintainer: "admin" },
  });
  const fork = github.createRepository({ name: "owner/app", parent: upstream });
  upstream.commit({ "src/newer.txt": "After the fork\n" });
  fork.openIssue({ title: "Widgets", labels: ["prd", "prd/widget"] });
  const task = fork.openIssue({ labels: ["prd/widget"] });
  world.agent.on("feature-pr", () => "Does #2.\n\n```css\na { color: #222 }\n```");

  await world.clone(fork, { upstream: "acme/app" }).ralph("run", "--label=widget").exits(0);

  expectLanded(task, "feat/widget");
  expect(fork.read("src/newer.txt", "feat/widget")).toBe("After the fork\n");
  expect(upstream.pulls.map((pull) => `${pull.headRepo.owner}:${pull.headRef} ${pull.state}`)).toEqual([
    "owner:feat/widget open",
  ]);
  expect(upstream.pulls[0]?.body).toMatch(/^Closes owner\/app#1$/m);
  expect(upstream.pulls[0]?.body).toContain("Does owner/app#2.\n\n```css\na { color: #222 }");
});
