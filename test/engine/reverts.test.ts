/** The target's own CI and reverts, in memory and in virtual time. Every night is audited too. */
import { expect, test } from "vitest";
import type { History } from "../simulation/history.ts";
import { openPull } from "../simulation/hub.ts";
import type { Night } from "../simulation/night.ts";
import { attend, meddle } from "../simulation/people.ts";
import { closed, eventsOf, HOUR, nightOf, rules } from "./nights.ts";

const withCi = (tasks: number, history: Partial<History> = {}, more: Partial<History["rules"]> = {}) =>
  nightOf(tasks, { rules: { ...rules, targetCi: "each-push", ...more }, ...history });

async function run(night: Night, machine = 0) {
  const ending = await night.until(night.runner(machine).run());
  expect(night.audit.violations).toEqual([]);
  return ending;
}

/** What was merged, oldest first. */
const merges = ({ hub: { targetCi } }: Night) =>
  targetCi.log
    .toReversed()
    .flatMap((commit) => targetCi.mergeOf(commit) ?? [])
    .map(({ key, reversal }) => `${reversal?.kind ?? "merge"} ${key}`);

/** Has a person act as soon as the condition holds. */
function once(night: Night, condition: () => unknown, deed: () => unknown) {
  const look = async (): Promise<unknown> => (condition() ? deed() : night.time.sleep(1000).then(look));
  void look();
}

test("pending checks delay no landing, and the run ends when the last have passed", async () => {
  const night = withCi(2);
  expect(await run(night)).toMatchObject({ outcome: "complete" });
  const [first, second] = eventsOf(night, "landed");
  expect(second!.at - first!.at).toBeLessThan(70_000);
  expect(night.hub.targetCi.check(night.hub.target)?.state).toBe("passed");
});

test("a dependent that has landed is reverted first, and both are done again in order", async () => {
  const night = withCi(0, { tasks: [undefined, 0], authors: ["harms"] });
  expect(await run(night)).toMatchObject({ outcome: "complete" });
  expect(merges(night)).toEqual(["merge t0", "merge t1", "revert t1", "revert t0", "merge t0", "merge t1"]);
});

test("innocent changes are restored in order, with no call", async () => {
  const night = withCi(0, { tasks: [undefined, 0] });
  night.hub.targetCi.outage = true;
  expect(await run(night)).toMatchObject({ outcome: "needs-person", why: expect.stringContaining("lies elsewhere") });
  expect(merges(night).slice(2)).toEqual(["revert t1", "revert t0", "restore t0", "restore t1"]);
  expect([night.calls, closed(night)]).toEqual([4, [true, true]]);
});

test("a second revert escalates the task", async () => {
  const night = withCi(1, { authors: ["harms", "harms"] });
  expect(await run(night)).toMatchObject({ outcome: "needs-person" });
  expect(merges(night)).toEqual(["merge t0", "revert t0", "merge t0", "revert t0"]);
  expect(night.hub.issues).toMatchObject([{ closed: false, blocked: true }]);
});

test("a person's red commit holds landings, in a later run on another machine too", async () => {
  const night = withCi(1, { authors: Array.from({ length: 8 }, () => "continues") });
  once(
    night,
    () => night.calls > 0,
    () => meddle(night.hub, "harm-target", night.hub.issues[0]!),
  );
  for (const machine of [0, 1])
    expect(await run(night, machine)).toMatchObject({ why: expect.stringContaining("did not merge that commit") });
  expect(merges(night)).toEqual([]);
  attend(night.hub);
  expect(await run(night)).toMatchObject({ outcome: "complete" });
});

test("a check that was failing already stops nothing, and is mentioned once", async () => {
  const night = withCi(2);
  meddle(night.hub, "harm-target", night.hub.issues[0]!);
  await night.until(night.time.sleep(HOUR));
  expect(await run(night)).toMatchObject({ outcome: "complete" });
  expect(new Set(eventsOf(night, "target-changed").map(({ target }) => target.failingAlready.join()))).toEqual(
    new Set(["e2e"]),
  );
});

test("a revert that conflicts is not begun", async () => {
  const night = withCi(1, { authors: ["harms"] });
  const { hub, objects } = night;
  once(
    night,
    () => hub.issues[0]!.closed,
    () => {
      const harmful = Object.entries(objects.files(hub.target)).find(([, text]) => text === "harmful")!;
      hub.target = objects.edit(hub.target, { [harmful[0]]: "edited", more: "harmful" });
    },
  );
  expect(await run(night)).toMatchObject({ why: expect.stringContaining("conflicts with later commits") });
  expect(hub.issues[0]!.pulls).toHaveLength(1);
});

test("a revert that a person closes is not opened again", async () => {
  const night = withCi(1, { authors: ["harms"] }, { ci: "prompt" });
  const issue = night.hub.issues[0]!;
  once(
    night,
    () => openPull(issue)?.basis?.reversal,
    () => meddle(night.hub, "close-change", issue),
  );
  for (const machine of [0, 1])
    expect(await run(night, machine)).toMatchObject({ why: expect.stringContaining("revert was closed") });
  expect(issue.pulls.map(({ state }) => state)).toEqual(["merged", "closed"]);
});

test("a revert is withdrawn when a person mends the target first", async () => {
  const night = withCi(1, { authors: ["harms"] }, { ci: "late" });
  const issue = night.hub.issues[0]!;
  once(
    night,
    () => openPull(issue)?.basis?.reversal,
    () => {
      const { hub, objects } = night;
      hub.target = objects.make({ tree: objects.tree({ shared: "mended" }), parents: [hub.target] });
    },
  );
  expect(await run(night)).toMatchObject({ outcome: "complete" });
  expect([issue.closed, issue.branch, issue.pulls.map(({ state }) => state)]).toEqual([
    true,
    undefined,
    ["merged", "closed"],
  ]);
});

test("with `revert = false`, a watching run holds until the target is green", async () => {
  const night = withCi(4, { authors: ["harms", "honest", "continues", "continues", "continues"] }, { revert: false });
  const runner = night.runner();
  const running = runner.run({ watch: true });
  await night.until(night.time.sleep(HOUR));
  expect([closed(night).at(-1), eventsOf(night, "target-changed").at(-1)?.target.state]).toEqual([
    false,
    "needs-person",
  ]);
  attend(night.hub);
  await night.until(night.time.sleep(HOUR));
  runner.interrupt();
  await night.until(running);
  expect(merges(night).toSorted()).toEqual(["merge t0", "merge t1", "merge t2", "merge t3"]);
});

test.each([false, true])("killed at any point, two runners make one revert (innocent: %s)", async (innocent) => {
  for (let after = 0; after < 420; after += 7) {
    const mishaps = [{ after, what: "kill-after", task: 0 } as const];
    const night = withCi(1, { authors: innocent ? [] : ["harms"], runners: [0, 1], mishaps }, { closesOnMerge: true });
    night.hub.targetCi.outage = innocent;
    expect((await night.play()).violations).toEqual([]);
    expect(merges(night), `after ${after}`).toEqual(["merge t0", "revert t0", `${innocent ? "restore" : "merge"} t0`]);
  }
});
