import type { Io } from "../../io.ts";
import type { Clock } from "../../clock.ts";
import type { LogLevel } from "../../events.ts";
import type { RunState } from "../../journal/state.ts";
import { printLines } from "./output.ts";
import type { Paint } from "./style.ts";

export interface Display {
  print(lines: readonly string[]): void;
  close(): void;
}

/** Progress on standard error: plain lines, and on a terminal a live frame below them. */
export async function openDisplay(
  { stderr, env }: Io,
  state: RunState,
  { json, level, clock }: { json: boolean; level: LogLevel; clock: Clock },
  paint: Paint,
): Promise<Display> {
  const print = (lines: readonly string[]): void => printLines(stderr, lines);
  const inCi = Boolean(env.CI) && env.CI !== "false" && env.CI !== "0";
  const quiet = level === "warn" || level === "error";
  // JSON that reaches the same terminal, directly or through a filter, would tear the frame.
  if (!stderr.isTTY || env.TERM === "dumb" || inCi || quiet || json) return { print, close() {} };

  const [{ showLive }, { frame }] = await Promise.all([import("./live.ts"), import("./live-frame.ts")]);
  const live = showLive(stderr, () => {
    // Until the run starts, Ralph may be asking a question on this terminal.
    if (!state.totals.about || state.ended) return undefined;
    return frame(state, {
      columns: stderr.columns || 80,
      rows: stderr.rows || 24,
      now: Math.max(clock.wallTime(), state.at),
      paint,
    }).join("\n");
  });
  return {
    print(lines) {
      if (lines.length > 0) live.above(() => print(lines));
    },
    close: () => live.close(),
  };
}
