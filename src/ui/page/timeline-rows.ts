import type { StepRecord } from "../../journal/state.ts";
import { byLane } from "../../journal/task-groups.ts";

/** Steps that do not overlap, in order. A row outside the lanes has no `lane`. */
export interface TimelineRow {
  lane?: number;
  steps: StepRecord[];
}

/** A step that waits to land gives its lane to another task, and is then drawn outside the lanes. */
export function timelineRows(steps: readonly StepRecord[]): TimelineRow[] {
  const endsBefore = ({ to = Infinity }: StepRecord, next?: StepRecord): boolean => !next || to <= next.from;
  const inOrder = steps.toSorted((a, b) => a.from - b.from || (a.to ?? Number.MAX_VALUE) - (b.to ?? Number.MAX_VALUE));
  const lanes = [...new Set(byLane(steps).flatMap(({ lane }) => lane ?? []))].map((lane) => ({
    lane,
    steps: inOrder.filter((step) => step.lane === lane).filter((step, index, all) => endsBefore(step, all[index + 1])),
  }));

  const inLanes = new Set(lanes.flatMap((row) => row.steps));
  const outside: TimelineRow[] = [];
  for (const step of inOrder.filter((each) => !inLanes.has(each))) {
    const free = outside.find((row) => row.steps.slice(-1).every((last) => endsBefore(last, step)));
    if (free) free.steps.push(step);
    else outside.push({ steps: [step] });
  }
  return [...lanes, ...outside];
}
