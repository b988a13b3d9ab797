/** Passes a call along a chain of agents until one of them answers it. */
import type { Clock } from "../clock.ts";
import { Outage } from "../errors.ts";
import type { Emit } from "../events.ts";
import type { AgentCall, Answer } from "../model/ports.ts";
import { oneLine } from "../text/bound.ts";
import { formatDuration, HOUR, MINUTE } from "../text/units.ts";
import type { AgentFailure } from "./failure.ts";
import { setupError } from "./setup-errors.ts";
import type { ConfiguredAgent } from "./registry.ts";
import type { AgentResult } from "./transcript.ts";

/** The waits before a passing failure is tried again. */
const RETRIES = [5000, 30_000, 2 * MINUTE];
/** How long an agent is passed over once those retries are spent. */
const REST = 15 * MINUTE;
const SHORTEST_PAUSE = 5000;
/** How long one call may be held up by limits. */
const LONGEST_WAIT = 24 * HOUR;

export type RunAgent = (member: ConfiguredAgent, call: AgentCall) => Promise<AgentResult>;

interface Pause {
  until: number;
  /** Limits in a row since the agent last answered. */
  strikes: number;
}

/** Where the CLI names no reset, or keeps naming one that does not hold, the pause doubles up to an hour. */
function pauseAfter(failure: AgentFailure & { kind: "limit" }, strikes: number, now: number): number {
  const named = failure.resetsAt === undefined ? failure.resetsIn : failure.resetsAt - now;
  const least = (named === undefined ? MINUTE : SHORTEST_PAUSE) * 2 ** strikes;
  return Math.max(named ?? 0, Math.min(least, HOUR));
}

/** One of these serves every lane and both roles, so that a limit met in one pauses the agent in all. */
export class FallbackChain {
  readonly #pauses = new Map<string, Pause>();
  readonly #run: RunAgent;
  readonly #clock: Clock;
  readonly #emit: Emit;

  constructor(run: RunAgent, clock: Clock, emit: Emit) {
    this.#run = run;
    this.#clock = clock;
    this.#emit = emit;
  }

  async call(chain: readonly ConfiguredAgent[], call: AgentCall): Promise<Answer> {
    const deadline = this.#clock.now() + LONGEST_WAIT;
    const faults = new Map<string, number>();
    const inService = (): ConfiguredAgent[] => chain.filter(({ name }) => (faults.get(name) ?? 0) <= RETRIES.length);
    let { maxDollars } = call;
    const onUsage: AgentCall["onUsage"] = (agent, usage) => {
      if (maxDollars !== undefined) maxDollars -= usage.dollars ?? 0;
      call.onUsage(agent, usage);
    };
    for (;;) {
      const member = await this.#firstFree(inService(), deadline, call.signal);
      const { name } = member;
      const result = await this.#run(member, { ...call, maxDollars, onUsage });
      call.signal.throwIfAborted();
      if (result.kind === "answered") {
        if (this.#isFree(member)) this.#pauses.delete(name);
        return result;
      }
      const why = oneLine(result.why, 2000);
      if (result.kind === "crash" || result.kind === "timeout") {
        return { kind: "failed", cause: result.kind, why: `The agent "${name}" failed: ${why}` };
      }
      if (result.kind !== "limit" && result.kind !== "passing") throw setupError(member, { ...result, why });
      if (maxDollars !== undefined && maxDollars <= 0) {
        return { kind: "failed", cause: "crash", why: `The agent "${name}" has spent what was left of --max-cost.` };
      }
      if (result.kind === "limit") {
        this.#limit(member, { ...result, why });
        continue;
      }
      const wait = RETRIES[faults.get(name) ?? 0];
      faults.set(name, (faults.get(name) ?? 0) + 1);
      if (wait !== undefined) await this.#wait(wait, `The agent "${name}" failed (${why}). Trying again`, call.signal);
      else if (inService().length > 0) this.#pause(name, { until: this.#clock.now() + REST, strikes: 0 }, why);
      else
        throw new Outage(
          `The agent "${name}" keeps failing: ${why}`,
          "Check the network and the provider's status, then run the same command again.",
        );
    }
  }

  #until({ name }: ConfiguredAgent): number {
    return this.#pauses.get(name)?.until ?? 0;
  }

  #isFree(member: ConfiguredAgent): boolean {
    return this.#until(member) <= this.#clock.now();
  }

  async #firstFree(chain: readonly ConfiguredAgent[], deadline: number, signal: AbortSignal): Promise<ConfiguredAgent> {
    for (;;) {
      signal.throwIfAborted();
      const free = chain.find((member) => this.#isFree(member));
      if (free) return free;
      const until = Math.min(...chain.map((member) => this.#until(member)));
      const time = new Date(until).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
      const problem = `No agent is free until ${time} (${chain.map(({ name }) => name).join(", ")}: paused)`;
      if (until > deadline) {
        throw new Outage(
          `${problem}, and Ralph waits for ${formatDuration(LONGEST_WAIT)} at most.`,
          'Run the same command again after that, or add a fallback in ralph.toml: agent = ["claude", "copilot"].',
        );
      }
      await this.#wait(until - this.#clock.now(), `${problem}. Carrying on`, signal);
    }
  }

  #limit(member: ConfiguredAgent, failure: AgentFailure & { kind: "limit" }): void {
    const now = this.#clock.now();
    const before = this.#pauses.get(member.name)?.strikes ?? 0;
    // Lanes that meet the same limit together count as one strike.
    const strikes = this.#isFree(member) ? before + 1 : Math.max(before, 1);
    const until = Math.max(this.#until(member), now + pauseAfter(failure, strikes - 1, now));
    this.#pause(member.name, { until, strikes }, failure.why);
  }

  #pause(agent: string, pause: Pause, why: string): void {
    this.#pauses.set(agent, pause);
    this.#emit({ type: "agent-paused", agent, until: pause.until, why });
  }

  async #wait(ms: number, text: string, signal: AbortSignal): Promise<void> {
    this.#emit({ type: "notice", level: "warn", text: `${text} in ${formatDuration(ms)}.` });
    await this.#clock.sleep(ms, signal);
  }
}
