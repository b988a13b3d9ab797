import { describe, expect, test } from "vitest";
import { FallbackChain } from "../../src/agents/fallback-chain.ts";
import { ADAPTERS, type ConfiguredAgent } from "../../src/agents/registry.ts";
import type { AgentResult } from "../../src/agents/transcript.ts";
import { Outage, UserError } from "../../src/errors.ts";
import type { Event } from "../../src/events.ts";
import type { AgentCall } from "../../src/model/ports/agent.ts";
import { jumpingClock, observedCall } from "./support.ts";

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const answer: AgentResult = { kind: "answered", message: "Done." };
const outage: AgentResult = { kind: "transient", why: "502" };
const limit = (resetsIn?: number): AgentResult => ({ kind: "limit", why: "429", resetsIn });

type Step = AgentResult | ((call: AgentCall) => AgentResult);

/** Each agent gives its results in turn, and keeps to the last. `story` says who ran at which minute. */
function chainOf(script: Record<string, Step[]>) {
  const clock = jumpingClock();
  const events: Event[] = [];
  const story: string[] = [];
  const members = Object.keys(script).map((name): ConfiguredAgent => ({
    name,
    adapter: ADAPTERS.get(name),
    command: [],
    args: [],
  }));
  const run = async ({ name }: ConfiguredAgent, call: AgentCall) => {
    story.push(`${name} ${Number((clock.time / MINUTE).toFixed(1))}`);
    const steps = script[name]!;
    const step = steps.length > 1 ? steps.shift()! : steps[0]!;
    return typeof step === "function" ? step(call) : step;
  };
  const chains = new FallbackChain(run, clock, (event) => events.push(event));
  const call = (changes: Partial<AgentCall> = {}) => chains.call(members, observedCall(changes).call);
  return { call, clock, events, story };
}

describe("a limit", () => {
  test("hands the call to the next agent, pauses the first in every lane, and ends at the reset", async () => {
    const { call, clock, events, story } = chainOf({ claude: [limit(HOUR), answer], codex: [answer] });

    expect(await call()).toMatchObject(answer);
    clock.time = HOUR - MINUTE;
    await Promise.all([call({ task: "8" }), call({ role: "reviewer" })]);
    clock.time = HOUR;
    await call();

    expect(story).toEqual(["claude 0", "codex 0", "codex 59", "codex 59", "claude 60"]);
    expect(events).toEqual([{ type: "agent-paused", agent: "claude", until: HOUR, why: "429" }]);
  });

  test("on every agent is waited out until the earliest reset, which Ralph names", async () => {
    const resetsAt = 2 * HOUR;
    const { call, events, story } = chainOf({
      claude: [limit(5 * HOUR)],
      codex: [{ kind: "limit", why: "429", resetsAt }, answer],
    });

    expect(await call()).toMatchObject(answer);

    expect(story).toEqual(["claude 0", "codex 0", "codex 120"]);
    expect(events.at(-1)).toMatchObject({ text: expect.stringMatching(/free until .*1970.* Carrying on in 2h\.$/) });
  });

  test("that names no reset is tried again at growing intervals, for a day at most", async () => {
    const { call, clock, story } = chainOf({ claude: [limit()] });

    await expect(call()).rejects.toThrow(Outage);

    expect(story.slice(0, 9)).toEqual([0, 1, 3, 7, 15, 31, 63, 123, 183].map((minute) => `claude ${minute}`));
    expect(clock.time).toBeLessThanOrEqual(24 * HOUR);
  });

  test("whose reset never holds is not hammered", async () => {
    const { call, story } = chainOf({ claude: [limit(1)] });
    await expect(call()).rejects.toThrow(Outage);
    expect(story.length).toBeLessThan(40);
  });

  test("that lasts for days stops the run at once", async () => {
    const { call, clock } = chainOf({ claude: [limit(72 * HOUR)] });
    await expect(call()).rejects.toThrow("waits for 24h at most");
    expect(clock.time).toBe(0);
  });

  test("that several lanes meet together counts once", async () => {
    const { call, events } = chainOf({ claude: [limit()], codex: [answer] });
    await Promise.all([call(), call(), call()]);
    expect(events).toMatchObject([{ until: MINUTE }, { until: MINUTE }, { until: MINUTE }]);
  });

  test("is not lifted by a lane that was already under way", async () => {
    const { call, story } = chainOf({ claude: [limit(HOUR), answer], codex: [answer] });
    await Promise.all([call(), call()]);
    await call();
    expect(story.at(-1)).toBe("codex 0");
  });

  test("is forgotten once the agent answers", async () => {
    const { call, story } = chainOf({ claude: [limit(), limit(), answer, limit(), answer] });
    await call();
    await call();
    expect(story).toEqual([0, 1, 3, 3, 4].map((minute) => `claude ${minute}`));
  });
});

describe("a passing failure", () => {
  test("is retried on the same agent", async () => {
    const { call, story } = chainOf({ claude: [outage, outage, answer], codex: [answer] });
    expect(await call()).toMatchObject(answer);
    expect(story).toEqual(["claude 0", "claude 0.1", "claude 0.6"]);
  });

  test("that persists hands over, and later calls pass that agent by", async () => {
    const { call, story } = chainOf({ claude: [outage], codex: [answer] });
    await call();
    await call();
    expect(story.slice(3)).toEqual(["claude 2.6", "codex 2.6", "codex 2.6"]);
  });

  test("of every agent stops the run", async () => {
    const { call, story } = chainOf({ claude: [outage], codex: [outage] });
    await expect(call()).rejects.toThrow(Outage);
    expect(story).toHaveLength(8);
  });
});

test.each([
  ["login", "claude auth login"],
  ["model", "--model"],
  ["start", "[agents.claude]"],
  ["unpriced", "--max-iterations"],
] as const)("a %s failure stops the run at once with its remedy", async (kind, remedy) => {
  const { call, story } = chainOf({ claude: [{ kind, why: "No." }], codex: [answer] });
  const error = await call().catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UserError);
  expect(error.fix).toContain(remedy);
  expect(story).toEqual(["claude 0"]);
});

test.each(["crash", "timeout"] as const)("a %s is the task's to deal with", async (cause) => {
  const { call, story } = chainOf({ claude: [{ kind: cause, why: "it\nbroke" }], codex: [answer] });
  expect(await call()).toEqual({ kind: "failed", cause, agent: "claude", why: 'The agent "claude" failed: it broke' });
  expect(story).toEqual(["claude 0"]);
});

test("the next agent gets only the money that is left, and none starts without any", async () => {
  const budgets: unknown[] = [];
  const spendThree: Step = (call) => {
    budgets.push(call.maxDollars);
    call.onUsage("any", { dollars: 3 });
    return limit(HOUR);
  };
  const { call } = chainOf({ claude: [spendThree], opencode: [spendThree] });
  expect(await call({ maxDollars: 5 })).toMatchObject({ kind: "failed" });
  expect(budgets).toEqual([5, 2]);
});

test("an interruption wins over whatever the stopped agent reports", async () => {
  const stop = new AbortController();
  const interrupted: Step = () => (stop.abort(new Error("Interrupted.")), limit());
  const { call, events } = chainOf({ claude: [interrupted], codex: [answer] });
  await expect(call({ signal: stop.signal })).rejects.toThrow("Interrupted.");
  expect(events).toEqual([]);
});

test.each([
  [[], "claude"],
  [["claude"], "codex"],
  [["claude", "codex"], "gemini"],
  [["claude", "codex", "gemini", "claude"], "codex"],
])("after crashes or timeouts of %j, the call goes to %s", async (failedAgents, agent) => {
  const crash: AgentResult = { kind: "crash", why: "exit 1" };
  const { call } = chainOf({ claude: [crash], codex: [crash], gemini: [crash] });
  expect(await call({ failedAgents })).toMatchObject({ kind: "failed", agent });
});
