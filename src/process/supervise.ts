import { once } from "node:events";
import { constants } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { aborted } from "node:util";
import { execa } from "execa";
import type { ProcessSpec, ProcessResult, Supervision } from "./command.ts";
import { Limits } from "./limits.ts";
import { withMarker, newMarker } from "./job-marker.ts";
import { LineSplitter, OutputTail } from "./output.ts";
import { findProgram } from "./find-program.ts";
import { killTree } from "./kill-tree.ts";
import { startWatchdog } from "./watchdog.ts";

/** The pipes close with the last process of the job. This bounds the wait if one that Ralph may not stop holds them. */
const DRAIN_MS = 1000;

const notStarted = (why: string): ProcessResult => ({ how: "not-started", stdout: "", stderr: why, output: why });

/** Runs a command within limits, and resolves once nothing that it started is left running. */
export async function supervise(command: ProcessSpec, supervision: Supervision): Promise<ProcessResult> {
  if (supervision.signal.aborted) return { how: "aborted", stdout: "", stderr: "", output: "" };
  const [program = ""] = command.argv;
  if (!findProgram(program, command.env.PATH, command.cwd)) return notStarted(`${program}: command not found`);

  return guarded(command, async ({ argv: [file = "", ...args], cwd, env }, started) => {
    const { input = "" } = supervision;
    const child = execa(file, args, {
      cwd,
      env,
      input,
      extendEnv: false,
      detached: true,
      buffer: false,
      reject: false,
    });
    if (child.pid === undefined) return notStarted((await child).shortMessage ?? `${program} could not start`);
    const stopAll = started(child.pid);

    const limits = new Limits(supervision);
    const [stdout, stderr, output] = [new OutputTail(), new OutputTail(), new OutputTail()];
    const lines = new LineSplitter((line) => limits.attempt(() => supervision.onLine?.(line)));
    const errorLines = new LineSplitter((line) => limits.attempt(() => supervision.onErrorLine?.(line)));
    for (const [stream, sinks] of [
      [child.stdout, [stdout, output, lines]],
      [child.stderr, [stderr, output, errorLines]],
    ] as const) {
      stream.setEncoding("utf8").on("data", (piece: string) => {
        limits.heard();
        for (const sink of sinks) sink.add(piece);
      });
    }

    // The exit, not execa's promise: that also waits for every background job that holds the pipes.
    const how = await limits.race(once(child, "exit"));
    await stopAll();
    await Promise.race([child, sleep(DRAIN_MS, undefined, { ref: false })]);
    for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
    lines.end();
    errorLines.end();
    limits.rethrow();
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
  return guarded(command, async ({ argv: [file = "", ...args], cwd, env }, started) => {
    const child = execa(file, args, { cwd, env, extendEnv: false, stdio: "inherit", reject: false });
    const stopAll = child.pid === undefined ? undefined : started(child.pid);
    await (interruption ? Promise.race([child, aborted(interruption, child)]) : child);
    await stopAll?.();
    const { exitCode, signal } = await child;
    return exitCode ?? (signal ? 128 + constants.signals[signal] : 127);
  });
}

/** Lends the marked command under a watchdog. `started` takes its pid, and returns the way to stop all of the job. */
async function guarded<T>(
  command: ProcessSpec,
  run: (command: ProcessSpec, started: (leader: number) => () => Promise<void>) => Promise<T>,
): Promise<T> {
  const mark = newMarker(command.cwd);
  const watchdog = startWatchdog(mark, command);
  try {
    return await run(withMarker(command, mark), (leader) => {
      watchdog.follow(leader);
      return () => killTree({ mark, leader, spareLeader: command.wrapper });
    });
  } finally {
    watchdog.dismiss();
  }
}
