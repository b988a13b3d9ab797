/** Recognises that the machine has run out of something, which is no task's fault, and says what to free. */
import { Outage, UserError } from "./errors.ts";

export type Resource = "disk" | "processes" | "memory" | "files";

/** Each resource with its error codes, and the words that other programs use for them. */
const SIGNS: [Resource, RegExp][] = [
  ["disk", /\b(?:ENOSPC|EDQUOT)\b|No space left on device|Disk quota exceeded|Out of diskspace/i],
  ["files", /\bE[MN]FILE\b|Too many open files/i],
  ["memory", /\bENOMEM\b|Cannot allocate memory/i],
  ["processes", /\bEAGAIN\b|Resource temporarily unavailable|Can(?:not|'t) fork|uv_thread_create/i],
];

const WORDING: Record<Resource, [problem: string, fix: string]> = {
  disk: ["The disk is full", "Free some space on it. `ralph clean` removes Ralph's old logs and worktrees."],
  processes: ["The machine cannot start more processes", "End some programs, or raise the limit (`ulimit -u`)."],
  memory: ["The machine is out of memory", "End some programs, or lower --parallel."],
  files: ["Too many files are open", "End some programs, or raise the limit (`ulimit -n`)."],
};

export class Shortage extends Outage {
  /** What to free. */
  readonly remedy: string;

  constructor(resource: Resource, evidence: string, options?: ErrorOptions) {
    const [problem, fix] = WORDING[resource];
    super(`${problem}: ${evidence}`, `${fix} The same command then carries on from here.`, options);
    this.remedy = fix;
  }
}

/** The resource that an error message says has run out. */
export const resourceIn = (message: string): Resource | undefined => SIGNS.find(([, sign]) => sign.test(message))?.[0];

/** The error as a `Shortage` if it reports one, and otherwise as it is. A `UserError` has been explained already. */
export function explainShortage(error: unknown): unknown {
  if (!(error instanceof Error) || error instanceof UserError) return error;
  const evidence = error.message.split("\n").find(resourceIn);
  const resource = evidence && resourceIn(evidence);
  return resource ? new Shortage(resource, evidence, { cause: error }) : error;
}
