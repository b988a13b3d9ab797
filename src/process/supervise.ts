import { once } from "node:events";
import { constants } from "node:os";
import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { aborted } from "node:util";
import { execa } from "execa";
import { AwakeTimeout } from "../clock.ts";
import type { ProcessResult, ProcessSpec, Supervision } from "./command.ts";
import { findProgram } from "./find-program.ts";
import { newMarker, withMarker } from "./job-marker.ts";
import { killTree } from "./kill-tree.ts";
import { throwIfMachineFailed } from "./machine-failure.ts";
import { LineSplitter, OutputTail } from "./output.ts";
import { findProcess, onLinux } from "./process-list.ts";
import { mayPass, retryStart, StartFailed } from "./start-retry.ts";
import { watchJob } from "./watchdog.ts";

/** A job's pipes close with its last process. This bounds the wait when a process that Ralph may not kill holds them. */
const PIPE_CLOSE_MS = 1000;

const notStarted = (why: string): ProcessResult => ({ how: "not-started", stdout: "", stderr: why, output: why });

/** Runs a command within its time limits, and resolves once nothing that it started is left running. */
export function supervise(command: ProcessSpec, supervision: Supervision): Promise<ProcessResult> {
  return retryStart(async () => {
    const result = await runOnce(command, supervision);
    await throwIfMachineFailed(result, command.cwd);
    return result;
  });
}

async function runOnce(command: ProcessSpec, supervision: Supervision): Promise<ProcessResult> {
  const { signal, input = "", timeoutMs, silenceMs = Infinity } = supervision;
  if (signal.aborted) return { how: "aborted", stdout: "", stderr: "", output: "" };
  const [program = ""] = command.argv;
  if (!findProgram(program, command.env.PATH, command.cwd)) return notStarted(`${program}: command not found`);

  return withWatchdog(command, async ({ argv: [file = "", ...args], cwd, env }, started) => {
    const options = { cwd, env, input, extendEnv: false, detached: true, buffer: false, reject: false } as const;
    const child = execa(file, args, options);
    if (child.pid === undefined) {
      const { code = "", shortMessage = `${program} could not start` } = await child;
      if (mayPass(code)) throw new StartFailed(`${program} could not start (${code})`);
      return notStarted(shortMessage);
    }
    const killJob = started(child.pid);

    const stop = new AbortController();
    const stopAs = (how: ProcessResult["how"]) => (): void => stop.abort(how);
    const deadline = new AwakeTimeout(timeoutMs, stopAs("timed-out"));
    const silence = new AwakeTimeout(silenceMs, stopAs("silent"));
    signal.addEventListener("abort", stopAs("aborted"), { signal: stop.signal });
    // execa's own promise would also wait for every background process that holds the pipes.
    child.once("exit", stopAs("exited"));

    const listenerErrors: unknown[] = [];
    const splitLines = (onLine?: (line: string) => void): LineSplitter =>
      new LineSplitter((line) => {
        try {
          onLine?.(line);
        } catch (error) {
          // An error thrown from a stream's listener would end Ralph on the spot, so it waits until the job has ended.
          listenerErrors.push(error);
          stop.abort("aborted");
        }
      });
    const [lines, errorLines] = [splitLines(supervision.onLine), splitLines(supervision.onErrorLine)];
    const [stdout, stderr, output] = [new OutputTail(), new OutputTail(), new OutputTail()];
    const feed = (stream: Readable, sinks: (OutputTail | LineSplitter)[]): Readable =>
      stream.setEncoding("utf8").on("data", (piece: string) => {
        silence.restart();
        for (const sink of sinks) sink.add(piece);
      });
    feed(child.stdout, [stdout, output, lines]);
    feed(child.stderr, [stderr, output, errorLines]);

    await once(stop.signal, "abort");
    await killJob();
    await Promise.race([child, sleep(PIPE_CLOSE_MS, undefined, { ref: false })]);
    for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
    for (const timer of [deadline, silence]) timer.cancel();
    lines.end();
    errorLines.end();
    if (listenerErrors.length > 0) throw listenerErrors[0];
    const how = stop.signal.reason as ProcessResult["how"];
    return {
      how,
      exitCode: child.exitCode ?? undefined,
      stdout: stdout.text,
      stderr: stderr.text,
      output: output.text,
    };
  });
}

/** Runs a command on the user's terminal, and returns its exit code as a shell would report it. */
export function attach(command: ProcessSpec, interruption?: AbortSignal): Promise<number> {
  return withWatchdog(command, async ({ argv: [file = "", ...args], cwd, env }, started) => {
    const child = execa(file, args, { cwd, env, extendEnv: false, stdio: "inherit", reject: false });
    const killJob = child.pid === undefined ? undefined : started(child.pid);
    await (interruption ? Promise.race([child, aborted(interruption, child)]) : child);
    await killJob?.();
    const { exitCode, signal } = await child;
    return exitCode ?? (signal ? 128 + constants.signals[signal] : 127);
  });
}

/**
 * Gives `run` the command with a job marker on it, while the watchdog stands by. `run` passes the pid of the first
 * process to `started`, and gets back a function that kills the whole job.
 */
async function withWatchdog<T>(
  command: ProcessSpec,
  run: (command: ProcessSpec, started: (leader: number) => () => Promise<void>) => Promise<T>,
): Promise<T> {
  const marker = newMarker(command.cwd);
  const job = await watchJob(marker, command);
  try {
    return await run(withMarker(command, marker), (leader) => {
      job.started(leader);
      const since = onLinux ? findProcess(leader) : undefined;
      return () => killTree({ marker, leader, since, spareLeader: command.wrapper });
    });
  } finally {
    job.ended();
  }
}
