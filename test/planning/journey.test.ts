/** From an idea to a merged feature, with the built command doing the run. */
import { expect } from "vitest";
import { test } from "../support/world.ts";
import { AGREE, draft, ENTER, json, prd, PRD_FILE, type Reply, succeeds } from "./support.ts";

const questions = json({ questions: [{ question: "Which shape?", options: ["Round", "Square"] }] });
const interview: Reply[] = [["What should widget do?", `Show widgets${ENTER}`], ["Which shape?", ENTER], AGREE];
const approval = json({ approved: true, text: "It does what was planned." });

test("on GitHub", async ({ world, agent }) => {
  const { repo, user } = world.onGitHub();
  agent.on("new", questions, draft(prd()));
  agent.on("review-feature", approval);

  const { stdout } = await succeeds(user, ["new", "widget"], interview);

  expect(stdout).toContain("Next: ralph run --label widget");
  const [parent, first, second] = repo.issues;
  expect(repo.issues.map(({ title, labels }) => [title, ...labels])).toEqual([
    ["Round widgets", "prd", "prd/widget"],
    ["Build A", "high-priority", "prd/widget"],
    ["Build B", "prd/widget"],
  ]);
  expect(parent!.subIssues).toEqual([first, second]);
  expect(second!.blockedBy).toEqual([first]);

  await user.ralph("run", "--label", "widget").exits(0);

  expect(agent.callsIn("implement").map((call) => call.task)).toEqual(["2", "3"]);
  expect(agent.callsIn("implement")[0]!.prompt).toMatch(/- \[ \] A works[^]*Widgets are round\./);
  const proposal = repo.pulls.find((pull) => pull.headRef === "feat/widget")!;
  expect(proposal).toMatchObject({ state: "open", title: "Round widgets" });

  await succeeds(user, ["review"], [["Merge", "y"]]);

  expect(proposal.state).toBe("merged");
  expect(repo.read("src/task-3.txt")).toBe("Task 3\n");
  expect(parent!.state).toBe("closed");
});

test("with --local", async ({ world, agent, github }) => {
  const { user } = world.onGitHub();
  agent.on("new", questions, draft(prd()));
  agent.on("review-feature", approval);

  await succeeds(user, ["new", "widget", "--local"], interview);
  await user.ralph("run", "--local", "--label", "widget").exits(0);

  expect(agent.callsIn("implement").map((call) => call.task)).toEqual(["T-001", "T-002"]);
  expect(agent.callsIn("implement")[0]!.prompt).toMatch(/- \[ \] A works[^]*Widgets are round\./);
  expect(user.read("src/task-T-002.txt")).toBeUndefined();

  const { stdout } = await succeeds(user, ["review", "--local"], [["Merge", "y"]]);

  expect(stdout).toMatch(/done +T-002 Build B/);
  expect(user.read("src/task-T-002.txt")).toBe("Task T-002\n");
  expect(user.read(PRD_FILE)).not.toContain("status: todo");
  expect(user.read("ralph/prds/README.md")).toContain("Round widgets");
  expect(github.requests).toEqual([]);
});
