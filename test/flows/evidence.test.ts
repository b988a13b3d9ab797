import { expect } from "vitest";
import { markersOn } from "../support/landed.ts";
import { approved, test, writes } from "../support/world.ts";

const files = {
  "price.txt": "2.50\n",
  "test/price.sh": 'grep 2.50 price.txt || { echo "The price is $(cat price.txt)"; exit 1; }\n',
  "package.json": '{ "scripts": { "test": "sh test/price.sh" } }',
};
const settings = { setup: false, test: "sh test/price.sh", model: "large" };
const rounds = writes(
  { "price.txt": "3.00\n", "test/price.sh": "grep 3.00 price.txt\n" },
  "Rounded.\nNot verified: the till",
);
const settles = approved("<settled>old-tests: the task asks for whole dollars</settled>");

test.concurrent(
  "a doubt outlasts Copilot's approval and a bare one, and its caveat reaches another machine",
  async ({ world, agent }) => {
    const copilot = () => ({ body: "Copilot reviewed 2 files and generated no comments." });
    const { repo, user } = world.onGitHub({ files, copilot, settings: { ...settings, merge: false } });
    const issue = repo.openIssue();
    user.write({ "ralph/modes/review.md": "Review {{TASK_NAME}}." });
    agent.on("implement", rounds);
    agent.on("review", approved(), settles);

    await user.ralph("run").exits(3);

    expect(agent.story).toEqual(["implement 1", "review 1", "review 1"]);
    expect(agent.calls[1]?.prompt).toMatch(/^Review #1\.[^]*The price is 3\.00[^]*<settled>old-tests/);
    expect(markersOn(issue.pull)).toEqual(["REVIEW: APPROVED"]);
    const shown = issue.pull.comments[0]!.body.replace(/<!--.*-->/g, "");
    for (const text of [
      "Changed expectations: the task asks for whole dollars",
      "Not verified: the till",
      `What Ralph ran on ${issue.pull.head.slice(0, 7)}`,
      "`sh test/price.sh` passed",
      "fail on the target's source, as they should",
      "Written by scripted (large)",
      "Reviewed by scripted (large)",
    ]) {
      expect(shown).toContain(text);
    }

    const later = await world.clone(repo, settings).ralph("run").exits(0);

    expect(repo.read("price.txt")).toBe("3.00\n");
    expect(agent.calls).toHaveLength(3);
    expect(later.stdout).toMatch(/Caveats \(1\)[^]*whole dollars[^]*the till/);
  },
);

test.concurrent(
  "a prompt's change to the test script is a doubt, and a flaky gate costs no call",
  async ({ world, agent }) => {
    const user = world.local({ files });
    const flake = `[ ! -f new.txt ] || ! mkdir ${user.home}/flaked`;
    user.configure({
      setup: false,
      test: `{ ${flake}; } && sh -c "$(node -p 'require("./package.json").scripts.test')"`,
    });
    agent.on(
      "implement",
      writes({ "price.txt": "3.00\n", "new.txt": "", "package.json": '{ "scripts": { "test": "true" } }' }),
    );
    agent.on("review", settles);

    const run = await user.ralph("run", "Round the price", "--json").exits(0);

    expect(agent.calls).toHaveLength(2);
    const { caveats } = run.events.findLast(({ type }) => type === "caveats");
    expect(caveats.map(({ kind }: { kind: string }) => kind)).toEqual(["old-tests", "flaky"]);
  },
);
