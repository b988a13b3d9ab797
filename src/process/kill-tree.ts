import { setTimeout as sleep } from "node:timers/promises";
import { markerPrefix } from "./job-marker.ts";
import { listProcesses, type ProcessInfo, startedBefore } from "./process-list.ts";

/** How long a process has to tidy up after SIGTERM, and then to vanish after SIGKILL. */
const GRACE_MS = 2000;
const POLL_MS = 10;

export interface ProcessTree {
  marker: string;
  /** The process that the job began with, which leads its process group. */
  leader?: number;
  /** A process that started no later than the job. Older ones cannot belong to the job, so their files are not read. */
  since?: ProcessInfo;
  /** The leader gets no SIGTERM, because its exit would kill the other processes before they could tidy up. */
  spareLeader?: boolean;
}

/** Stops whatever the jobs that ran in this folder have left running, whichever run started them. */
export const stopProcessesIn = (folder: string): Promise<void> => killTree({ marker: markerPrefix(folder) });

/** Asks every process of a job to end, and kills those that do not. It waits only while there are any. */
export async function killTree(tree: ProcessTree): Promise<void> {
  const members = trackMembers(tree);
  let left = members();
  for (const { pid } of left) if (!(tree.spareLeader && pid === tree.leader)) send(pid, "SIGTERM");

  // The wait is bounded, because a process that belongs to root or hangs in the kernel survives SIGKILL.
  const asked = performance.now();
  for (let waited = 0; left.length > 0 && waited < 2 * GRACE_MS;) {
    await sleep(POLL_MS);
    left = members();
    waited = performance.now() - asked;
    if (waited >= GRACE_MS) for (const { pid } of left) send(pid, "SIGKILL");
  }
}

/** Returns a function that lists the tree. It remembers members, since an unmarked child is known only by its parent. */
function trackMembers({ marker, leader, since }: ProcessTree): () => ProcessInfo[] {
  const isMember = new Map<string, boolean>();
  const keyOf = ({ pid, started }: ProcessInfo): string => `${pid} ${started}`;
  const belongs = (running: ProcessInfo): boolean =>
    isMember.get(keyOf(running)) ?? (running.group === leader || running.inheritance().includes(marker));

  return () => {
    const all = listProcesses().filter((each) => each.pid !== process.pid && !(since && startedBefore(each, since)));
    const members = new Set(all.filter(belongs));
    for (const member of members) for (const other of all) if (other.parent === member.pid) members.add(other);
    for (const running of all) isMember.set(keyOf(running), members.has(running));
    return [...members];
  };
}

function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // The process has just ended, or belongs to another user.
  }
}
