/** Plays one history on the real engine, and returns what the audit found. */
import type { Emit, Event } from "../../src/events.ts";
import { DAY } from "../../src/text/units.ts";
import { Audit } from "./audit.ts";
import { type Deed, type Fault, FAULTS, type History } from "./history.ts";
import { FeatureBranch } from "./feature.ts";
import { Hub } from "./hub.ts";
import { Machine } from "./machine.ts";
import { Objects } from "./objects.ts";
import { attend, meddle } from "./people.ts";
import { FALLIBLE, INJECTED, Runner } from "./runner.ts";
import { auditReverts } from "./target-audit.ts";
import { VirtualTime } from "./time.ts";

/** In timers. */
const PATIENCE = 10_000;
const MORNINGS = 6;

export class Night {
  readonly time = new VirtualTime();
  readonly objects = new Objects();
  readonly audit = new Audit(this.objects);
  readonly claims = new Map<string, Runner>();
  readonly hub: Hub;
  readonly feature?: FeatureBranch;
  readonly authors;
  readonly reviewers;
  readonly withdrawals;
  readonly events: (Event & { at: number })[] = [];
  aborts: number;
  calls = 0;
  /** What the calls have really cost. */
  dollars = 0;
  /** For each call, the agents that it was told to put last. */
  readonly failedAgents: (readonly string[] | undefined)[] = [];
  readonly #machines = [0, 1].map(() => new Machine(this.objects, this.audit));
  readonly #mishaps;
  readonly #tried = new Set<string>();
  #effects = 0;
  #jitter: number;

  constructor(readonly history: History) {
    this.hub = new Hub(this.objects, this.time, this.audit, history);
    if (history.scope === "feature") this.feature = new FeatureBranch(this.hub);
    this.authors = [...history.authors];
    this.reviewers = [...history.reviewers];
    this.withdrawals = [...(history.withdrawals ?? [])];
    this.aborts = history.aborts ?? 0;
    this.#mishaps = [...history.mishaps];
    this.#jitter = history.jitter;
  }

  emit: Emit = (event) => {
    this.events.push({ ...event, at: this.time.now() });
    if (event.type === "step-started") this.audit.seen.add(`the step ${event.step}`);
    // The engine holds a task after any error, which must not hide its own faults from the simulation.
    const why = event.type === "task-changed" ? event.task.why : "";
    this.audit.require(!why.startsWith("Ralph failed") || why.includes(INJECTED), `Crashed: ${why}`);
  };

  /** Whether the gate fails on this sound tree by chance. It does so at most once for each tree. */
  flakes(tree: string) {
    // New tests get no second try on the target's source, so a chance failure there does hide a doubt.
    const hasNewTests = Object.entries(this.objects.files(tree)).some(
      ([path, text]) => path.startsWith("test/") && text !== "strict",
    );
    if (hasNewTests || this.#tried.has(tree)) return false;
    this.#tried.add(tree);
    const flakes = this.history.flakes?.includes(this.#tried.size) ?? false;
    if (flakes) this.audit.seen.add("a flaky gate");
    return flakes;
  }

  latency(remote: boolean) {
    this.#jitter = (this.#jitter * 48_271 + 1) % (2 ** 31 - 1);
    return this.#jitter % (remote ? 900 : 20);
  }

  /** Lets people act where it is their time, and returns the fault that strikes this effect. */
  nextEffect(remote: boolean, effect: string): Fault | undefined {
    const [due] = this.#mishaps;
    if (!due || this.#effects++ < due.after || (due.what === "lost-reply" && !remote)) return undefined;
    if (due.what === "error" && !FALLIBLE.includes(effect)) return undefined;
    this.#mishaps.shift();
    this.#effects = 0;
    this.audit.seen.add(due.what);
    if (FAULTS.includes(due.what as Fault)) return due.what as Fault;
    meddle(this.hub, due.what as Deed, this.hub.issues[due.task % this.hub.issues.length]!, this.feature);
    return undefined;
  }

  runner(machine = 0) {
    return new Runner(this, this.#machines[machine]!);
  }

  until<T>(work: Promise<T>) {
    return this.time.until(work, PATIENCE);
  }

  /** Each runner is started again whenever it is cut off. */
  #runAll() {
    const runs = this.history.runners.map(async (index) => {
      const run = () => (this.history.watch ? this.runner(index).watch() : this.runner(index).run());
      while (!(await run())) await this.time.sleep(1000);
    });
    return this.until(Promise.all(runs));
  }

  async play() {
    const { hub, audit } = this;
    await this.#runAll();
    for (const script of [this.#mishaps, this.authors, this.reviewers, this.withdrawals]) script.length = 0;
    this.aborts = 0;
    for (
      let morning = 0;
      morning === 0 || (morning < MORNINGS && (hub.issues.some(({ closed }) => !closed) || this.feature?.isOwed));
      morning++
    ) {
      // Mornings are far enough apart for CI to finish.
      if (morning > 0) await this.until(this.time.sleep(DAY));
      attend(hub);
      await this.#runAll();
    }
    const onHub = hub.issues.flatMap(({ branch, pulls }) => [branch ?? [], pulls.map(({ head }) => head)].flat());
    audit.require(!this.feature?.isOwed, "Stuck: the feature has no pull request.");
    auditReverts(hub);
    audit.close(hub, [
      hub.target,
      this.feature?.base ?? hub.target,
      ...onHub,
      ...this.#machines.flatMap(({ kept }) => kept),
    ]);
    return audit;
  }
}
