import { expect } from "vitest";
import { approved, complete, test, writes } from "../support/world.ts";

test.concurrent(
  "what the gate generates from both sides of a merge is pushed and reviewed",
  async ({ world, agent }) => {
    const files = { "count.txt": "1\n", "built.txt": "0\n" };
    const build = "ls src | grep -c . > count.txt; echo again >> built.txt";
    const { repo, user } = world.onGitHub({ files, settings: { build } });
    repo.openIssue();
    agent.on("review", () => (repo.commit({ "src/a.txt": "By hand\n", "count.txt": "2\n" }), approved()), approved());

    await user.ralph("run").exits(0);

    expect(repo.read("count.txt")).toBe("3\n");
    expect(repo.read("built.txt")).toBe("0\n");
    expect(agent.story).toEqual(["implement 1", "review 1", "review 1"]);
  },
);

test.concurrent(
  "a change that the gate undoes, or rewrites on every run, goes back to the agent",
  async ({ world, agent }) => {
    const build = "cp source.txt generated.txt; [ ! -e stamp.txt ] || echo again >> stamp.txt";
    const user = world.local({
      files: { "source.txt": "Old\n", "generated.txt": "Old\n", "TODO.md": "- [ ] Renew\n" },
      settings: { build },
    });
    agent.on(
      "implement",
      writes({ "generated.txt": "New\n" }),
      writes({ "source.txt": "New\n", "stamp.txt": "" }),
      async (call) => (await call.sh("rm stamp.txt"), complete()),
    );

    await user.ralph("run", "--local", "TODO.md").exits(0);

    const [, second, third] = agent.callsIn("implement");
    expect(second?.prompt).toContain("rewrote generated.txt. That undoes the whole change.");
    expect(third?.prompt).toContain("rewrote stamp.txt. It rewrites files on every run.");
    expect(user.read("generated.txt")).toBe("New\n");
  },
);

test.concurrent(
  "after a crash, neither an aborted merge nor a huge file becomes saved work",
  async ({ world, agent }) => {
    const { repo, user } = world.onGitHub();
    repo.openIssue();
    agent.on("implement", writes({ "src/shared.txt": "Ours\n" }));
    agent.on(
      "review",
      () => (repo.commit({ "src/shared.txt": "Theirs\n", "src/other.txt": "Clean\n" }), approved()),
      approved(),
    );
    const killed = user.ralph("run");
    agent.on(
      "merge",
      async (call) => {
        await call.sh("git merge --abort; echo Both > src/shared.txt; dd of=core bs=1048576 seek=1024 count=0");
        killed.kill("SIGKILL");
        return call.hang();
      },
      "Kept both.",
    );

    await killed.exits("SIGKILL");
    await user.ralph("run").exits(0);

    expect(agent.callsIn("merge")[1]?.prompt).toContain("core has 1024 MB");
    expect(["src/shared.txt", "src/other.txt", "core"].map((path) => repo.read(path))).toEqual([
      "Both\n",
      "Clean\n",
      undefined,
    ]);
  },
);

test.concurrent("a secret that is printed in colour reaches no comment, journal or log", async ({ world, agent }) => {
  const { repo, user } = world.onGitHub();
  user.env.DEPLOY_TOKEN = "dummy-deploy-0123456789";
  const coloured = "It uses \u001b[1;31mdummy-deploy\u001b[0m-0123456789.";
  repo.openIssue();
  agent.on("review", approved(coloured));

  const run = await user.ralph("run", "--json").exits(0);
  const log = await user.ralph("log", "1").exits(0);

  for (const text of [run.output, log.output, JSON.stringify(repo.pulls[0]!.comments.map(({ body }) => body))]) {
    expect(text).toContain("It uses [redacted].");
    expect(text).not.toContain("0123456789");
  }
});
