import type { RunState, TaskState } from "../journal/state.ts";
import { describeCaveat, isNoticed } from "../model/evidence.ts";

/** Something that stops nothing, and that a maintainer should still read. */
export interface Note {
  /** A task's key, or the target's name. */
  subject: string;
  texts: readonly string[];
  url?: string;
  /** For a revert: what has become of the task since. */
  since?: "restored" | "landed again";
}

/** The notes that both the summary and the page show. `withheld` is what people wrote and the agent did not get. */
export function notesOf({ totals, tasks }: RunState): Record<"reverted" | "caveat" | "noticed" | "withheld", Note[]> {
  const { about, reverts = [], targetCaveats = [] } = totals;
  const ofTasks = (textsOf: (task: TaskState) => string[] | undefined): Note[] =>
    [...tasks.values()]
      .map((task) => ({ subject: task.view.key, texts: textsOf(task) ?? [], url: task.view.changeUrl }))
      .filter(({ texts }) => texts.length > 0);
  return {
    reverted: reverts.map(({ task, why, url, restored }) => {
      const since = restored ? "restored" : hasLanded(tasks.get(task)) ? "landed again" : undefined;
      return { subject: task, texts: [why], url, since };
    }),
    caveat: [
      ...ofTasks(({ caveats }) => caveats?.filter((caveat) => !isNoticed(caveat)).map(describeCaveat)),
      ...(targetCaveats.length > 0 ? [{ subject: about?.target ?? "", texts: targetCaveats.map(describeCaveat) }] : []),
    ],
    noticed: ofTasks(({ caveats }) => caveats?.filter(isNoticed).map(({ text }) => text)),
    withheld: ofTasks(({ view }) => (view.state === "ignored" ? [] : view.omissions)),
  };
}

/** A task that a person closed is done without having landed. */
export const hasLanded = (task: TaskState | undefined): boolean => task?.view.state === "done" && task.merge === "made";
