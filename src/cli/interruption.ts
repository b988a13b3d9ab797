import { Interrupted } from "../errors.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Turns the signals that would end the process into an abort, so that a command can save its work first. */
export class Interruption {
  readonly #controller = new AbortController();
  reason?: Interrupted;

  constructor(private readonly stderr: NodeJS.WritableStream) {}

  listen(): AbortSignal {
    for (const signal of SIGNALS) {
      if (!process.listeners(signal).includes(this.#stop)) process.on(signal, this.#stop);
    }
    return this.#controller.signal;
  }

  close(): void {
    for (const signal of SIGNALS) process.off(signal, this.#stop);
  }

  readonly #stop = (signal: NodeJS.Signals): void => {
    if (this.reason) {
      // People often press Ctrl-C twice out of impatience, and exiting now could lose their work.
      this.stderr.write(`Still stopping, so that no work is lost. To end it by force: kill -9 ${process.pid}\n`);
      return;
    }
    this.reason = new Interrupted(signal);
    this.#controller.abort(this.reason);
  };
}
