/** One process of Ralph. Each of its effects takes time, and is a moment at which anything can go wrong. */
import type { Clock } from "../../src/clock.ts";
import { Interrupted, LeaseLost, Outage, UserError } from "../../src/errors.ts";
import type { Policy } from "../../src/model/policy.ts";
import type { Claimed } from "../../src/model/ports/state.ts";
import { type RunEnding, runBacklog, type RunOptions } from "../../src/engine/run.ts";
import type { PromptFacts } from "../../src/model/prompt.ts";
import type { Task } from "../../src/model/task.ts";
import { scriptedAgent } from "./agent.ts";
import { durationsOf, type Fault } from "./history.ts";
import type { Machine } from "./machine.ts";
import type { Night } from "./night.ts";
import { auditComplete } from "./target-audit.ts";
import { evidenceSection } from "../../src/prompts/evidence.ts";

const LEASE_TIME = 120_000;
const RELEASE_DELAY = 2000;
const READS = ["list", "read", "brief", "fetch", "followTarget", "mergesSince", "explain", "rerun", "find", "outline"];
/** The effects of a task's steps, which the fault "error" makes fail in a way that the engine has no plan for. */
export const FALLIBLE = ["brief", "push", "open", "post", "markReady", "merge", "checkout", "snapshot", "gate", "call"];
export const INJECTED = "An injected error.";
const HOUR = 3_600_000;
const never = () => new Promise<never>(() => {});

export class Runner {
  alive = true;
  endedAt = Infinity;
  readonly #interrupt = new AbortController();
  readonly #clockError: number;
  #killed = () => {};

  constructor(
    readonly night: Night,
    readonly machine: Machine,
  ) {
    this.#clockError = machine.clockError;
  }

  clock: Clock = {
    now: () => this.night.time.now() + this.#clockError,
    wallTime: () => this.night.time.now() + this.machine.clockError,
    sleep: async (ms, signal) => {
      await this.night.time.sleep(ms, signal);
      if (!this.alive) await never();
    },
  };

  /** Undefined if it was cut off. */
  async run({ limits = {}, watch = false, finish }: Partial<RunOptions> = {}, settings: Partial<Policy> = {}) {
    const { night, machine, clock } = this;
    const { hub, objects, history } = night;
    const policy: Policy = {
      review: "auto",
      merge: true,
      revert: history.rules.revert,
      protect: [],
      needsChecks: false,
      gate: { test: "test", testFiles: [] },
      maxFixRounds: 3,
      checksTimeout: HOUR,
      poll: durationsOf(history).poll,
      lanes: history.lanes,
      promise: history.scope.endsWith("prompt") ? "COMPLETE" : undefined,
      plannedRounds: history.scope === "planned-prompt" ? 2 : undefined,
      ...settings,
    };
    const [backlog, forge, ci] = [this.#remote(hub.backlog), this.#remote(hub.forge), this.#remote(hub.ci!)];
    const bot = history.rules.bot ? this.#remote(hub.bot!) : undefined;
    const feature = night.feature && { label: "main", branch: "main", ...this.#remote(night.feature.branch) };
    const proposal = night.feature && this.#remote(night.feature.proposal);
    const { linear } = history.rules;
    const parts = {
      source: { scope: "", target: "main", backlog, forge, ci, bot, feature, proposal, linear, reserved: [] },
      claims: this.local({ task: this.#claim, target: this.#claim, sweep: async () => ({ othersHold: false }) }),
      store: this.local(machine.store),
      repository: objects,
      workspace: machine.workspace(this),
      agent: scriptedAgent(night, this),
      prompts: {
        render: async (_mode: string, { brief, targetFailure = "", evidence, history: calls = [] }: PromptFacts) =>
          brief.body +
          targetFailure +
          calls.map(({ failure }) => (failure?.cause === "checks" ? failure.text : "")).join("") +
          (evidence ? evidenceSection(evidence) : ""),
      },
      policy,
      clock,
      emit: night.emit,
    };
    const spending = { before: machine.spent, record: (dollars: number) => void (machine.spent = dollars) };
    const killed = new Promise<undefined>((resolve) => (this.#killed = () => resolve(undefined)));
    const ended = runBacklog(parts, { limits, watch, spending, finish, signal: this.#interrupt.signal });
    const audited = ended.then((result) => (result.outcome === "complete" && auditComplete(hub), result));
    const ending = audited.catch((error): RunEnding | UserError | undefined => {
      if (error instanceof Outage || error instanceof Interrupted || error.message === INJECTED) return undefined;
      if (!(error instanceof UserError)) throw error;
      night.audit.seen.add("a fault that is no task's");
      return error;
    });
    return Promise.race([killed, ending]).finally(() => this.#end());
  }

  /** Stays up for an hour, and is then stopped. False if it was cut off before. */
  async watch() {
    const [start, ended] = [this.clock.now(), new AbortController()];
    this.clock.sleep(HOUR, ended.signal).then(
      () => this.interrupt(),
      () => {},
    );
    const ending = await this.run({ watch: true }).finally(() => ended.abort());
    return ending !== undefined || this.clock.now() - start >= HOUR;
  }

  interrupt() {
    this.#interrupt.abort(new Interrupted("SIGINT"));
  }

  #end() {
    this.alive = false;
    this.endedAt = this.night.time.now();
  }

  #claim = async (name: string): Promise<Claimed> => {
    const { claims } = this.night;
    const holder = claims.get(name);
    const expired =
      holder && this.night.time.now() - holder.endedAt > (holder.machine === this.machine ? 0 : LEASE_TIME);
    if (holder && !expired) return { kind: "taken", by: "another" };
    claims.set(name, this);
    const lost = new AbortController();
    const hurry = new AbortController();
    let released: Promise<unknown> | undefined;
    const confirm = async () => {
      if (released) throw new LeaseLost();
      if (claims.get(name) !== this) lost.abort(new LeaseLost());
      lost.signal.throwIfAborted();
    };
    const { free } = this.local({ free: async () => claims.get(name) === this && claims.delete(name) });
    const releaseSoon = () => void (released ??= this.clock.sleep(RELEASE_DELAY, hurry.signal).then(free, free));
    const release = async () => {
      releaseSoon();
      hurry.abort();
      await released;
    };
    return { kind: "held", lease: { lost: lost.signal, confirm, release, releaseSoon } };
  };

  local<Port extends object>(port: Port) {
    return this.#wrap(port, false);
  }

  #remote<Port extends object>(port: Port) {
    return this.#wrap(port, true);
  }

  #wrap<Port extends object>(port: Port, remote: boolean) {
    const wrapped = Object.entries(port).map(([name, effect]) => [
      name,
      async (...args: unknown[]) => {
        if (remote && !READS.includes(name)) this.#requireClaims(name, args[0] as Task);
        // The store compares and writes within one moment.
        if (name !== "load" && name !== "save") await this.night.time.sleep(this.night.latency(remote));
        if (!this.alive) return never();
        const fault = this.night.nextEffect(remote, name);
        await this.#suffer(fault === "kill-after" ? undefined : fault);
        const result = await effect(...args);
        if (fault === "kill-after") await this.#suffer("kill-before");
        if (fault === "lost-reply") throw new Outage("No reply.", "");
        return result;
      },
    ]);
    return Object.fromEntries(wrapped) as Port;
  }

  #requireClaims(write: string, { key = "main" }: Partial<Task>) {
    const { claims, audit } = this.night;
    const held = claims.get(key) === this && (write !== "merge" || claims.get("main") === this);
    audit.require(held || !this.alive, `Unclaimed: ${write} on ${key} without the claim.`);
  }

  async #suffer(fault: Fault | undefined) {
    const { claims } = this.night;
    if (fault === "error") throw new Error(INJECTED);
    // A run's own clock cannot jump, so only later runs see it, in the dates that this one stores.
    if (fault === "clock-set-back") this.machine.clockError -= 3 * HOUR;
    if (fault === "interrupt") this.interrupt();
    if (fault === "lose-lease") for (const [name, holder] of claims) if (holder === this) claims.delete(name);
    if (fault !== "kill-before") return;
    this.#end();
    this.#killed();
    await never();
  }
}
