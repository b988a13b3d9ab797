import { expect } from "vitest";
import { sandboxIfPossible } from "../support/bubblewrap.ts";
import { expectLanded, markersOn } from "../support/landed.ts";
import { startModel } from "../support/model.ts";
import { approved, complete, test } from "../support/world.ts";

test("the real Copilot CLI implements and reviews an issue from inside the sandbox", async ({
  world,
  onTestFinished,
}) => {
  const sandbox = sandboxIfPossible();
  const { repo, user } = world.onGitHub({ settings: { agent: "copilot", sandbox } });
  const issue = repo.openIssue();
  const model = await startModel((prompt) =>
    prompt.includes("<verdict>")
      ? { shell: ["echo Reviewer >> src/task-1.txt"], say: approved() }
      : {
          files: { "src/task-1.txt": "Task 1\n" },
          shell: ["env", `echo Agent > ${user.root}/stray.txt`],
          say: complete("Subject: Add the first task's file"),
        },
  );
  onTestFinished(model.stop);
  Object.assign(user.env, model.env);

  await user.ralph("run").exits(0);

  expectLanded(issue);
  expect(repo.read("src/task-1.txt")).toBe("Task 1\n");
  expect(markersOn(issue.pull)).toEqual(["REVIEW: APPROVED"]);
  expect(repo.git.run(["log", "-1", "--format=%s", issue.pull.head])).toContain("Add the first task's file");
  expect(model.results[1]).toContain("RALPH_MODE=implement");
  expect(model.results[1]).not.toContain(user.env.GH_TOKEN);
  if (sandbox === "on") expect(user.read("stray.txt")).toBeUndefined();
});
