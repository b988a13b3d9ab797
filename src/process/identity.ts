import { createHash } from "node:crypto";
import { readlinkSync } from "node:fs";
import { hostname } from "node:os";
import * as z from "zod";
import { readOrEmpty } from "../files.ts";
import { findProcess, onLinux } from "./process-list.ts";

/** Identifies a process even after its pid is reused, so that a later run can ask whether it is still alive. */
export const ProcessIdentity = z.object({
  /** The machine or container that the pid belongs to. It is a digest, because claims are public. */
  machine: z.string(),
  pid: z.number().int().positive(),
  started: z.string(),
});
export type ProcessIdentity = z.infer<typeof ProcessIdentity>;

/** The kernel gives the first pid namespace this number on every machine. */
const HOST_NAMESPACE = "pid:[4026531836]";

export function thisProcess(): ProcessIdentity {
  const started = startOf(process.pid);
  if (started === undefined) throw new Error("This process is missing from the system's list of processes.");
  return { machine: thisMachine(), pid: process.pid, started };
}

/** Undefined for a process on another machine or in another container, of which nothing can be seen from here. */
export function isAlive({ machine, pid, started }: ProcessIdentity): boolean | undefined {
  return machine === thisMachine() ? startOf(pid) === started : undefined;
}

const thisBoot = (): string => readOrEmpty("/proc/sys/kernel/random/boot_id").trim();

/** Linux counts start times from the boot, so the same time can recur after a restart. The boot id tells them apart. */
function startOf(pid: number): string | undefined {
  const running = findProcess(pid);
  return running && (onLinux ? `${thisBoot()}+${running.started}` : running.started);
}

/** A laptop's name can change with its network, and this process must still know its own files and claims. */
const HOST_NAME = hostname();

function thisMachine(): string {
  const facts = [HOST_NAME, ...(onLinux ? linuxFacts() : [])];
  return createHash("sha256").update(facts.join("\n")).digest("hex").slice(0, 16);
}

/** Containers of one image share a machine id and often a name, even across hosts. Only the boot id tells those apart. */
function linuxFacts(): string[] {
  const namespace = readlinkSync("/proc/self/ns/pid");
  const machineId = namespace === HOST_NAMESPACE ? readOrEmpty("/etc/machine-id").trim() : "";
  return [namespace, machineId || thisBoot()];
}
