import type { Action, Usage } from "../journal/events.ts";
import type { Ended } from "../process/command.ts";
import { oneLine } from "../text/bound.ts";
import type { Adapter, Report } from "./adapter.ts";
import type { Failure } from "./failure.ts";

export type Result = { kind: "answered"; message: string } | Failure;

const LONGEST_MESSAGE = 1_000_000;
const LONGEST_TOOL_USE = 500;
const FIGURES = ["inputTokens", "outputTokens", "dollars", "premiumRequests"] as const;
const BAD_ARGUMENTS = /unknown (?:option|argument)|unexpected argument|invalid values?\b/i;

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function crash(ended: Ended): Failure {
  const how = ended.exitCode === undefined ? "was killed" : `exited with code ${ended.exitCode}`;
  return { kind: "crash", why: [how, ended.stderr.trim().slice(-2000)].filter(Boolean).join(": ") };
}

/** What one process of a CLI has said so far. It holds one message, however long the process runs. */
export class Transcript {
  readonly usage: Usage = {};
  /** Set once there is no use in letting the process go on. */
  hopeless = false;
  readonly #adapter: Adapter;
  readonly #onAction: (action: Action) => void;
  #started = false;
  #message = "";
  #unshown = false;
  #finished = false;
  #failure?: Failure;
  #resetsAt?: number;

  constructor(adapter: Adapter, onAction: (action: Action) => void) {
    this.#adapter = adapter;
    this.#onAction = onAction;
  }

  hear(line: string): void {
    for (const report of this.#adapter.read(parseJson(line))) this.#take(report);
  }

  /** An answer takes exit code 0 as well as the event that ends a turn: some CLIs exit with 0 when they are stopped. */
  result(ended: Ended): Result {
    this.#show();
    if (this.#finished && ended.exitCode === 0) return { kind: "answered", message: this.#message };
    const failure = this.#failure ?? this.#adapter.diagnose?.(ended);
    if (failure) return failure.kind === "limit" ? { ...failure, resetsAt: this.#resetsAt } : failure;
    if (ended.exitCode === 0) return { kind: "crash", why: "exited before it had finished" };
    const { why } = crash(ended);
    return { kind: !this.#started && BAD_ARGUMENTS.test(ended.stderr) ? "start" : "crash", why };
  }

  #take(report: Report): void {
    this.#started = true;
    switch (report.kind) {
      case "text":
        this.#message = ((report.partial ? this.#message : "") + report.text).slice(-LONGEST_MESSAGE);
        this.#unshown = true;
        if (!report.partial) this.#show();
        return;
      case "tool":
        this.#show();
        this.#message = "";
        // It has got over whatever went wrong before.
        if (!this.hopeless) this.#failure = undefined;
        return this.#onAction({ kind: "tool", text: oneLine(report.text, LONGEST_TOOL_USE) });
      case "usage":
        for (const figure of FIGURES) {
          const amount = report.usage[figure];
          if (amount !== undefined) this.usage[figure] = amount + (report.total ? 0 : (this.usage[figure] ?? 0));
        }
        return;
      case "resets":
        this.#resetsAt = report.at;
        return;
      case "finished":
        this.#show();
        this.#message = report.message ?? this.#message;
        this.#finished = !this.hopeless;
        return;
      case "failed":
        // Once Ralph stops a process, its further complaints are about being stopped.
        if (this.hopeless) return;
        this.#failure = report.failure;
        this.#finished = false;
        this.hopeless = report.stop ?? false;
    }
  }

  #show(): void {
    if (this.#unshown && this.#message.trim()) this.#onAction({ kind: "text", text: this.#message });
    this.#unshown = false;
  }
}
