/** What must hold in every history, for the test suite and for `npm run test:simulation`. */
import { CALL_PRICE } from "./agent.ts";
import { FAULTS, type History } from "./history.ts";
import { Night } from "./night.ts";

/** The promises that a seed's history at `index` breaks. What the history exercised is added to `seen`. */
export async function violationsIn(history: History, index: number, seen = new Set<string>()) {
  try {
    const audit = await new Night(history).play();
    for (const thing of audit.seen) seen.add(thing);
    return [
      ...audit.violations,
      ...(index % 5 === 0 ? await wastedCalls(history) : []),
      ...(index % 15 === 0 ? await renewedMoney(history) : []),
    ];
  } catch (error) {
    return [String(error instanceof Error ? error.stack : error)];
  }
}

/** Being cut off costs only the calls that were under way. */
async function wastedCalls(history: History) {
  const mishaps = history.mishaps.filter(({ what }) => /kill|reply|interrupt/.test(what));
  const night = new Night({
    ...history,
    scope: "issues",
    runners: [0],
    rules: { ...history.rules, bot: false },
    aborts: 0,
    authors: [],
    reviewers: [],
    withdrawals: [],
    mishaps,
  });
  await night.play();
  const most = 2 * history.tasks.length + mishaps.length * history.lanes;
  return night.calls <= most ? [] : [`Wasted: with only the cut-offs, ${night.calls} calls were made and not ${most}.`];
}

/** Being cut off does not renew the money. */
async function renewedMoney(history: History) {
  const dollars = 10 * CALL_PRICE;
  const mishaps = history.mishaps.map((mishap, index) => ({
    ...mishap,
    what: index % 2 ? ("interrupt" as const) : ("kill-after" as const),
  }));
  const night = new Night({ ...history, scope: "issues", tasks: Array.from({ length: 8 }), lanes: 1, mishaps });
  while (!(await night.until(night.runner().run({ limits: { dollars } }))));
  return night.dollars <= dollars ? [] : [`Overspent: with a cut-off for each mishap, $${night.dollars} was spent.`];
}

const STEPS = ["implement", "publish", "review", "post", "fix", "fix-bot", "merge", "rerun", "update", "escalate"];
STEPS.push("plan", "reverse", "reopen", "redo", "feature-sync", "feature-pr");

/** What the first 150 histories of seed 1 exercise. Without it, their passing would show little. */
export const COMMON = [
  ...FAULTS,
  "an abandoned merge",
  "a task withdrawn during its call",
  "a flaky gate",
  "a flaky run on the target",
  "a cancelled run on the target",
  "a settled doubt",
  ...STEPS.map((step) => `the step ${step}`),
];

/** What takes thousands of histories. */
export const RARE = [
  "a recovered worktree",
  "a target that moved in the last second",
  "a fault that is no task's",
  "a file that the gate generated",
  "the step shelve",
  "the step rebase",
  "a restore",
  "a revert of a dependent task",
];
