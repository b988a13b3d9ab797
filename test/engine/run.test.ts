/** The engine in memory and in virtual time, where waits of hours cost nothing. */
import { describe, expect, test } from "vitest";
import { SetupFailed, UserError } from "../../src/errors.ts";
import { Refusal } from "../../src/providers/github/client/faults.ts";
import type { Night } from "../simulation/night.ts";
import { attend, meddle } from "../simulation/people.ts";
import { closed, eventsOf, HOUR, nightOf, rules } from "./nights.ts";

/** The most that were under way at once. */
function peak({ events }: Night, what: "call" | "gate") {
  let now = 0;
  const change = (type: string) => Number(type === `${what}-started`) - Number(type === `${what}-ended`);
  return Math.max(...events.map(({ type }) => (now += change(type))));
}

describe("lanes", () => {
  test("a clean task costs two calls and one gate, after one on the bare target", async () => {
    const night = nightOf(3);
    expect(await night.until(night.runner().run())).toMatchObject({ outcome: "complete" });
    expect([night.calls, eventsOf(night, "gate-started").length]).toEqual([6, 4]);
  });

  test("bound the calls, and no tree is gated twice", async () => {
    const night = nightOf(9, { lanes: 3 });
    await night.until(night.runner().run());
    const trees = eventsOf(night, "gate-started").map(({ tree }) => tree);
    expect([peak(night, "call"), trees.length - new Set(trees).size]).toEqual([3, 0]);
  });

  test("are free while CI runs", async () => {
    const night = nightOf(2, { rules: { ...rules, ci: "prompt" } });
    await night.until(night.runner().run());
    const second = eventsOf(night, "call-started").find(({ task }) => task === "t1");
    expect(second!.at).toBeLessThan(eventsOf(night, "landed")[0]!.at);
  });

  test("changes that are ready together are gated side by side", async () => {
    const night = nightOf(4, { lanes: 4 });
    await night.until(night.runner().run());
    night.events.splice(
      0,
      night.events.findIndex((event) => event.type === "reviewed"),
    );
    expect(peak(night, "gate")).toBeGreaterThan(1);
  });
});

test("a block that outlasts the checks is waited out in the same run", async () => {
  const night = nightOf(2, { rules: { ...rules, ci: "prompt", staleBlock: true } });
  expect(await night.until(night.runner().run())).toMatchObject({ outcome: "complete" });
  expect(night.calls).toBe(4);
});

test("a task that someone else closes counts as done", async () => {
  const night = nightOf(2, {
    mishaps: [{ after: 10, what: "close-task", task: 1 }],
    authors: ["continues", "continues", "continues"],
  });
  await night.until(night.runner().run());
  expect(eventsOf(night, "task-changed").findLast(({ task }) => task.key === "t1")?.task.state).toBe("done");
});

test("a task that is unblocked just after the first look does not land on a feature that has no branch", async () => {
  for (const after of [0, 1, 2, 3, 4, 5, 6]) {
    const night = nightOf(1, { scope: "feature", mishaps: [{ after, what: "unblock", task: 0 }] });
    night.hub.issues[0]!.blocked = true;
    await night.until(night.runner().run());
    expect(closed(night)).toEqual([night.feature!.exists]);
  }
});

describe("limits", () => {
  test("the cap holds across lanes, and steps without an agent still run", async () => {
    const night = nightOf(4, { lanes: 4 });
    expect(await night.until(night.runner().run({ limits: { iterations: 3 } }))).toMatchObject({ outcome: "limit" });
    expect([night.calls, night.hub.issues.flatMap(({ pulls }) => pulls).length]).toEqual([3, 3]);
  });

  test("one task is taken all the way", async () => {
    const night = nightOf(2, { lanes: 2 });
    expect(await night.until(night.runner().run({ limits: { tasks: 1 } }))).toMatchObject({ outcome: "limit" });
    expect(closed(night)).toEqual([true, false]);
  });
});

describe("a fault that is no task's", () => {
  test("three tasks that fail alike stop the run, and spare the rest", async () => {
    const night = nightOf(5, { authors: Array.from({ length: 15 }, () => "crashes") });
    expect(await night.until(night.runner().run())).toBeInstanceOf(UserError);
    expect(night.hub.issues.map(({ blocked }) => blocked)).toEqual([true, true, false, false, false]);
  });

  test("a red target stops the run, and blocks nothing", async () => {
    const night = nightOf(3, { lanes: 3 });
    meddle(night.hub, "break-target", night.hub.issues[0]!);
    expect(await night.until(night.runner().run())).toMatchObject({ message: expect.stringContaining("main itself") });
    expect([night.calls, night.hub.issues.some(({ blocked }) => blocked)]).toEqual([1, false]);
    expect((await night.runner().machine.store.load("t0")).attempts).toEqual({});
  });

  test("a target that turns red during the run is found at the first failed gate", async () => {
    const night = nightOf(6, { mishaps: [{ after: 70, what: "break-target", task: 0 }] });
    expect(await night.until(night.runner().run())).toMatchObject({ message: expect.stringContaining("main itself") });
    const found = eventsOf(night, "gate-ended").find(({ task, passed }) => task === "target" && !passed)!;
    expect(eventsOf(night, "call-started").filter(({ at }) => at > found.at)).toHaveLength(1);
    expect(eventsOf(night, "escalated")).toEqual([]);
  });

  test("the first task is told of a red target, and may be its cure", async () => {
    const night = nightOf(3, { lanes: 3 });
    night.hub.target = night.objects.edit(night.hub.target, { shared: "broken" });
    expect(await night.until(night.runner().run())).toMatchObject({ outcome: "complete" });
    const told = eventsOf(night, "call-started").filter(({ prompt }) => prompt.includes("A test fails."));
    expect([night.calls, told.map(({ task }) => task)]).toEqual([6, ["t0", "t0"]]);
    expect(eventsOf(night, "target-changed").at(-1)?.target.state).toBe("green");
  });

  test("a prompt has all of its attempts on a red target", async () => {
    const night = nightOf(1, { scope: "prompt" });
    meddle(night.hub, "break-target", night.hub.issues[0]!);
    expect(await night.until(night.runner().run())).toMatchObject({ message: expect.stringContaining("main itself") });
    expect([night.calls, night.hub.issues[0]!.blocked]).toEqual([3, false]);
    expect(eventsOf(night, "target-changed").map(({ target }) => target.state)).not.toContain("green");
  });
});

test.each([
  ["author", { authors: ["crashes"] }, [[], ["scripted"], ["scripted"]]],
  ["reviewer", { reviewers: ["crashes"] }, [[], [], ["scripted"]]],
] as const)("the calls after a crash of the %s are told which agent failed", async (_role, script, failedAgents) => {
  const night = nightOf(1, script as never);
  await night.until(night.runner().run());
  expect(night.failedAgents).toEqual(failedAgents);
});

describe("an unexpected error", () => {
  /** Reading these tasks' text fails. */
  function breakTasks(night: Night, error: Error, ...keys: string[]) {
    const backlog = { ...night.hub.backlog };
    night.hub.backlog.brief = (task) => (keys.includes(task.key) ? Promise.reject(error) : backlog.brief(task));
    return () => void keys.splice(0);
  }

  test("holds its task, and no other", async () => {
    const night = nightOf(3);
    breakTasks(night, new RangeError("Invalid string length"), "t0");
    expect(await night.until(night.runner().run())).toMatchObject({ outcome: "needs-person" });
    expect(closed(night)).toEqual([false, true, true]);
    expect(eventsOf(night, "task-changed").findLast(({ task }) => task.key === "t0")?.task).toMatchObject({
      state: "needs-person",
      why: "Ralph failed on this task: Invalid string length",
    });
  });

  test.each([
    [new Refusal(422, "Validation Failed"), [false, true]],
    [new Refusal(403, "Unable to create comment because issue is locked."), [false, true]],
    [new Refusal(403, "Resource not accessible by integration"), [false, false]],
    [new Refusal(401, "Bad credentials"), [false, false]],
  ])("such as %s leaves these tasks closed: %j", async (refusal, expected) => {
    const night = nightOf(2);
    breakTasks(night, refusal, "t0");
    await night.until(night.runner().run());
    expect(closed(night)).toEqual(expected);
  });

  test("in reading a task's saved progress holds that task", async () => {
    const night = nightOf(2);
    const { store } = night.runner().machine;
    const sound = { ...store };
    const damaged = new UserError("It is damaged.", "Delete it.", { concernsOneTask: true });
    store.keys = async () => ["t0", ...(await sound.keys())];
    store.load = (key) => (key === "t0" ? Promise.reject(damaged) : sound.load(key));
    expect(await night.until(night.runner().run())).toMatchObject({ outcome: "needs-person" });
    expect(closed(night)).toEqual([false, true]);
  });

  test("in three tasks in a row stops the run", async () => {
    const night = nightOf(4);
    breakTasks(night, new Error("Broken"), "t0", "t1", "t2");
    expect(await night.until(night.runner().run())).toMatchObject({ message: expect.stringContaining("in a row") });
    expect(night.calls).toBe(0);
  });

  test("that reports a full disk stops the run, and holds no task", async () => {
    const night = nightOf(2);
    breakTasks(night, new Error("ENOSPC: no space left on device, write"), "t0");
    await night.until(night.runner().run());
    expect(night.calls).toBe(0);
    expect(eventsOf(night, "task-changed").map(({ task }) => task.state)).not.toContain("needs-person");
  });

  test.each([
    ["error", new Error("Broken")],
    ["full disk", new Error("ENOSPC: no space left on device, write")],
    ["failing setup", new SetupFailed("The setup command fails.", "Mend it.")],
  ])("under --watch, a task goes on by itself once its %s has passed", async (_name, error) => {
    const night = nightOf(1);
    const mend = breakTasks(night, error, "t0");
    const runner = night.runner();
    const running = runner.run({ watch: true });
    await night.until(night.time.sleep(HOUR));
    mend();
    await night.until(night.time.sleep(2 * HOUR));
    runner.interrupt();
    await night.until(running);
    expect(closed(night)).toEqual([true]);
  });
});

describe("watching", () => {
  /** Lets a person act after each hour. */
  async function watch(night: Night, ...deeds: (() => void)[]) {
    const runner = night.runner();
    const running = runner.run({ watch: true });
    for (const deed of [...deeds, () => runner.interrupt()]) {
      await night.until(night.time.sleep(HOUR));
      expect(runner.alive).toBe(true);
      deed();
    }
    await night.until(running);
  }

  test("picks up new and resumed tasks", async () => {
    const night = nightOf(1, { authors: ["blocked"] });
    const added = { key: "new", closed: false, blocked: false, words: [], pulls: [], escalations: [] };
    await watch(
      night,
      () => attend(night.hub),
      () => night.hub.issues.push(added),
    );
    expect(closed(night)).toEqual([true, true]);
  });

  test("outlasts an outage", async () => {
    const night = nightOf(2, { mishaps: [{ after: 20, what: "lost-reply", task: 0 }] });
    await watch(night);
    expect(closed(night)).toEqual([true, true]);
  });

  test("outlasts a red target, and spends little on it", async () => {
    const night = nightOf(6);
    meddle(night.hub, "break-target", night.hub.issues[0]!);
    await watch(night, () => {
      expect(night.calls).toBe(1);
      attend(night.hub);
    });
    expect(closed(night)).not.toContain(false);
  });

  test("is silent while nothing happens", async () => {
    const night = nightOf(1);
    let before = 0;
    await watch(night, () => (before = night.events.length));
    expect(night.events.length).toBe(before);
  });
});

describe("a gate that fails once", () => {
  const caveatsOf = (night: Night) => eventsOf(night, "caveats").map(({ task, caveats }) => [task, caveats[0]?.kind]);

  test("does not blame the target", async () => {
    const night = nightOf(1, { flakes: [1] });
    expect(await night.until(night.runner().run())).toMatchObject({ outcome: "complete" });
    expect([night.calls, caveatsOf(night)]).toEqual([2, [[undefined, "flaky"]]]);
  });

  test("on the tree that would land costs no call, and is noted on the change before the merge", async () => {
    const night = nightOf(2, { lanes: 2, flakes: [4] });
    expect(await night.until(night.runner().run())).toMatchObject({ outcome: "complete" });
    const notices = night.hub.issues.flatMap(({ pulls }) => pulls[0]!.notes.filter(({ kind }) => kind === "notice"));
    expect([night.calls, notices]).toMatchObject([4, [{ caveats: [{ kind: "flaky" }] }]]);
  });
});

describe("a person stops", () => {
  test.for(["block", "close-task"] as const)("one call within a poll by %s, and its work is saved", async (deed) => {
    const night = nightOf(2, { lanes: 2, withdrawals: [deed] });
    const runner = night.runner();
    await night.until(runner.run());
    const { task, at } = eventsOf(night, "call-started")[0]!;
    const ended = eventsOf(night, "call-ended").find((event) => event.task === task)!;
    expect(ended.answered).toBe(false);
    expect(ended.at - at).toBeLessThan(185_000);
    expect(await runner.machine.store.load(task)).toMatchObject({ work: { finished: false }, attempts: {} });
    expect(eventsOf(night, "landed")).toHaveLength(1);
  });

  test("the run after the calls under way, whose answers are kept", async () => {
    const night = nightOf(3, { lanes: 2 });
    const finish = new AbortController();
    const { emit } = night;
    night.emit = (event) => (emit(event), event.type === "call-started" && event.call === 2 && finish.abort("Stop."));
    const ending = await night.until(night.runner().run({ watch: true, finish: finish.signal }));
    expect([ending, night.calls]).toMatchObject([{ outcome: "limit", why: "Stop." }, 2]);
    await night.until(night.runner().run());
    expect([closed(night), night.calls]).toEqual([[true, true, true], 6]);
  });
});

test("a change that was brought up to date with reviews turned off is reviewed once they are on", async () => {
  const night = nightOf(1, { rules: { ...rules, upToDate: true } });
  const unreviewed = () => night.until(night.runner().run({}, { review: "none", merge: false }));
  await unreviewed();
  meddle(night.hub, "push-to-target", night.hub.issues[0]!);
  await unreviewed();
  expect([night.audit.seen.has("the step update"), night.calls]).toEqual([true, 1]);
  await night.until(night.runner().run());
  expect([closed(night), night.calls, night.audit.violations]).toEqual([[true], 2, []]);
});
