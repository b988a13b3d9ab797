import { join } from "node:path";
import type { Clock } from "../../../clock.ts";
import { UserError } from "../../../errors.ts";
import { readOwnDocument, writeDocument } from "../../../files.ts";
import { branchHead } from "../../../git/commits.ts";
import type { Git } from "../../../git/git.ts";
import { featureBranch } from "../../../model/feature-branch.ts";
import { type FoundPrd, type Prd, type PrdChange, touchedTasks, type Tracker } from "../../../model/prd.ts";
import { dateOf, splitHistory } from "../formats/history.ts";
import { blankPrd, withChange, withOwnTexts } from "../formats/prd-edit.ts";
import { readAllPlans, readFeaturePrd, toPrd } from "./as-prd.ts";
import type { CatalogPlan } from "./catalog.ts";
import { findOne, slugOf } from "./find.ts";
import { locate } from "./location.ts";
import { indexedPrds, readmeIndex } from "./prd-index.ts";

/** The Markdown PRDs in the checkout. Each is written atomically, so that no run sees half of one. */
export class LocalTracker implements Tracker {
  constructor(
    private readonly git: Git,
    private readonly root: string,
    private readonly clock: Clock,
  ) {}

  async list(): Promise<Prd[]> {
    const all = await readAllPlans(this.root, await locate(this.root));
    return all.map((plan) => toPrd(plan, all));
  }

  async find(name: string): Promise<FoundPrd> {
    const all = await readAllPlans(this.root, await locate(this.root));
    const { parent, task } = findOne(all, name, "PRD or task");
    if (parent.file.format !== "prd") {
      throw new UserError(`${parent.path} is not a Markdown PRD, and Ralph edits only those.`, "Edit it by hand.");
    }
    const prd = await this.#withProgress(withOwnTexts(toPrd(parent, all), parent.file.text));
    return { prd, task: task?.item.id, comments: [] };
  }

  objections({ old, prd }: PrdChange): string[] {
    const hidesHistory =
      prd.body !== old?.body && splitHistory(`\n${prd.body}\n\n# History\n`).prose.endsWith("# History");
    return hidesHistory ? [`The text of "${prd.slug}" opens a code block or a comment that it does not close.`] : [];
  }

  async save(change: PrdChange): Promise<string[]> {
    const { old, prd } = change;
    const { root } = this;
    const { folder } = await locate(root);
    const all = await readAllPlans(root, { folder });
    const stored = all.find((other) => (old ? other.plan.id === old.id : slugOf(other) === prd.slug));
    const id = stored?.plan.id ?? nextId(all);
    const path = stored?.path ?? join(folder, `${id}-${prd.slug}.md`);
    if (!stored || !isSaved(change, stored)) {
      const text = (await readOwnDocument(root, path)) ?? blankPrd(id, prd.slug, dateOf(this.clock.wallTime()));
      const idOf = (slug: string): string => all.find((other) => slugOf(other) === slug)?.plan.id ?? slug;
      await writeDocument(root, path, withChange(text, change, idOf));
    }
    const index = await readmeIndex(root, folder, await indexedPrds(this.git, root, folder));
    await writeDocument(root, index.path, index.text);
    return [`Wrote ${path}.`];
  }

  /** Marks as done the tasks that are done on the PRD's feature branch. */
  async #withProgress(prd: Prd): Promise<Prd> {
    const head = await branchHead(this.git, featureBranch(prd.slug));
    if (!head) return prd;
    const { tasks } = await readFeaturePrd(this.git, this.root, head, prd.id);
    const done = tasks.filter(({ state }) => state === "done").map(({ id }) => id);
    return { ...prd, tasks: prd.tasks.map((task) => (done.includes(task.id) ? { ...task, state: "done" } : task)) };
  }
}

/** Archived PRDs keep their numbers. */
function nextId(all: readonly CatalogPlan[]): string {
  const numbers = all.map(({ plan }) => Number(/^prd-(\d+)$/i.exec(plan.id ?? "")?.[1] ?? 0));
  return `PRD-${String(Math.max(0, ...numbers) + 1).padStart(4, "0")}`;
}

/** Whether an earlier call already added the change's new tasks. Every other edit is safe to repeat. */
function isSaved(change: PrdChange, { plan }: CatalogPlan): boolean {
  const added = touchedTasks(change).filter(({ old }) => !old);
  const since = plan.items.filter(({ id }) => !change.old?.tasks.some((task) => task.id === id));
  return added.length > 0 && added.every(({ task }) => since.some(({ title }) => title === task.title));
}
