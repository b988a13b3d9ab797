import type { Clock } from "../clock.ts";
import type { Project } from "../config/project.ts";
import { messageOf } from "../errors.ts";
import type { JournalEntry } from "../events.ts";
import type { RunState } from "../journal/state.ts";
import { type Channel, channelsOf } from "./channels.ts";
import { type Notification, needsPerson, runEnded } from "./messages.ts";

/** How long the end of a run waits for what is still being sent. */
const GRACE_MS = 10_000;

/** Tells the user's command and webhook when a task comes to need a person, and when the run ends. */
export class Notifier {
  readonly #outlets: { name: string; send: Channel; sent: Promise<void> }[];
  readonly #clock: Clock;
  readonly #warn: (text: string) => void;
  readonly #stop = new AbortController();
  /** Why each open task last needed a person. Empty for one that has not. */
  readonly #known = new Map<string, string>();

  constructor(project: Project, clock: Clock, warn: (text: string) => void) {
    this.#outlets = [...channelsOf(project)].map(([name, send]) => ({ name, send, sent: Promise.resolve() }));
    this.#clock = clock;
    this.#warn = warn;
  }

  /** `state` includes the entry. */
  take(entry: JournalEntry, state: RunState): void {
    if (entry.type === "run-ended") this.#send(runEnded(entry, state));
    if (entry.type === "step-started" && this.#known.has(entry.task)) this.#known.set(entry.task, "");
    if (entry.type !== "task-changed") return;

    const { task } = entry;
    const known = this.#known.get(task.key);
    if (task.state === "done") this.#known.delete(task.key);
    else this.#known.set(task.key, task.state === "needs-person" ? task.why : (known ?? ""));
    // A task that needed a person before the run is no news, nor is one that only dipped into waiting.
    if (task.state === "needs-person" && known === "") this.#send(needsPerson(task, state));
  }

  async close(): Promise<void> {
    const giveUp = (): void => this.#stop.abort();
    void this.#clock.sleep(GRACE_MS, this.#stop.signal).then(giveUp, giveUp);
    await Promise.all(this.#outlets.map(({ sent }) => sent));
    giveUp();
  }

  /** In order on each channel, and a slow one does not hold up the other. */
  #send(message: Notification): void {
    for (const outlet of this.#outlets) {
      outlet.sent = outlet.sent
        .then(() => outlet.send(message, this.#stop.signal))
        .catch((error: unknown) => this.#warn(`The notify ${outlet.name} failed: ${messageOf(error)}`));
    }
  }
}
