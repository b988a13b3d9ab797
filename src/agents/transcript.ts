import { type AgentAction, Usage } from "../events.ts";
import type { AgentCall } from "../model/ports/agent.ts";
import type { ProcessResult } from "../process/command.ts";
import { oneLine } from "../text/bound.ts";
import { parseJson } from "../text/parse.ts";
import type { Adapter } from "./adapter.ts";
import type { CliEvent } from "./cli-events.ts";
import { crash, type AgentFailure } from "./failure.ts";

export type AgentResult = { kind: "answered"; message: string } | AgentFailure;

const LONGEST_MESSAGE = 1_000_000;
const LONGEST_TOOL_USE = 500;
/** How long a CLI gets to exit after its final answer. A server or a plugin can keep it up for ever. */
const EXIT_GRACE_MS = 5000;
const DID_NOT_EXIT: AgentFailure = { kind: "timeout", why: "it did not exit" };
/** A CLI's complaint about its arguments, or the help text that some print instead. */
const BAD_ARGUMENTS = /^(.*(?:unknown (?:option|argument)|unexpected argument|invalid values?\b).*)|^Options:$/im;

/** What one process of a CLI has said so far. Only the latest message is kept, so memory stays bounded. */
export class Transcript {
  readonly usage: Usage = {};
  readonly #stop = new AbortController();
  #started = false;
  #acted = false;
  #message = "";
  #messagePending = false;
  #finished = false;
  #failure?: AgentFailure;
  #stall?: { failure: AgentFailure; timer: NodeJS.Timeout };
  #cutShort?: AgentFailure;
  #exitTimer?: NodeJS.Timeout;
  #resetsAt?: number;

  constructor(
    private readonly adapter: Adapter,
    private readonly call: Pick<AgentCall, "onAction" | "maxDollars">,
  ) {}

  /** Aborted once there is no use in letting the process go on. */
  get signal(): AbortSignal {
    return this.#stop.signal;
  }

  readLine(line: string): void {
    this.#endStall();
    const json = parseJson(line);
    for (const event of this.adapter.readers.flatMap((read) => read(json))) this.record(event);
    this.#enforceBudget();
  }

  readLogLine(line: string): void {
    for (const event of this.adapter.readLog?.(line) ?? []) this.record(event);
  }

  /** `processFailure` is the failure of a process that did not end by itself. */
  result(ended: ProcessResult, processFailure: AgentFailure | undefined): AgentResult {
    this.#emitMessage();
    const stall = this.#endStall();
    const answeredWithoutExiting = this.#cancelExitTimer() && ended.how !== "exited" && !this.#cutShort;
    const result: AgentResult = answeredWithoutExiting
      ? { kind: "answered", message: this.#message }
      : ((ended.how === "silent" ? stall : undefined) ?? processFailure ?? this.#outcome(ended));
    const worked = this.#acted || Boolean(this.usage.outputTokens);
    if (this.call.maxDollars !== undefined && worked && this.usage.dollars === undefined && result.kind !== "login") {
      return { kind: "unpriced", why: processFailure?.why ?? "it may not know the model's price" };
    }
    return result.kind === "limit" ? { ...result, resetsAt: this.#resetsAt } : result;
  }

  record(event: CliEvent): void {
    this.#started = true;
    // A CLI that goes on working had not given its final answer.
    if (event.kind !== "usage" && event.kind !== "resets" && !this.signal.aborted) this.#cancelExitTimer();
    switch (event.kind) {
      case "text":
        this.#message = ((event.partial ? this.#message : "") + event.text).slice(-LONGEST_MESSAGE);
        this.#messagePending = true;
        if (!event.partial) this.#emitMessage();
        return;
      case "tool":
        this.#emitMessage();
        this.#message = "";
        // A tool call shows that the CLI has recovered from any earlier failure.
        this.#failure = undefined;
        return this.#emit({ kind: "tool", text: oneLine(event.text, LONGEST_TOOL_USE) });
      case "usage":
        for (const figure of Usage.keyof().options) {
          const amount = event.usage[figure];
          if (amount !== undefined) this.usage[figure] = amount + (event.total ? 0 : (this.usage[figure] ?? 0));
        }
        // Copilot also counts premium requests for an account that it bills in credits, and both are the same work.
        if (this.usage.dollars !== undefined) delete this.usage.premiumRequests;
        return;
      case "resets":
        this.#resetsAt = event.at;
        return;
      case "finished":
        this.#emitMessage();
        this.#message = event.message ?? this.#message;
        this.#finished = true;
        if (this.signal.aborted) return;
        this.#exitTimer = setTimeout(() => this.#stop.abort(DID_NOT_EXIT), EXIT_GRACE_MS).unref();
        return;
      case "cut-short":
        this.#cutShort = event.failure;
        return;
      case "stalled": {
        const { failure, graceMs } = event;
        this.#endStall();
        if (graceMs === 0) return this.#stop.abort(failure);
        this.#stall = { failure, timer: setTimeout(() => this.#stop.abort(failure), graceMs).unref() };
        return;
      }
      case "failed":
        this.#failure = event.failure;
        this.#finished = false;
    }
  }

  /** An answer needs both exit code 0 and the event that ends a turn, since some CLIs exit with 0 when they are stopped. */
  #outcome(ended: ProcessResult): AgentResult {
    if (this.#cutShort) return this.#cutShort;
    // Once Ralph has stopped the CLI, its later errors are only about being stopped.
    if (this.signal.aborted) return this.signal.reason as AgentFailure;
    if (this.#finished && ended.exitCode === 0) return { kind: "answered", message: this.#message };
    const failure = this.adapter.diagnose?.(ended, this.#failure) ?? this.#failure;
    if (failure) return failure;
    if (ended.exitCode === 0) return { kind: "crash", why: "it exited before it had finished" };
    const complaint = this.#started ? null : BAD_ARGUMENTS.exec(ended.stderr);
    return complaint ? { kind: "start", why: complaint[1] ?? "it does not accept its arguments" } : crash(ended);
  }

  /** Stops a CLI that reports its cost as it goes, once it has spent the budget of the call. */
  #enforceBudget(): void {
    const { maxDollars } = this.call;
    if (maxDollars === undefined || this.#finished || this.#failure || !this.usage.outputTokens) return;
    if ((this.usage.dollars ?? Infinity) < maxDollars) return;
    this.#stop.abort({ kind: "crash", why: "it has spent what was left of --max-cost" } satisfies AgentFailure);
  }

  /** Returns whether the timer was set, which it is while the CLI's latest event is its final answer. */
  #cancelExitTimer(): boolean {
    const timer = this.#exitTimer;
    clearTimeout(timer);
    this.#exitTimer = undefined;
    return timer !== undefined;
  }

  #endStall(): AgentFailure | undefined {
    const stall = this.#stall;
    clearTimeout(stall?.timer);
    this.#stall = undefined;
    return stall?.failure;
  }

  #emitMessage(): void {
    if (this.#messagePending && this.#message.trim()) this.#emit({ kind: "text", text: this.#message });
    this.#messagePending = false;
  }

  #emit(action: AgentAction): void {
    this.#acted = true;
    this.call.onAction(action);
  }
}
