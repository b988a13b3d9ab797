/** The shape that every kind of task file is read into. */
import type { Edit } from "jsonc-parser";

export type FileFormat =
  "prd" | "stories" | "features" | "task-master" | "checklist" | "spec-kit" | "kiro" | "openspec";
export type ItemStatus = "todo" | "done" | "blocked" | "parked";
/** The statuses that Ralph writes. */
export type WrittenStatus = Exclude<ItemStatus, "parked">;
export type PlanStatus = "draft" | "active" | "done" | "parked";

/** The id of a plan or an item that something depends on. */
export interface DependencyId {
  id: string;
  line: number;
}

export interface ItemState {
  status: ItemStatus;
  /** What parks or blocks the task, where that is not simply its status field. `remedy` is followed by "in FILE". */
  cause?: { why: string; remedy: string };
}

export const isUnfinished = (item: ItemState | undefined): boolean =>
  item?.status === "todo" || item?.status === "blocked";

export type HoldStatus = "parked" | "blocked";

export const isHold = (status: ItemStatus | undefined): status is HoldStatus =>
  status === "parked" || status === "blocked";

/** The state of a task that is parked or blocked for this reason. Undefined for any other status. */
export const held = (status: ItemStatus | undefined, why: string, remedy: string): ItemState | undefined =>
  isHold(status) ? { status, cause: { why, remedy } } : undefined;

/** A task as its file has it. */
export interface PlanItem extends ItemState {
  id: string;
  /** Tells the item from the plan's others even after the file is rearranged. The task's key is derived from it. */
  identity: string;
  line: number;
  title: string;
  /** The title as the file has it, with its id and tags. Stored escalations hold a fingerprint of this. */
  fullTitle?: string;
  body: string;
  /** The phase or the group that it is in, for the agent. */
  partOf?: string;
  /** Tasks are ordered by phase, and then by priority. */
  phase?: number;
  /** Lower comes first. */
  priority: number;
  dependsOn: DependencyId[];
  specFile?: string;
  /** Its entries in a PRD's History, oldest first. */
  history?: string[];
  /** The edits that give it this status. Undefined where the file has no way to say so. */
  mark(status: WrittenStatus): Edit[] | undefined;
}

/** A PRD, a feature, or all of a file that has neither. */
export interface Plan {
  /** Missing if the plan has no name but its file's path. */
  id?: string;
  /** Changes when the file is reused for a new plan, such as with a new `branchName`, so that its tasks get new keys. */
  edition?: string;
  line: number;
  title: string;
  body: string;
  status: PlanStatus;
  /** How to make it active, where that is not by its `status` field. */
  remedy?: string;
  /** `--label` finds the plan by its label and its tags, as well as by its id. */
  label?: string;
  tags: string[];
  dependsOn: DependencyId[];
  items: PlanItem[];
  skipped?: Skipped[];
  /** A run takes it only if `--label` or `--task` names it, as with Task Master's tags besides `master`. */
  onlyByName?: boolean;
}

/** Something that looks like a task and is not read as one. In "3 boxes outside any list", `what` is "box" and `why` the rest. */
export interface Skipped {
  line: number;
  what: string;
  why: string;
}

/** What a format's reader finds in a file. */
export interface FilePlans {
  format: FileFormat;
  plans: Plan[];
}

/** What is wrong with a file's text. Whoever read the file adds its path. */
export class MalformedFile extends Error {
  constructor(
    readonly line: number,
    problem: string,
    readonly fix: string,
  ) {
    super(problem);
  }
}

export const tooDeep = (line: number): MalformedFile =>
  new MalformedFile(line, "The file is nested too deeply to be a task file.", "Flatten it, or name another file.");
