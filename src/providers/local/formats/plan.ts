/** The shape that every kind of task file is read into. */
import type { Edit } from "jsonc-parser";

export type FileFormat = "prd" | "stories" | "features" | "checklist";
export type ItemStatus = "todo" | "done" | "blocked" | "parked";
/** The statuses that Ralph writes. */
export type WrittenStatus = Exclude<ItemStatus, "parked">;
export type PlanStatus = "draft" | "active" | "done" | "parked";

/** The id of a plan or an item that something depends on. */
export interface DependencyId {
  id: string;
  line: number;
}

/** A task as its file has it. */
export interface PlanItem {
  id: string;
  /** Tells the item from the plan's others even after the file is rearranged. The task's key is derived from it. */
  identity: string;
  line: number;
  title: string;
  body: string;
  status: ItemStatus;
  /** Lower comes first. */
  priority: number;
  dependsOn: DependencyId[];
  specFile?: string;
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
