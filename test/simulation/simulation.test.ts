import fc from "fast-check";
import { expect, test } from "vitest";
import { CALL_PRICE } from "./agent.ts";
import { FAULTS, histories } from "./history.ts";
import { Night } from "./night.ts";

const seed = Number(process.env.SIMULATION_SEED ?? 1);
const numRuns = Number(process.env.SIMULATION_RUNS ?? 150);

test("no history breaks a promise", async () => {
  const seen = new Set();
  const keepsPromises = fc.asyncProperty(histories, async (history) => {
    const audit = await new Night(history).play();
    for (const thing of audit.seen) seen.add(thing);
    expect(audit.violations).toEqual([]);
  });
  await fc.assert(keepsPromises, { seed, numRuns });

  const steps = ["implement", "publish", "review", "post", "fix", "fix-bot", "merge", "rerun", "update", "escalate"];
  steps.push("plan", "reverse", "reopen", "redo", "feature-sync", "feature-pr");
  const rare = ["a recovered worktree", "a target that moved in the last second", "a fault that is no task's"];
  rare.push("a file that the gate generated");
  rare.push("the step shelve", "the step rebase", "a restore", "a revert of a dependent task");
  const wanted = [
    ...FAULTS,
    "an abandoned merge",
    "a task withdrawn during its call",
    "a flaky gate",
    "a flaky run on the target",
    "a cancelled run on the target",
    "a settled doubt",
    ...(numRuns >= 5000 ? rare : []),
    ...steps.map((step) => `the step ${step}`),
  ];
  expect(wanted.filter((thing) => !seen.has(thing))).toEqual([]);
});

test("being cut off costs only the calls that were under way", async () => {
  const wastesNothing = fc.asyncProperty(histories, async (history) => {
    const mishaps = history.mishaps.filter(({ what }) => /kill|reply|interrupt/.test(what));
    const rules = { ...history.rules, bot: false };
    const night = new Night({
      ...history,
      scope: "issues",
      runners: [0],
      rules,
      aborts: 0,
      authors: [],
      reviewers: [],
      withdrawals: [],
      mishaps,
    });
    await night.play();
    expect(night.calls).toBeLessThanOrEqual(2 * history.tasks.length + mishaps.length * history.lanes);
  });
  await fc.assert(wastesNothing, { seed, numRuns: Math.ceil(numRuns / 5) });
});

test("being cut off does not renew the money", async () => {
  const dollars = 10 * CALL_PRICE;
  const keepsToLimit = fc.asyncProperty(histories, async (history) => {
    const mishaps = history.mishaps.map((mishap, index) => ({
      ...mishap,
      what: index % 2 ? ("interrupt" as const) : ("kill-after" as const),
    }));
    const night = new Night({ ...history, scope: "issues", tasks: Array.from({ length: 8 }), lanes: 1, mishaps });
    while (!(await night.until(night.runner().run({ limits: { dollars } }))));
    expect(night.dollars).toBeLessThanOrEqual(dollars);
  });
  await fc.assert(keepsToLimit, { seed, numRuns: Math.ceil(numRuns / 15) });
});
