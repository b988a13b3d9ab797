/** Files the tasks of a task file as they are, with no agent. Filing it again adds only what is new in it. */
import { UserError } from "../../errors.ts";
import type { Location } from "../../providers/local/backlog/location.ts";
import { readSpec } from "../../providers/local/backlog/spec-file.ts";
import { placeOf } from "../../providers/local/backlog/catalog.ts";
import { fold } from "../../text/names.ts";
import { oneLine } from "../../text/bound.ts";
import { inertText } from "../../text/inert.ts";
import { UnusableAnswer } from "../agent/answer.ts";
import type { PlanningContext } from "../context.ts";
import { prdOf, readPlans, type Stored } from "../../providers/local/planning/plans.ts";
import { DraftStore } from "../draft-store.ts";
import { isUnfinished, type Prd, type PrdChange } from "../../model/prd.ts";
import { confirmAndWrite } from "../confirm-and-write.ts";
import { readExistingPlans } from "../existing-plans.ts";

/** Filing may have defused a mention or a closing keyword in one of them. */
const sameTitle = (one: string, other: string): boolean => fold(inertText(one)) === fold(inertText(other));

export async function fileTasks(
  context: PlanningContext,
  location: Required<Location>,
  label: string | undefined,
): Promise<void> {
  const path = location.file;
  const all = await readPlans(context.project.root, location);
  const isOver = (prd: Prd): boolean => prd.done || !prd.tasks.some(isUnfinished);
  const over = all.filter((stored) => isOver(prdOf(stored, all))).map(({ slug }) => slug);
  const own = all.filter((stored) => stored.path === path && !isOver(prdOf(stored, all)));
  if (label && own.length > 1) {
    throw new UserError(`${path} holds several features, and each has a label of its own.`, "Drop --label.");
  }
  const drafts = await Promise.all(
    own.map(async (stored): Promise<Prd> => {
      const prd = await withSpecs(context, stored, prdOf(stored, all));
      const after = prd.after.filter((slug) => !over.includes(slug));
      return { ...prd, id: "", slug: label ?? prd.slug, title: oneLine(prd.title, 200), after };
    }),
  );

  await confirmAndWrite(context, await DraftStore.open(context, ["task-file", path], JSON.stringify(drafts)), {
    fixed: true,
    async propose() {
      const [{ planned, accept }, tracker] = [await readExistingPlans(context), await context.tracker()];
      const changes: PrdChange[] = [];
      for (const draft of drafts) {
        const filed = planned.find(({ slug, title }) => slug === draft.slug && sameTitle(title, draft.title));
        changes.push(addedTo(filed && (await tracker.find(filed.id)).prd, draft));
      }
      try {
        return { files: [], prds: accept(changes) };
      } catch (error) {
        if (!(error instanceof UnusableAnswer)) throw error;
        throw new UserError(
          `${path} cannot be filed:\n${error.message}`,
          "Mend the file. --label gives it another slug.",
        );
      }
    },
  });
}

/** An issue cannot point to a file that only the task file knew of. */
async function withSpecs({ project, git }: PlanningContext, { path, plan }: Stored, prd: Prd): Promise<Prd> {
  const tasks = prd.tasks.map(async (task) => {
    const item = plan.items.find(({ id }) => id === task.id);
    const spec = item && isUnfinished(task) ? await readSpec({ project, git }, { item, parent: { path } }) : "";
    if (typeof spec !== "string") throw new UserError(`${placeOf(spec)}: ${spec.text}`, spec.fix);
    return { ...task, title: oneLine(task.title, 200), body: [task.body, spec].join("\n\n").trim() };
  });
  return { ...prd, tasks: await Promise.all(tasks) };
}

/** A task that is done, or that the PRD has under the same title, is not filed. */
function addedTo(old: Prd | undefined, draft: Prd): PrdChange {
  const filed = [...(old?.tasks ?? [])];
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
