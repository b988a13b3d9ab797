import { pastRuns, removeRun } from "../../journal/prune.ts";
import { count, DAY } from "../../text/units.ts";
import type { CleanItem, CleanContext } from "./action.ts";

export async function oldLogs({ project: { stateDir }, clock }: CleanContext, keepDays: number): Promise<CleanItem[]> {
  const old = (await pastRuns(stateDir)).filter(({ at }) => clock.wallTime() - at >= keepDays * DAY);
  const [newest] = old;
  if (!newest) return [];
  const megabytes = old.reduce((sum, { bytes }) => sum + bytes, 0) / 2 ** 20;
  return [
    {
      what: `Remove the logs of ${count(old.length, "run")}, up to ${newest.id} (${Math.max(megabytes, 0.1).toFixed(1)} MB)`,
      async act() {
        for (const { id } of old) await removeRun(stateDir, id);
      },
    },
  ];
}
