/** The system's list of processes: from /proc on Linux, and from `ps` elsewhere. */
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

export interface ProcessInfo {
  pid: number;
  parent: number;
  group: number;
  /** Tells two holders of one pid apart. It is good for nothing but comparing. */
  started: string;
  /** Text that holds what the process inherited: its environment and, on Linux, its limits. */
  inheritance(): string;
}

export const onLinux = process.platform === "linux";

/** Empty where the file is missing or private, as it is for a process that has just ended or is someone else's. */
export function readOrEmpty(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}

/** Every process but the zombies, which have ended and only wait to be collected. */
export function listProcesses(): ProcessInfo[] {
  if (!onLinux) return fromPs();
  return readdirSync("/proc").flatMap((name) => (/^\d/.test(name) && fromProc(Number(name))) || []);
}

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
