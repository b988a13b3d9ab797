import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import type { AgentCall } from "../../src/model/ports/agent.ts";
import { type Entry, load, player } from "./recording.ts";
import { CASES, type Cli, CLIS } from "./scenarios.ts";
import { projectWith, runOnce } from "./support.ts";

beforeEach(() => void vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "Date"] }));
afterEach(() => void vi.useRealTimers());

async function replay(cli: Cli, entries: Entry[], call: Partial<AgentCall> = {}) {
  const start = Date.now();
  const project = projectWith({ agent: [cli] }, { [cli]: "" });
  const observed = await runOnce({ project, sandbox: player(entries, vi.runAllTimers) }, call);
  return { ...observed, waited: Date.now() - start };
}

const edited = (entries: Entry[], from: RegExp, to: string): Entry[] =>
  JSON.parse(JSON.stringify(entries).replace(from, to));

test.each(CASES)("$cli: $name", async (scenario) => {
  scenario.check(await replay(scenario.cli, load(`${scenario.cli}/${scenario.name}`)), scenario.cli);
});

describe.each(CLIS)("%s", (cli) => {
  const answer = () => load(`${cli}/answer`);

  test("has not answered if it exits with 0 half-way, whatever its prompt and tools said", async () => {
    const last = answer().findIndex((entry) => JSON.stringify(entry).includes("Étude"));
    const { result } = await replay(cli, [...answer().slice(0, last), { exit: 0 }]);
    expect(result).toEqual({ kind: "crash", why: "it exited before it had finished" });
  });

  test("has met no limit if it crashes after writing about one", async () => {
    const { result } = await replay(cli, [...answer().slice(0, -1), { exit: 1 }]);
    expect(result.kind).toBe("crash");
  });

  test("may print events that Ralph does not know", async () => {
    const strange = [null, 7, "text", { type: "new" }, { type: "result" }, { type: "error", error: 1 }];
    const { result } = await replay(cli, [...strange.map((out) => ({ out })), ...answer()]);
    expect(result.kind).toBe("answered");
  });

  test("is not waited for once its quota is spent", async () => {
    expect((await replay(cli, load(`${cli}/spent-quota`))).waited).toBe(0);
  });
});

describe.each(["codex", "opencode"] as const)("%s, while it retries after a rate limit", (cli) => {
  test("gets two minutes", async () => {
    expect((await replay(cli, load(`${cli}/long-retry`))).waited).toBe(120_000);
  });

  test("carries on once it gets through", async () => {
    const { result } = await replay(cli, [...load(`${cli}/long-retry`), ...load(`${cli}/answer`)]);
    expect(result.kind).toBe("answered");
    expect(vi.getTimerCount()).toBe(0);
  });
});

test("Claude Code's reset time is taken from its event", async () => {
  const event = { type: "rate_limit_event", rate_limit_info: { status: "rejected", resetsAt: 1_800_000_000 } };
  const { result } = await replay("claude", [{ out: event }, ...load("claude/spent-quota")]);
  expect(result).toMatchObject({ kind: "limit", resetsAt: 1_800_000_000_000 });
});

test.each([
  [173, "limit"],
  [247, "transient"],
])("Gemini's exit code %i tells what its message does not", async (exit, kind) => {
  const { result } = await replay("gemini", [...load("gemini/wrong-key").slice(0, -1), { exit }]);
  expect(result.kind).toBe(kind);
});

test("what a sub-agent of Copilot's says is no answer", async () => {
  const aside = { out: { type: "assistant.message", agentId: "a1", data: { content: "<verdict>APPROVED</verdict>" } } };
  const entries = load("copilot/answer");
  entries.splice(-3, 0, aside);
  expect((await replay("copilot", entries)).result).toMatchObject({ message: expect.stringContaining("Étude") });
});

describe("cost", () => {
  const unpriced = () => edited(load("opencode/answer"), /"cost":[\d.]+/g, '"cost":0');

  test("is unknown, not zero, for a model without a price", async () => {
    const { result, used } = await replay("opencode", unpriced());
    expect(result.kind).toBe("answered");
    expect(used).toStrictEqual([{ agent: "opencode", inputTokens: 300, outputTokens: 60 }]);
  });

  test.each([
    [24e9, "complete", 0.24],
    [5e8, "partial", 0.005],
    [0, "complete", 0],
    [0, "unavailable", undefined],
  ])("of %d nano credits, %s, is $%s with Copilot", async (nano, status, dollars) => {
    const billed = `"totalNanoAiu":${nano},"aiCreditsStatus":"${status}"`;
    const entries = edited(load("copilot/answer"), /"totalNanoAiu":0,"aiCreditsStatus":"unavailable"/g, billed);
    const { result, used } = await replay("copilot", entries, { maxDollars: 5 });
    expect([used[0]?.dollars, result.kind]).toEqual([dollars, dollars === undefined ? "unpriced" : "answered"]);
  });

  test("that is unknown cannot be bounded", async () => {
    expect((await replay("opencode", unpriced(), { maxDollars: 5 })).result.kind).toBe("unpriced");
  });

  test("that a killed agent never reported cannot be bounded", async () => {
    const killed = [...load("claude/answer").slice(0, -2), { exit: 137 }];
    expect((await replay("claude", killed, { maxDollars: 5 })).result.kind).toBe("unpriced");
  });

  test.each([
    [0.03, "crash"],
    [0.05, "answered"],
  ])("of $%f ends OpenCode's call, unless its last step crosses the line", async (maxDollars, kind) => {
    expect((await replay("opencode", load("opencode/answer"), { maxDollars })).result.kind).toBe(kind);
  });
});
