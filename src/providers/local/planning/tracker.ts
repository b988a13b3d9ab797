import { join } from "node:path";
import type { Clock } from "../../../clock.ts";
import type { Project } from "../../../config/project.ts";
import { UserError } from "../../../errors.ts";
import { readOwnDocument, writeDocument } from "../../../files.ts";
import { branchHead } from "../../../git/commits.ts";
import { Git } from "../../../git/git.ts";
import { PRD_FOLDER } from "../backlog/catalog.ts";
import { readmeIndex, indexedPrds } from "../backlog/prd-index.ts";
import { locate } from "../backlog/location.ts";
import { dateOf, withoutHistory } from "../formats/history.ts";
import { fold } from "../../../text/names.ts";
import { oneLine } from "../../../text/bound.ts";
import { nearest } from "../../../text/nearest.ts";
import { type FoundPrd, type Prd, type PrdChange, touchedTasks, type Tracker } from "../../../model/prd.ts";
import { readFeaturePrd, prdOf, readPlans, type Stored } from "./plans.ts";
import { blankPrd, withChange, withOwnTexts } from "./prd-file.ts";

/** The Markdown PRDs in the checkout. Each is written whole and at once, so no run can see a part of one. */
export class LocalTracker implements Tracker {
  readonly #project: Project;
  readonly #git: Git;
  readonly #clock: Clock;

  constructor(project: Project, { clock }: { clock: Clock }) {
    this.#project = project;
    this.#git = new Git(project);
    this.#clock = clock;
  }

  async list(): Promise<Prd[]> {
    const all = await this.#read();
    return all.map((stored) => prdOf(stored, all));
  }

  async find(name: string): Promise<FoundPrd> {
    const all = await this.#read();
    const known = all.flatMap((stored) => {
      const { id = "", items } = stored.plan;
      const tasks = items.map((item) => ({ stored, task: item.id, names: [`${id}/${item.id}`, item.id] }));
      return [{ stored, task: undefined, names: [id, stored.slug, stored.path] }, ...tasks];
    });
    const [first, ...others] = known.filter(({ names }) => names.some((other) => other && fold(other) === fold(name)));
    if (!first) {
      const near = nearest(name, known.flatMap(({ names }) => names).filter(Boolean));
      const fix = near ? `Did you mean ${near}?` : "Write one with `ralph new NAME --local`.";
      throw new UserError(`No PRD or task in ${PRD_FOLDER} is called "${oneLine(name, 60)}".`, fix);
    }
    if (others.length > 0) {
      const places = [first, ...others].map(({ stored, task, names }) => (task ? names[0] : stored.path));
      throw new UserError(`Several things are called "${name}".`, `Name one in full: ${places.join(", ")}.`);
    }
    const { stored, task } = first;
    if (stored.file.format !== "prd") {
      throw new UserError(`${stored.path} is no Markdown PRD, and Ralph edits only those.`, "Edit it by hand.");
    }
    return { prd: await this.#withProgress(withOwnTexts(prdOf(stored, all), stored.file.text)), task, comments: [] };
  }

  objections({ old, prd }: PrdChange): string[] {
    const swallows = prd.body !== old?.body && withoutHistory(`\n${prd.body}\n\n# History\n`).endsWith("# History");
    return swallows ? [`The text of "${prd.slug}" opens a code block or a comment that it does not close.`] : [];
  }

  async save(change: PrdChange): Promise<string[]> {
    const { old, prd } = change;
    const { root } = this.#project;
    const [all, { folder }] = [await this.#read(), await locate(root, undefined)];
    const stored = all.find(({ plan, slug }) => (old ? plan.id === old.id : slug === prd.slug));
    const id = stored?.plan.id ?? nextId(all);
    const path = stored?.path ?? join(folder, `${id}-${prd.slug}.md`);
    if (!stored || !isSaved(change, stored)) {
      const text = (await readOwnDocument(root, path)) ?? blankPrd(id, prd.slug, dateOf(this.#clock.now()));
      const idOf = (slug: string): string => all.find((other) => other.slug === slug)?.plan.id ?? slug;
      await writeDocument(root, path, withChange(text, change, idOf));
    }
    const index = await readmeIndex(root, folder, await indexedPrds(this.#git, root, folder));
    await writeDocument(root, index.path, index.text);
    return [`Wrote ${path}.`];
  }

  async #withProgress(prd: Prd): Promise<Prd> {
    const head = await branchHead(this.#git, `feat/${prd.slug}`);
    if (!head) return prd;
    const { tasks } = await readFeaturePrd(this.#git, this.#project.root, head, prd.id);
    const done = tasks.filter(({ state }) => state === "done").map(({ id }) => id);
    return { ...prd, tasks: prd.tasks.map((task) => (done.includes(task.id) ? { ...task, state: "done" } : task)) };
  }

  async #read(): Promise<Stored[]> {
    const { root } = this.#project;
    return readPlans(root, await locate(root, undefined));
  }
}

/** Archived PRDs keep their numbers. */
function nextId(all: readonly Stored[]): string {
  const numbers = all.map(({ plan }) => Number(/^prd-(\d+)$/i.exec(plan.id ?? "")?.[1] ?? 0));
  return `PRD-${String(Math.max(0, ...numbers) + 1).padStart(4, "0")}`;
}

/** Only adding a task does harm when it is done twice. */
function isSaved(change: PrdChange, { plan }: Stored): boolean {
  const added = touchedTasks(change).filter(({ old }) => !old);
  const since = plan.items.filter(({ id }) => !change.old?.tasks.some((task) => task.id === id));
  return added.length > 0 && added.every(({ task }) => since.some(({ title }) => title === task.title));
}
