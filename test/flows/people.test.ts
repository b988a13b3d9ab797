import { expect } from "vitest";
import { exits, PRD, prd } from "../providers/local/support.ts";
import { expectLanded } from "../support/landed.ts";
import { PNG } from "../support/png.ts";
import { blocked, implement, test } from "../support/world.ts";

const QUESTION = `Which format?\n${"- one that takes many words to describe\n".repeat(40)}Or the last one?`;
const quoted = QUESTION.replace(/^/gm, "    │ ");

test.concurrent(
  "an issue goes through a question, a hold and a stop to its merge",
  async ({ world, agent, github }) => {
    const { repo, user } = world.onGitHub();
    const issue = repo.openIssue({ by: "carol", body: `It looks like ![](${github.attach(PNG)})` });
    const [skipped, other] = [repo.openIssue(), repo.openIssue({ labels: ["question"] })];
    issue.label("ralph");
    agent.on(
      "implement",
      blocked(QUESTION),
      async (call) => {
        await call.sh(`head -c 4 ${/\/\S+screenshot-1\.png/.exec(call.prompt)![0]} | tail -c 3 > src/half.txt`);
        await exits(0, user, "hold", "#1", "Not before Friday.");
        return call.hang();
      },
      async (call) => {
        await exits(0, user, "stop");
        await run.until(() => run.output.includes("Stopping once"));
        return implement(call);
      },
      implement,
    );

    expect((await user.ralph("run", "--issue", "1").exits(3)).stdout).toContain(quoted);
    issue.comment("The narwhal format.", "carol");
    const status = await exits(0, user, "status");
    for (const text of [quoted, "1 comment by carol", 'ralph resume 1 "ANSWER"']) expect(status).toContain(text);

    expect(await exits(0, user, "resume", "1", "As carol says.")).toContain("#1 is resumed.");
    expect((await user.ralph("run", "--issue", "1").exits(3)).stdout).toContain("Held by owner. Not before Friday.");
    expect(agent.calls[1]!.prompt).toMatch(/not a maintainer, wrote:\n```\nThe narwhal format[^]*As carol says/);

    issue.comment("/ralph");
    const run = user.ralph("run", "--issue", "1,3", "--watch");
    expect((await run.exits(2)).stdout).toContain("Stopped by `ralph stop`.");
    await user.ralph("run", "--issue", "1", "--issue", "3").exits(0);

    expect(agent.story).toEqual([...Array(3).fill("implement 1"), "review 1", "implement 3", "review 3"]);
    for (const landed of [issue, other]) expectLanded(landed);
    expect([
      skipped.state,
      repo.read("src/half.txt"),
      repo.git.run(["ls-tree", "-r", "main"]).includes(".png"),
    ]).toEqual(["open", "PNG", false]);
  },
);

test.concurrent("tasks of a file are answered, held and stopped in the same way", async ({ world, agent }) => {
  const user = world.local({ files: { [PRD]: prd(["", "", ""]) } });
  agent.on(
    "implement",
    blocked(QUESTION),
    async (call) => {
      await call.write({ "src/half.txt": "Half\n" });
      void exits(0, user, "stop", "--now");
      return call.hang();
    },
    implement,
  );

  expect(await exits(0, user, "stop")).toContain("No run is under way");
  await exits(0, user, "hold", "T-2", "Ask legal.");
  await user.ralph("run", "--task", "T-1,T-2").exits(3);
  const status = await exits(0, user, "status");
  for (const text of [quoted, 'ralph resume PRD-0001/T-1 "ANSWER"', "on hold. Ask legal."])
    expect(status).toContain(text);

  await exits(0, user, "resume", "T-1", "The narwhal format.");
  await user.ralph("run").exits(2);
  await exits(0, user, "resume", "PRD-0001/T-2");
  await user.ralph("run", "--task", "T-1", "--task", "T-2").exits(0);

  expect(agent.story).toEqual([...Array(3).fill("implement T-1"), "review T-1", "implement T-2", "review T-2"]);
  expect(agent.calls[2]!.prompt).toContain("A maintainer wrote:\n```\nThe narwhal format.");
  expect([user.read("src/half.txt"), user.git("status", "--porcelain")]).toEqual(["Half\n", ""]);
  expect(await exits(1, user, "hold", "T-1")).toContain("is closed");
  expect(await exits(1, user, "resume", "PRD-0001")).toContain("a whole PRD");
  expect(await exits(1, user, "run", "--task", "")).toContain("--task is empty");
});
