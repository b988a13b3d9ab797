import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

export const ralphMain = fileURLToPath(new URL("../../../dist/main.js", import.meta.url));

/** Optimising code that runs for seconds costs more than it saves, when every core is busy. */
const SHORT_LIVED = ["--no-opt", "--no-wasm-dynamic-tiering", "--no-wasm-tier-up"];
const FAST_CLOCK = ["--import", new URL("fast-clock.js", import.meta.url).href];
/** The benchmark starts Ralph as a user does. */
const nodeFlags = process.env.VITEST ? [...SHORT_LIVED, ...FAST_CLOCK] : [];

/** The built `ralph` as a running process, with no terminal. */
export class Run {
  stdout = "";
  stderr = "";
  /** The exit code, or the signal that killed it. */
  readonly ended: Promise<number | NodeJS.Signals>;
  readonly #child: ChildProcessWithoutNullStreams;

  constructor(
    readonly args: string[],
    options: { cwd: string; env: NodeJS.ProcessEnv },
  ) {
    this.#child = spawn(process.execPath, [...nodeFlags, ralphMain, ...args], { ...options, detached: true });
    this.#child.stdin.end();
    this.#child.stdout.setEncoding("utf8").on("data", (text) => (this.stdout += text));
    this.#child.stderr.setEncoding("utf8").on("data", (text) => (this.stderr += text));
    this.ended = once(this.#child, "close").then(([code, signal]) => code ?? signal);
  }

  get running() {
    return this.#child.exitCode === null && this.#child.signalCode === null;
  }

  get output() {
    return this.stderr + this.stdout;
  }

  get json() {
    return JSON.parse(this.stdout);
  }

  /** Standard output as JSON lines. */
  get events() {
    return this.stdout.split("\n").flatMap((line) => (line ? [JSON.parse(line)] : []));
  }

  /** Waits for the end, and fails with Ralph's output if it is another. */
  async exits(expected: number | NodeJS.Signals) {
    const actual = await this.ended;
    if (actual !== expected) throw this.#failure(`ended with ${actual}, not ${expected}`);
    return this;
  }

  /** Waits until the condition holds, and fails if Ralph ends first. */
  async until(condition: () => unknown) {
    while (!condition()) {
      if (!this.running) throw this.#failure(`ended before ${String(condition)}`);
      await sleep(25);
    }
  }

  /** Signals its process group, as a terminal does. */
  kill(signal: NodeJS.Signals) {
    if (this.running) process.kill(-this.#child.pid!, signal);
    return this;
  }

  #failure(what: string) {
    return new Error(`ralph ${this.args.join(" ")} ${what}:\n${this.output}`);
  }
}
