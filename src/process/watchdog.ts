/** One shell stands by to kill every job if Ralph itself is killed, so that no agent goes on spending. */
import { type ChildProcessByStdio, spawn } from "node:child_process";
import { once } from "node:events";
import type { Socket } from "node:net";
import type { Writable } from "node:stream";
import type { ProcessSpec } from "./command.ts";
import { onLinux } from "./process-list.ts";
import { shellLine } from "./shell-syntax.ts";

export interface WatchedJob {
  /** Names the job's first process, which leads its process group. */
  started(leader: number): void;
  ended(): void;
}

const listMarked = (marker: string): string =>
  onLinux
    ? `grep -ls ${marker} /proc/[0-9]*/limits /proc/[0-9]*/environ | cut -d/ -f3`
    : `ps -axwwE -o pid=,command= | awk '/RALPH_JO[B]=${marker}/ { print $1 }'`;

/** For each job that is under way, the commands that kill it and those that then tidy up. */
const jobs = new Map<string, { kill: string[]; tidy: string[] }>();
let shell: ChildProcessByStdio<Writable, null, null> | undefined;

/** Adds a job that is about to start. Throws if the watchdog's shell cannot start, since no job may run unwatched. */
export async function watchJob(marker: string, { ifOrphaned }: ProcessSpec): Promise<WatchedJob> {
  if (!shell) await startShell();
  // Repeated kills catch processes that forked meanwhile.
  const kill = [`for round in 1 2 3; do kill -s KILL $(${listMarked(marker)}); done`];
  jobs.set(marker, { kill, tidy: ifOrphaned ? [`${shellLine(ifOrphaned.argv, ifOrphaned.env)} &`] : [] });
  setTrap();
  return {
    started(leader) {
      // Only this spelling kills a process group in dash, bash and busybox alike.
      kill.unshift(`kill -KILL -${leader}`);
      setTrap();
    },
    ended() {
      jobs.delete(marker);
      setTrap();
    },
  };
}

/** The shell exits when Ralph's end of its input closes, and then runs the last trap that it was given. */
function setTrap(): void {
  const all = [...jobs.values()];
  const script = [...all.flatMap(({ kill }) => kill), ...all.flatMap(({ tidy }) => tidy)].join("\n");
  shell?.stdin.write(`${shellLine(["trap", script, "EXIT"])}\n`);
}

async function startShell(): Promise<void> {
  const env = { PATH: `/usr/bin:/bin:${process.env.PATH}` };
  const child = spawn("/bin/sh", { cwd: "/", env, detached: true, stdio: ["pipe", "ignore", "ignore"] });
  if (child.pid === undefined) await once(child, "spawn");
  (child.stdin as Socket).on("error", () => {}).unref();
  child.on("exit", () => (shell = undefined)).unref();
  shell = child;
}
