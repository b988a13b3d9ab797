/** The CI that runs only on the target, after each push. It finds what neither the gate nor a pull request's CI does. */
import type { TargetCheck, TargetCommit, TaskMerge } from "../../src/model/target.ts";
import type { Hub } from "./hub.ts";
import type { Files } from "./objects.ts";

export const HARMFUL = "harmful";
export const LOG = "The page is blank.";
const RUN_TIME = 70_000;
const FOLLOWED = 20;

interface Run {
  attempt: number;
  endsAt: number;
  result: TargetCheck["state"];
}

export const isHarmful = (files: Files) => Object.values(files).includes(HARMFUL);

export class TargetCi {
  /** A service that the check needs is down, so it fails on any commit. */
  outage = false;
  readonly #runs = new Map<string, Run>();

  constructor(readonly hub: Hub) {}

  /** The run on the first commit has passed before the night begins. */
  pushed(commit: string) {
    const { history, time, audit } = this.hub;
    const { targetCi } = history.rules;
    if (targetCi === "none" || this.#runs.has(commit)) return;
    for (const run of targetCi === "latest-only" ? this.#runs.values() : []) {
      if (run.endsAt <= time.now()) continue;
      Object.assign(run, { endsAt: time.now(), result: "cancelled" });
      audit.seen.add("a cancelled run on the target");
    }
    const flakes = history.targetFlakes?.includes(this.#runs.size) ?? false;
    if (flakes) audit.seen.add("a flaky run on the target");
    const endsAt = this.#runs.size === 0 ? -Infinity : time.now() + RUN_TIME;
    this.#runs.set(commit, { attempt: 1, endsAt, result: flakes ? "failed" : this.#result(commit) });
  }

  rerun(commit: string) {
    const { attempt } = this.#runs.get(commit)!;
    if (this.check(commit)?.state === "pending") return;
    this.#runs.set(commit, {
      attempt: attempt + 1,
      endsAt: this.hub.time.now() + RUN_TIME,
      result: this.#result(commit),
    });
  }

  /** As it stood `ago` milliseconds before now. */
  check(commit: string, ago = 0): TargetCheck | undefined {
    const run = this.#runs.get(commit);
    if (!run) return undefined;
    const state = this.hub.time.now() - ago < run.endsAt ? "pending" : run.result;
    return { id: `${commit}/${run.attempt}/e2e`, name: "e2e", state, retried: run.attempt > 1 };
  }

  /** The target's first-parent history, newest first. */
  get log() {
    const log = [this.hub.target];
    for (let parent; ([parent] = this.hub.objects.draft(log.at(-1)!).parents)[0];) log.push(parent!);
    return log;
  }

  /** The merge of a task that made this commit, and whether Ralph asked for it. */
  mergeOf(commit: string): (TaskMerge & { byRalph: boolean }) | undefined {
    for (const { key, pulls } of this.hub.issues) {
      const pull = pulls.find(({ landed }) => landed === commit);
      if (!pull) continue;
      const before = this.hub.objects.draft(commit).parents[0]!;
      return {
        key,
        name: key,
        number: pull.number,
        commit,
        before,
        reversal: pull.basis?.reversal,
        byRalph: !!pull.byRalph,
      };
    }
    return undefined;
  }

  follow(): TargetCommit[] {
    if (this.#runs.size === 0) return [];
    return this.log.slice(0, FOLLOWED).map((commit) => {
      const merge = this.mergeOf(commit);
      const counts = merge?.byRalph || merge?.reversal?.kind === "revert";
      const checks = [this.check(commit) ?? []].flat();
      return { commit, merge: counts ? merge : undefined, checks, uncertainChecks: [], exempt: false };
    });
  }

  #result(commit: string) {
    return this.outage || isHarmful(this.hub.objects.files(commit)) ? "failed" : "passed";
  }
}
