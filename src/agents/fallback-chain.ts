/** Passes a call along a chain of agents until one of them answers it. */
import { type Clock, stopwatch } from "../clock.ts";
import { Outage } from "../errors.ts";
import type { Emit } from "../events.ts";
import type { AgentCall, AgentAnswer } from "../model/ports/agent.ts";
import { oneLine } from "../text/bound.ts";
import { formatDuration, HOUR, MINUTE } from "../text/units.ts";
import type { AgentFailure } from "./failure.ts";
import { setupError } from "./setup-errors.ts";
import type { ConfiguredAgent } from "./registry.ts";
import type { AgentResult } from "./transcript.ts";

/** The waits before a transient failure is tried again. */
const RETRY_WAITS = [5000, 30_000, 2 * MINUTE];
/** How long an agent is skipped after its last retry has failed. */
const PAUSE_AFTER_RETRIES = 15 * MINUTE;
const SHORTEST_PAUSE = 5000;
/** How long one call may be held up by limits. */
const LONGEST_WAIT = 24 * HOUR;
/** Timers stop while the machine sleeps, so a long wait checks this often whether the pause has ended. */
const RECHECK_MS = MINUTE;

export type RunAgent = (agent: ConfiguredAgent, call: AgentCall) => Promise<AgentResult>;

interface Pause {
  /** A limit runs out while the machine sleeps, so this counts that time too. */
  leftMs(): number;
  /** How many rate limits the agent has hit since it last answered. */
  limitsInARow: number;
}

/** If the CLI names no reset time, or keeps naming one that proves wrong, the pause doubles up to an hour. */
function pauseAfter(failure: AgentFailure & { kind: "limit" }, limitsInARow: number, wallTime: number): number {
  const untilReset = failure.resetsAt === undefined ? failure.resetsIn : failure.resetsAt - wallTime;
  const backoff = (untilReset === undefined ? MINUTE : SHORTEST_PAUSE) * 2 ** limitsInARow;
  return Math.max(untilReset ?? 0, Math.min(backoff, HOUR));
}

/** One instance serves every lane and both roles, so that a rate limit hit in one lane pauses the agent in all. */
export class FallbackChain {
  readonly #pauses = new Map<string, Pause>();

  constructor(
    private readonly run: RunAgent,
    private readonly clock: Clock,
    private readonly emit: Emit,
  ) {}

  async call(chain: readonly ConfiguredAgent[], call: AgentCall): Promise<AgentAnswer> {
    const deadline = this.clock.now() + LONGEST_WAIT;
    const failures = new Map<string, number>();
    const lastFailure = ({ name }: ConfiguredAgent): number => call.failedAgents?.lastIndexOf(name) ?? -1;
    const leastRecentlyFailedFirst = chain.toSorted((a, b) => lastFailure(a) - lastFailure(b));
    const available = (): ConfiguredAgent[] =>
      leastRecentlyFailedFirst.filter(({ name }) => (failures.get(name) ?? 0) <= RETRY_WAITS.length);
    let { maxDollars } = call;
    const onUsage: AgentCall["onUsage"] = (name, usage) => {
      if (maxDollars !== undefined) maxDollars -= usage.dollars ?? 0;
      call.onUsage(name, usage);
    };
    for (;;) {
      const agent = await this.#firstFree(available(), deadline, call.signal);
      const { name } = agent;
      const result = await this.run(agent, { ...call, maxDollars, onUsage });
      call.signal.throwIfAborted();
      if (result.kind === "answered") {
        if (this.#isFree(agent)) this.#pauses.delete(name);
        return { ...result, by: `${name} (${agent.model ?? "its default model"})` };
      }
      const why = oneLine(result.why, 2000);
      if (result.kind === "crash" || result.kind === "timeout") {
        return { kind: "failed", cause: result.kind, why: `The agent "${name}" failed: ${why}`, agent: name };
      }
      if (result.kind !== "limit" && result.kind !== "transient") throw setupError(agent, { ...result, why });
      if (maxDollars !== undefined && maxDollars <= 0) {
        return { kind: "failed", cause: "crash", why: `The agent "${name}" has spent what was left of --max-cost.` };
      }
      if (result.kind === "limit") {
        this.#pauseForLimit(agent, { ...result, why });
        continue;
      }
      const wait = RETRY_WAITS[failures.get(name) ?? 0];
      failures.set(name, (failures.get(name) ?? 0) + 1);
      if (wait !== undefined) await this.#wait(wait, `The agent "${name}" failed (${why}). Trying again`, call.signal);
      else if (available().length > 0) this.#pause(name, { ms: PAUSE_AFTER_RETRIES, limitsInARow: 0 }, why);
      else
        throw new Outage(
          `The agent "${name}" keeps failing: ${why}`,
          "Check the network and the provider's status, then run the same command again.",
        );
    }
  }

  #pauseLeftMs({ name }: ConfiguredAgent): number {
    return this.#pauses.get(name)?.leftMs() ?? 0;
  }

  #isFree(agent: ConfiguredAgent): boolean {
    return this.#pauseLeftMs(agent) <= 0;
  }

  async #firstFree(chain: readonly ConfiguredAgent[], deadline: number, signal: AbortSignal): Promise<ConfiguredAgent> {
    for (;;) {
      signal.throwIfAborted();
      const free = chain.find((agent) => this.#isFree(agent));
      if (free) return free;
      const leftMs = (): number => Math.min(...chain.map((agent) => this.#pauseLeftMs(agent)));
      const time = new Date(this.clock.wallTime() + leftMs()).toLocaleString("en-GB", {
        dateStyle: "medium",
        timeStyle: "short",
      });
      const problem = `No agent is free until ${time} (${chain.map(({ name }) => name).join(", ")}: paused)`;
      if (this.clock.now() + leftMs() > deadline) {
        throw new Outage(
          `${problem}, and Ralph waits for ${formatDuration(LONGEST_WAIT)} at most.`,
          'Run the same command again after that, or add a fallback in ralph.toml: agent = ["claude", "copilot"].',
        );
      }
      this.#warn(`${problem}. Carrying on in ${formatDuration(leftMs())}.`);
      const waited = stopwatch(this.clock);
      const waitMs = leftMs();
      while (waited() < waitMs) await this.clock.sleep(Math.min(waitMs - waited(), RECHECK_MS), signal);
    }
  }

  #pauseForLimit(agent: ConfiguredAgent, failure: AgentFailure & { kind: "limit" }): void {
    const before = this.#pauses.get(agent.name)?.limitsInARow ?? 0;
    // Lanes that hit the same limit together count as one hit.
    const limitsInARow = this.#isFree(agent) ? before + 1 : Math.max(before, 1);
    const ms = Math.max(this.#pauseLeftMs(agent), pauseAfter(failure, limitsInARow - 1, this.clock.wallTime()));
    this.#pause(agent.name, { ms, limitsInARow }, failure.why);
  }

  #pause(agent: string, { ms, limitsInARow }: { ms: number; limitsInARow: number }, why: string): void {
    const elapsed = stopwatch(this.clock);
    this.#pauses.set(agent, { leftMs: () => ms - elapsed(), limitsInARow });
    this.emit({ type: "agent-paused", agent, until: this.clock.wallTime() + ms, why });
  }

  #warn(text: string): void {
    this.emit({ type: "notice", level: "warn", text });
  }

  async #wait(ms: number, text: string, signal: AbortSignal): Promise<void> {
    this.#warn(`${text} in ${formatDuration(ms)}.`);
    await this.clock.sleep(ms, signal);
  }
}
