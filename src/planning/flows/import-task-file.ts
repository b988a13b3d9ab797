/** Files the tasks of a task file as they are, with no agent. Filing it again adds only what is new in it. */
import { UserError } from "../../errors.ts";
import { fold } from "../../text/names.ts";
import { oneLine } from "../../text/bound.ts";
import { inertText } from "../../text/inert.ts";
import { UnusableAnswer } from "../agent/answer.ts";
import type { PlanningContext } from "../context.ts";
import { openDraft } from "../draft-store.ts";
import { isUnfinished, type Prd, type PrdChange } from "../../model/prd.ts";
import { confirmAndWrite } from "../confirm-and-write.ts";
import { readExistingPlans } from "../existing-plans.ts";
import type { Proposal } from "../proposal.ts";

/** Filing escapes mentions and closing keywords, so titles are compared in their escaped form. */
const sameTitle = (one: string, other: string): boolean => fold(inertText(one)) === fold(inertText(other));

export async function importTaskFile(
  planning: PlanningContext,
  path: string,
  prds: Prd[],
  label?: string,
): Promise<void> {
  if (label && prds.length > 1) {
    throw new UserError(`${path} holds several features, and each has a label of its own.`, "Drop --label.");
  }
  const drafts = prds.map((prd) => ({
    ...prd,
    id: "",
    slug: label ?? prd.slug,
    title: oneLine(prd.title, 200),
    tasks: prd.tasks.map((task) => ({ ...task, title: oneLine(task.title, 200) })),
  }));

  const context = await openDraft(planning, ["task-file", path], JSON.stringify(drafts));
  await confirmAndWrite(context, () => propose(context, path, drafts), { revisable: false });
}

async function propose(context: PlanningContext, path: string, drafts: readonly Prd[]): Promise<Proposal> {
  const { planned, accept } = await readExistingPlans(context);
  const tracker = await context.tracker();
  const changes: PrdChange[] = [];
  for (const draft of drafts) {
    const filed = planned.find(({ slug, title }) => slug === draft.slug && sameTitle(title, draft.title));
    changes.push(addNewTasks(filed && (await tracker.find(filed.id)).prd, draft));
  }
  try {
    return { files: [], prds: accept(changes) };
  } catch (error) {
    if (!(error instanceof UnusableAnswer)) throw error;
    const fix = "Correct the file. --label gives it another slug.";
    throw new UserError(`${path} cannot be filed:\n${error.message}`, fix);
  }
}

/** Adds the draft's tasks to the filed PRD, except those that are done or that it has under the same title. */
function addNewTasks(old: Prd | undefined, draft: Prd): PrdChange {
  const filed = [...(old?.tasks ?? [])];
  // Maps a task's id in the file to its id in the PRD, or to none if it is done and no longer a dependency.
  const ids = new Map<string, string[]>();
  const added = draft.tasks.filter((task) => {
    const index = filed.findIndex(({ title }) => sameTitle(title, task.title));
    const same = index === -1 ? [] : filed.splice(index, 1);
    if (same[0]) ids.set(task.id, [same[0].id]);
    else if (task.state === "done") ids.set(task.id, []);
    else if (old) ids.set(task.id, [`new ${task.id}`]);
    return !same[0] && isUnfinished(task);
  });
  const idsFor = (id: string): string[] => ids.get(id) ?? [id];
  const tasks = added.map((task) => ({
    ...task,
    id: idsFor(task.id).join(),
    dependsOn: task.dependsOn.flatMap(idsFor),
  }));
  return { old, prd: { ...(old ?? draft), tasks: [...(old?.tasks ?? []), ...tasks] } };
}
