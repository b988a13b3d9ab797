import { type AgentAction, Usage } from "../events.ts";
import type { AgentCall } from "../model/ports.ts";
import type { ProcessResult } from "../process/command.ts";
import { oneLine } from "../text/bound.ts";
import { parseJson } from "../text/parse.ts";
import type { Adapter, CliEvent } from "./adapter.ts";
import { crash, type AgentFailure } from "./failure.ts";

export type AgentResult = { kind: "answered"; message: string } | AgentFailure;

const LONGEST_MESSAGE = 1_000_000;
const LONGEST_TOOL_USE = 500;
/** A complaint about its arguments, or the help that some print in place of one. */
const BAD_ARGUMENTS = /^(.*(?:unknown (?:option|argument)|unexpected argument|invalid values?\b).*)|^Options:$/im;

/** What one process of a CLI has said so far. It holds one message, however long the process runs. */
export class Transcript {
  readonly usage: Usage = {};
  readonly #adapter: Adapter;
  readonly #call: Pick<AgentCall, "onAction" | "maxDollars">;
  readonly #stop = new AbortController();
  #started = false;
  #acted = false;
  #message = "";
  #unshown = false;
  #finished = false;
  #failure?: AgentFailure;
  #stall?: { failure: AgentFailure; timer: NodeJS.Timeout };
  #resetsAt?: number;

  constructor(adapter: Adapter, call: Pick<AgentCall, "onAction" | "maxDollars">) {
    this.#adapter = adapter;
    this.#call = call;
  }

  /** Aborted once there is no use in letting the process go on. */
  get signal(): AbortSignal {
    return this.#stop.signal;
  }

  readLine(line: string): void {
    this.#endStall();
    for (const report of this.#adapter.read(parseJson(line))) this.record(report);
    this.#keepToBudget();
  }

  readLogLine(line: string): void {
    for (const report of this.#adapter.readLog?.(line) ?? []) this.record(report);
  }

  /** `cutShort` is the failure of a process that did not end by itself. */
  result(ended: ProcessResult, cutShort: AgentFailure | undefined): AgentResult {
    this.#show();
    const stall = this.#endStall();
    const result = (ended.how === "silent" ? stall : undefined) ?? cutShort ?? this.#outcome(ended);
    const worked = this.#acted || Boolean(this.usage.outputTokens);
    if (this.#call.maxDollars !== undefined && worked && this.usage.dollars === undefined && result.kind !== "login") {
      return { kind: "unpriced", why: cutShort?.why ?? "it may not know the model's price" };
    }
    return result.kind === "limit" ? { ...result, resetsAt: this.#resetsAt } : result;
  }

  record(report: CliEvent): void {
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
        this.#failure = undefined;
        return this.#act({ kind: "tool", text: oneLine(report.text, LONGEST_TOOL_USE) });
      case "usage":
        for (const figure of Usage.keyof().options) {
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
        this.#finished = true;
        return;
      case "stalled": {
        const { failure, patience } = report;
        this.#endStall();
        if (patience === 0) return this.#stop.abort(failure);
        this.#stall = { failure, timer: setTimeout(() => this.#stop.abort(failure), patience).unref() };
        return;
      }
      case "failed":
        this.#failure = report.failure;
        this.#finished = false;
    }
  }

  /** An answer takes exit code 0 as well as the event that ends a turn: some CLIs exit with 0 when they are stopped. */
  #outcome(ended: ProcessResult): AgentResult {
    // Whatever it said after that was about being stopped.
    if (this.signal.aborted) return this.signal.reason as AgentFailure;
    if (this.#finished && ended.exitCode === 0) return { kind: "answered", message: this.#message };
    const failure = this.#adapter.diagnose?.(ended, this.#failure) ?? this.#failure;
    if (failure) return failure;
    if (ended.exitCode === 0) return { kind: "crash", why: "it exited before it had finished" };
    const complaint = this.#started ? null : BAD_ARGUMENTS.exec(ended.stderr);
    return complaint ? { kind: "start", why: complaint[1] ?? "it does not accept its arguments" } : crash(ended);
  }

  /** For a CLI that reports its cost as it goes, and has no limit of its own. */
  #keepToBudget(): void {
    const { maxDollars } = this.#call;
    if (maxDollars === undefined || this.#finished || this.#failure || !this.usage.outputTokens) return;
    if ((this.usage.dollars ?? Infinity) < maxDollars) return;
    this.#stop.abort({ kind: "crash", why: "it has spent what was left of --max-cost" } satisfies AgentFailure);
  }

  #endStall(): AgentFailure | undefined {
    const stall = this.#stall;
    clearTimeout(stall?.timer);
    this.#stall = undefined;
    return stall?.failure;
  }

  #show(): void {
    if (this.#unshown && this.#message.trim()) this.#act({ kind: "text", text: this.#message });
    this.#unshown = false;
  }

  #act(action: AgentAction): void {
    this.#acted = true;
    this.#call.onAction(action);
  }
}
