import { expect } from "vitest";
import { expectLanded } from "../support/landed.ts";
import { implement, test, writes } from "../support/world.ts";
import type { Behaviour } from "../support/world/agent.ts";

/** No call answers until `count` of them are under way, so a run that takes them in turn never ends. */
function together(count: number, behaviour: Behaviour): Behaviour {
  let open: () => void;
  const gate = new Promise<void>((resolve) => (open = resolve));
  return (call) => {
    if (--count === 0) open();
    return gate.then(() => behaviour(call));
  };
}

test.concurrent(
  "lanes work side by side, and two changes that break only together never both land",
  async ({ world, agent }) => {
    const { repo, user } = world.onGitHub({
      files: {
        "test.sh": '[ "$(cat src/task-* | grep -c "Port 80$")" -lt 2 ] || { echo "The port is taken."; exit 1; }\n',
      },
    });
    const issues = [repo.openIssue(), repo.openIssue(), repo.openIssue({ body: "Blocked by #1 and #2" })];
    const listen =
      (port: number): Behaviour =>
      (call) =>
        writes({ [`src/task-${call.task}.txt`]: `Port ${port}\n` })(call);
    agent.on(
      "implement",
      together(2, (call) => (call.task === "3" ? implement(call) : listen(80)(call))),
    );
    agent.on("fix", listen(81));

    await user.ralph("run", "--parallel=3").exits(0);

    for (const issue of issues) expectLanded(issue);
    expect(agent.callsIn("fix").map((call) => call.prompt)).toEqual([expect.stringContaining("The port is taken.")]);
    expect(agent.story.slice(-2)).toEqual(["implement 3", "review 3"]);
    for (const commit of repo.history()) {
      expect([1, 2].map((task) => repo.read(`src/task-${task}.txt`, commit))).not.toEqual(["Port 80\n", "Port 80\n"]);
    }
  },
);

test.concurrent("two machines share a backlog, and neither repeats the other's work", async ({ world, agent }) => {
  const { repo, user } = world.onGitHub();
  const issues = [repo.openIssue(), repo.openIssue(), repo.openIssue()];
  agent.on("implement", together(2, implement));

  await Promise.all([user, world.clone(repo)].map((runner) => runner.ralph("run").exits(0)));

  expect(agent.story.toSorted()).toEqual([
    "implement 1",
    "implement 2",
    "implement 3",
    "review 1",
    "review 2",
    "review 3",
  ]);
  for (const issue of issues) expectLanded(issue);
});

test.concurrent("--watch idles on conditional requests, and picks up a new issue", async ({ world, github }) => {
  const { repo, user } = world.onGitHub();
  const isIdle = () => github.requests.slice(-2).filter((request) => request.status === 304).length === 2;

  const service = user.ralph("run", "--watch");
  await service.until(isIdle);
  const issue = repo.openIssue();
  await service.until(() => issue.state === "closed");
  await service.until(isIdle);

  await service.kill("SIGTERM").exits(143);
  expectLanded(issue);
});
