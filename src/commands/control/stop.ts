import { runFolder } from "../../journal/layout.ts";
import { liveRuns } from "../../journal/run-reader.ts";
import { requestStop } from "../../journal/stop-request.ts";
import { MINUTE } from "../../text/units.ts";
import type { CommandContext } from "../context.ts";

const PAUSE_MS = 200;

/** Asks this checkout's runs to end. With `now`, it waits a while for them to save their work. */
export async function stopRuns({ project, clock, signal, print }: CommandContext, now: boolean): Promise<void> {
  const { stateDir } = project;
  const runs = await liveRuns(stateDir);
  if (runs.length === 0) return print("No run is under way in this checkout.");
  for (const id of runs) await requestStop(runFolder(stateDir, id), now ? "now" : "after-calls");
  if (!now) return print("Ralph stops once the calls under way have answered. To stop it at once: ralph stop --now");

  const deadline = clock.now() + MINUTE;
  while ((await liveRuns(stateDir)).some((id) => runs.includes(id))) {
    if (clock.now() > deadline)
      return print("Ralph is still saving its work. `ralph log --follow` shows when it ends.");
    await clock.sleep(PAUSE_MS, signal);
  }
  print("Ralph has stopped. The same command carries on from here.");
}
