import { setTimeout as sleep } from "node:timers/promises";
import { markerPrefix } from "./job-marker.ts";
import { listProcesses, type ProcessInfo } from "./process-list.ts";

/** How long a process has to tidy up after SIGTERM, and then to vanish after SIGKILL. */
const GRACE_MS = 2000;
const POLL_MS = 10;

export interface ProcessTree {
  mark: string;
  /** The process that the job began with, which leads its process group. */
  leader?: number;
  /** The leader gets no SIGTERM, since its end would kill the others before they could tidy up. */
  spareLeader?: boolean;
}

/** Stops whatever the jobs that ran in this folder have left running, whichever run started them. */
export const stopProcessesIn = (folder: string): Promise<void> => killTree({ mark: markerPrefix(folder) });

/** Asks every process of a job to end, and kills those that do not. It waits only while there are any. */
export async function killTree(family: ProcessTree): Promise<void> {
  const members = tracker(family);
  let left = members();
  for (const { pid } of left) if (!(family.spareLeader && pid === family.leader)) send(pid, "SIGTERM");

  // Bounded, since a process that belongs to root or hangs in the kernel outlasts SIGKILL.
  const asked = performance.now();
  for (let waited = 0; left.length > 0 && waited < 2 * GRACE_MS;) {
    await sleep(POLL_MS);
    left = members();
    waited = performance.now() - asked;
    if (waited >= GRACE_MS) for (const { pid } of left) send(pid, "SIGKILL");
  }
}

/** Lists the family. It remembers each member, because a child without the mark is known only while its parent lives. */
function tracker({ mark, leader }: ProcessTree): () => ProcessInfo[] {
  const verdicts = new Map<string, boolean>();
  const keyOf = ({ pid, started }: ProcessInfo): string => `${pid} ${started}`;
  const belongs = (running: ProcessInfo): boolean =>
    verdicts.get(keyOf(running)) ?? (running.group === leader || running.inheritance().includes(mark));

  return () => {
    const all = listProcesses().filter(({ pid }) => pid !== process.pid);
    const members = new Set(all.filter(belongs));
    for (const member of members) for (const other of all) if (other.parent === member.pid) members.add(other);
    for (const running of all) verdicts.set(keyOf(running), members.has(running));
    return [...members];
  };
}

function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has just ended, or it is not ours to stop.
  }
}
