import type { Clock } from "../clock.ts";
import type { Project } from "../config/project.ts";
import { messageOf } from "../errors.ts";
import type { JournalEntry, TargetView } from "../events.ts";
import type { RunState } from "../journal/state.ts";
import { type Channel, channelsOf } from "./channels.ts";
import { type Notification, needsPerson, revertedOrRestored, runEnded, targetChanged } from "./messages.ts";

/** How long the end of a run waits for what is still being sent. */
const GRACE_MS = 10_000;

/** Tells the user's command and webhook when a task or the target comes to need a person, of each revert, and when the run ends. */
export class Notifier {
  readonly #channels: { name: string; send: Channel; sent: Promise<void> }[];
  readonly #stop = new AbortController();
  /** Why each open task last needed a person. Empty for a task that has not needed one since its last step began. */
  readonly #lastReasons = new Map<string, string>();
  #targetNeedsPerson = false;

  constructor(
    project: Project,
    private readonly clock: Clock,
    private readonly warn: (text: string) => void,
  ) {
    this.#channels = [...channelsOf(project)].map(([name, send]) => ({ name, send, sent: Promise.resolve() }));
  }

  /** Sends the notification that the entry calls for, if any. `state` already includes the entry. */
  take(entry: JournalEntry, state: RunState): void {
    if (entry.type === "run-ended") this.#send(runEnded(entry, state));
    if (entry.type === "reverted" || entry.type === "restored") this.#send(revertedOrRestored(entry, state));
    if (entry.type === "target-changed") this.#takeTarget(entry.target, state);
    if (entry.type === "step-started" && this.#lastReasons.has(entry.task)) this.#lastReasons.set(entry.task, "");
    if (entry.type !== "task-changed") return;

    const { task } = entry;
    const lastReason = this.#lastReasons.get(task.key);
    if (task.state === "done") this.#lastReasons.delete(task.key);
    else this.#lastReasons.set(task.key, task.state === "needs-person" ? task.why : (lastReason ?? ""));
    // Notify only once: not if the task needed a person before this run, nor again unless it has been worked on since.
    if (task.state === "needs-person" && lastReason === "") this.#send(needsPerson(task, state));
  }

  /** Tells once that the target needs a person, and once that it is green again. */
  #takeTarget(target: TargetView, state: RunState): void {
    if (target.state !== (this.#targetNeedsPerson ? "green" : "needs-person")) return;
    this.#targetNeedsPerson = !this.#targetNeedsPerson;
    this.#send(targetChanged(target, state));
  }

  async close(): Promise<void> {
    const giveUp = (): void => this.#stop.abort();
    void this.clock.sleep(GRACE_MS, this.#stop.signal).then(giveUp, giveUp);
    await Promise.all(this.#channels.map(({ sent }) => sent));
    giveUp();
  }

  /** Each channel has its own queue, so messages stay in order and a slow channel does not hold up the other. */
  #send(message: Notification): void {
    for (const channel of this.#channels) {
      channel.sent = channel.sent
        .then(() => channel.send(message, this.#stop.signal))
        .catch((error: unknown) => this.warn(`The notify ${channel.name} failed: ${messageOf(error)}`));
    }
  }
}
