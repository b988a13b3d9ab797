/** The system's list of processes: from /proc on Linux, and from `ps` elsewhere. */
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { readOrEmpty } from "../files.ts";

export interface ProcessInfo {
  pid: number;
  parent: number;
  group: number;
  /** The start time in an opaque form, which tells two processes with the same pid apart. */
  started: string;
  /** Text that holds what the process inherited: its environment and, on Linux, its limits. */
  inheritance(): string;
}

export const onLinux = process.platform === "linux";

/** Every process but the zombies, which have ended and only wait to be collected. */
export function listProcesses(): ProcessInfo[] {
  if (!onLinux) return fromPs();
  return readdirSync("/proc").flatMap((name) => (/^\d/.test(name) && fromProc(Number(name))) || []);
}

/** Whether `one` is known to have started before `other`. Only Linux gives start times that can be compared. */
export const startedBefore = (one: ProcessInfo, other: ProcessInfo): boolean =>
  onLinux && Number(one.started) < Number(other.started);

export const findProcess = (pid: number): ProcessInfo | undefined =>
  onLinux ? fromProc(pid) : fromPs().find((running) => running.pid === pid);

function fromProc(pid: number): ProcessInfo | undefined {
  const stat = readOrEmpty(`/proc/${pid}/stat`);
  // The fields follow the program's name, which may hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ", 20);
  const [state, parent, group] = fields;
  const started = fields[19];
  if (started === undefined || state === "Z" || state === "X") return undefined;
  const inheritance = (): string => readOrEmpty(`/proc/${pid}/limits`) + readOrEmpty(`/proc/${pid}/environ`);
  return { pid, parent: Number(parent), group: Number(group), started, inheritance };
}

function fromPs(): ProcessInfo[] {
  const listing = execFileSync("/bin/ps", ["-axwwE", "-o", "pid=,ppid=,pgid=,stat=,lstart=,command="], {
    encoding: "utf8",
    env: { LC_ALL: "C", TZ: "UTC" },
    maxBuffer: Infinity,
  });
  return [...listing.matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z\s]\S* +(.{24})(.*)$/gm)].map(
    ([, pid, parent, group, started = "", rest = ""]) => ({
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      started,
      inheritance: () => rest,
    }),
  );
}
