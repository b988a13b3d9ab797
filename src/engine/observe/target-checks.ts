import pLimit from "p-limit";
import { CHECKS_SETTLE } from "../../model/policy.ts";
import { isRevert, latestMerges, type TargetCommit } from "../../model/target.ts";
import { type Commit, openChange, type Task } from "../../model/task.ts";
import { shortCommit } from "../../text/units.ts";
import { diagnose, NO_CHECKS } from "../route/target/diagnosis.ts";
import { type ChecksHealth, redNoteId } from "../route/target/health.ts";
import type { Need } from "../route/target/need.ts";
import { findStreaks } from "../route/target/streaks.ts";
import { waitFor } from "../route/wait.ts";
import type { TargetMemory } from "../target-memory.ts";
import { planRevert, type RevertPlan } from "./reversal.ts";
import type { ObserverPorts } from "./target.ts";

/** Follows the checks on the target's latest commits. */
export class TargetChecks {
  health: ChecksHealth = { ...NO_CHECKS, reverting: [] };
  /** Newest first, and empty where no check runs on the target. */
  commits: readonly TargetCommit[] = [];
  readonly #oneAtATime = pLimit(1);
  #failingAtStart?: Set<string>;
  #noteIds = new Set<string>();
  #lastMerge?: { commit: Commit | undefined; seenAt: number };
  #wait?: { phase: string; since: number };
  #plan?: { head: Commit; culprit: Commit; plan: RevertPlan };

  constructor(
    private readonly ports: ObserverPorts,
    private readonly memory: TargetMemory,
  ) {}

  /** The tasks that are being reverted, or were. They are closed for a part of that, so the backlog may not list them. */
  get revertedKeys(): string[] {
    const latest = latestMerges(this.commits.flatMap(({ merge }) => merge ?? []));
    return [...latest.filter(isRevert).map(({ key }) => key), ...this.health.reverting];
  }

  /** Reads the checks again. `tasks` is the whole backlog, where it has just been listed. */
  refresh(tasks?: readonly Task[]): Promise<void> {
    if (tasks) this.#noteIds = new Set(tasks.flatMap((task) => openChange(task)?.notes.map(({ id }) => id) ?? []));
    return this.#oneAtATime(async () => {
      this.commits = (await this.ports.source.ci?.followTarget()) ?? [];
      this.health = await this.#assess(this.commits);
    });
  }

  async #assess(commits: readonly TargetCommit[]): Promise<ChecksHealth> {
    const { source, policy, clock } = this.ports;
    const now = clock.now();
    const history = { commits, reruns: this.memory.reruns, now };
    const failing = findStreaks(history).filter(({ name, hasFailed }) => this.#failingAtStart?.has(name) ?? hasFailed);
    this.#failingAtStart = new Set(failing.map(({ name }) => name));
    const lastMerge = commits.find(({ merge }) => merge)?.commit;
    // A merge that was there before the run has had time to settle.
    this.#lastMerge ??= { commit: lastMerge, seenAt: now - CHECKS_SETTLE };
    if (this.#lastMerge.commit !== lastMerge) this.#lastMerge = { commit: lastMerge, seenAt: now };

    const diagnosis = diagnose(
      {
        ...history,
        target: source.target,
        failingAtStart: this.#failingAtStart,
        noticed: (commit) => this.#noteIds.has(redNoteId(commit)),
        sinceMergeMs: now - this.#lastMerge.seenAt,
      },
      policy,
    );
    const phase = [lastMerge, diagnosis.need.kind, diagnosis.regressions[0]?.commit].join();
    if (this.#wait?.phase !== phase) this.#wait = { phase, since: now };
    const { need } = diagnosis;
    if (need.kind === "revert") return { ...diagnosis, ...(await this.#ordersFor(need, commits)) };
    if (need.kind !== "wait") return { ...diagnosis, reverting: [] };
    const { kind, why, next = "" } = waitFor(need.what, now - this.#wait.since, policy);
    return { ...diagnosis, need: kind === "wait" ? need : { kind: "person", why, next }, reverting: [] };
  }

  async #ordersFor(
    need: Need & { kind: "revert" },
    commits: readonly TargetCommit[],
  ): Promise<Pick<ChecksHealth, "need" | "order" | "reverting">> {
    const { source } = this.ports;
    const { culprit, checks } = need;
    const head = commits[0]?.commit ?? culprit.commit;
    if (this.#plan?.head !== head || this.#plan.culprit !== culprit.commit) {
      await source.forge.fetch([head]);
      const merges = await source.forge.mergesSince(culprit.commit);
      const plan = await planRevert(this.ports, culprit, { checks, merges, head });
      this.#plan = { head, culprit: culprit.commit, plan };
    }
    const { plan } = this.#plan;
    if ("orders" in plan) return { need, order: plan.orders[0], reverting: plan.orders.map(({ key }) => key) };
    const why = `Checks fail on ${source.target} since ${shortCommit(culprit.commit)} (${culprit.name}): ${checks.join(", ")}. ${plan.obstacle}`;
    return { need: { kind: "person", why, next: `Mend ${source.target}. Nothing lands until then.` }, reverting: [] };
  }
}
