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
  /** What tells it from the plan's other items, however the file is rearranged. */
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
  /** Missing where the file's path is all that names it. */
  id?: string;
  /** Where one file is reused for plan after plan, what tells them apart. */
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
