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
  /** What parks or blocks the task, where that is not simply its status field. `remedy` starts a sentence. */
  cause?: { why: string; remedy: string };
}

export const isUnfinished = (item: ItemState | undefined): boolean =>
  item?.status === "todo" || item?.status === "blocked";

export const parked = (why: string, remedy: string): ItemState => ({ status: "parked", cause: { why, remedy } });
export const blocked = (why: string, remedy: string): ItemState => ({ status: "blocked", cause: { why, remedy } });

/** A task as its file has it. */
export interface PlanItem extends ItemState {
  id: string;
  /** Tells the item from the plan's others even after the file is rearranged. The task's key is derived from it. */
  identity: string;
  line: number;
  title: string;
  /** The title with the id and the tags that it starts with in the file. */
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
  /** Tells apart the plans that one file holds over time, so that their tasks get different keys. */
  edition?: string;
  line: number;
  title: string;
  body: string;
  status: PlanStatus;
  /** `--label` finds the plan by its label and its tags, as well as by its id. */
  label?: string;
  tags: string[];
  dependsOn: DependencyId[];
  items: PlanItem[];
  skipped?: Skipped[];
  /** A run takes it only if `--label` or `--task` names it, as with Task Master's tags besides `master`. */
  onlyByName?: boolean;
}

/** Something that looks like a task and is not read as one. It is counted as in "3 boxes outside any list". */
export interface Skipped {
  line: number;
  what: string;
  why: string;
}

export interface FileContents {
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

/** Makes names unique: the second `a` becomes `a 2`. */
export function numberRepeats(names: readonly string[]): string[] {
  const seen = new Map<string, number>();
  return names.map((name) => {
    const times = (seen.get(name) ?? 0) + 1;
    seen.set(name, times);
    return times > 1 ? `${name} ${times}` : name;
  });
}
