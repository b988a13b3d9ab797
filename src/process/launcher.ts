/**
 * Starts short commands from shells that stay running. To start a process itself, Node copies its own page tables and
 * stands still until the program is loaded, which takes longer than most git commands do.
 */
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import type { Socket } from "node:net";
import { isDeepStrictEqual } from "node:util";
import { lineWithSecrets } from "./shell-syntax.ts";

export interface Launch {
  argv: readonly string[];
  /** The environment that many commands share. */
  env: NodeJS.ProcessEnv;
  /** Further variables for this command. No list of processes shows them. */
  extraEnv: Record<string, string>;
  input?: Buffer;
  onStdout: (piece: Buffer) => void;
  onStderr: (piece: Buffer) => void;
  /** Stops the command, and all that it has started. */
  signal: AbortSignal;
}

const MOST_IDLE = 16;
const EXIT_CODE_DIGITS = 3;
/** How long the pipes of a shell that has ended are read. A daemon that any of its commands left may hold them open. */
const PIPE_CLOSE_MS = 2000;
/** Where `sh` is bash, these would set options such as `xtrace`, which prints secrets, or replace programs. */
const BASH_EXPORT = /^(SHELLOPTS$|BASH_FUNC_)/;

/** The shells that wait for a command, with the most recently used at the end. */
const idle: Shell[] = [];
// Waiting for the shells leaves no process behind, and lets `time` count what they ran.
process.on("beforeExit", () => idle.splice(0).forEach((shell) => shell.end()));

/** Returns the exit code as a shell reports it. Undefined if the command was stopped, or its shell has ended. */
export async function launch(command: Launch): Promise<number | undefined> {
  const at = idle.findLastIndex(({ env }) => env === command.env || isDeepStrictEqual(env, command.env));
  const [shell = await Shell.start(command.env)] = at < 0 ? [] : idle.splice(at, 1);
  const exitCode = await shell.run(command);
  if (exitCode !== undefined && idle.push(shell) > MOST_IDLE) idle.shift()?.end();
  return exitCode;
}

/** Runs one command at a time. It ends with its input, and so with Ralph. */
class Shell {
  #onClose = (): void => {};

  private constructor(
    readonly env: NodeJS.ProcessEnv,
    private readonly child: ChildProcessWithoutNullStreams,
  ) {
    child.stdin.on("error", () => {});
    child.on("exit", () => {
      if (idle.includes(this)) idle.splice(idle.indexOf(this), 1);
      setTimeout(() => [child.stdout, child.stderr].forEach((pipe) => pipe.destroy()), PIPE_CLOSE_MS).unref();
    });
    child.on("close", () => this.#onClose());
  }

  static async start(env: NodeJS.ProcessEnv): Promise<Shell> {
    const kept = Object.fromEntries(Object.entries(env).filter(([name]) => !BASH_EXPORT.test(name)));
    // It is detached because Ctrl-C reaches the whole process group, and must not stop the commands that save work.
    const child = spawn("/bin/sh", { cwd: "/", env: kept, detached: true });
    // A child that failed to start may have no pipes. Waiting for it to start throws its error.
    if (child.pid === undefined) await once(child, "spawn");
    return new Shell(env, child);
  }

  async run({ argv, extraEnv, input, onStdout, onStderr, signal }: Launch): Promise<number | undefined> {
    const { stdin, stdout, stderr } = this.child;
    const command = lineWithSecrets(argv, extraEnv, input);
    if (command.includes("\0")) throw new Error(`An argument of ${argv[0]} holds a null byte.`);
    const end = randomUUID();
    const [out, err] = [new Reply(end, onStdout), new Reply(end, onStderr)];
    const stop = (): void => this.#stop();
    const closed = new Promise<undefined>((resolve) => (this.#onClose = () => resolve(undefined)));

    this.#keepRalphRunning("ref");
    stdout.on("data", out.add);
    stderr.on("data", err.add);
    signal.addEventListener("abort", stop);
    const report = `printf ${end}%0${EXIT_CODE_DIGITS}d $?`;
    // The braces keep the shell from running half a command, should Ralph be killed while it writes this.
    stdin.write(`{ ${command}; ${report}; ${report} >&2; set --; }\n`);
    const exitCode = await Promise.race([err.exitCode.then(() => out.exitCode), closed]);
    signal.removeEventListener("abort", stop);
    stdout.off("data", out.add);
    stderr.off("data", err.add);
    this.#keepRalphRunning("unref");

    if (exitCode !== undefined && !signal.aborted) return exitCode;
    for (const reply of [out, err]) reply.flush();
    return undefined;
  }

  end(): void {
    this.child.ref();
    this.child.stdin.end();
  }

  #stop(): void {
    try {
      if (this.child.pid) process.kill(-this.child.pid, "SIGTERM");
    } catch {
      // The shell has already exited.
    }
  }

  #keepRalphRunning(action: "ref" | "unref"): void {
    for (const handle of [this.child, ...(this.child.stdio.slice(0, 3) as Socket[])]) handle[action]();
  }
}

/** One stream's part of a command's output, which the shell closes with `end` and the exit code. */
class Reply {
  /** The last bytes so far, which may be the start of `end`. */
  #held = Buffer.alloc(0);
  #finish: (exitCode: number) => void = () => {};
  readonly exitCode = new Promise<number>((resolve) => (this.#finish = resolve));

  constructor(
    private readonly end: string,
    private readonly onOutput: (piece: Buffer) => void,
  ) {}

  readonly add = (piece: Buffer): void => {
    const bytes = Buffer.concat([this.#held, piece]);
    const endLength = this.end.length + EXIT_CODE_DIGITS;
    const at = bytes.indexOf(this.end);
    const outputLength = at >= 0 ? at : Math.max(0, bytes.length - endLength);
    this.onOutput(bytes.subarray(0, outputLength));
    this.#held = bytes.subarray(outputLength);
    if (at < 0 || this.#held.length < endLength) return;
    this.#finish(Number(this.#held.toString("latin1", this.end.length, endLength)));
    this.#held = Buffer.alloc(0);
  };

  /** Passes on the last bytes of a reply that was cut off. */
  flush(): void {
    this.onOutput(this.#held);
  }
}
