/**
 * Writes one change of a PRD as issues. Each new task names its blockers in its text. A task that waits for no other
 * new task is held until the rest are filed and linked, so that no run starts on half a feature.
 */
import { createHash } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { isUnfinished, type PlannedTask, type Prd, type PrdChange, touchedTasks } from "../../../model/prd.ts";
import type { Connection } from "../connect.ts";
import { featureLabel, HIGH_PRIORITY, PRD } from "../../shared/labels.ts";
import { nameOf } from "../../shared/issue-links.ts";
import { type FiledIssue, IssueWriter } from "./issue-writer.ts";
import { escapeAddedLines, markOf, withoutHold, textOf, withHeader } from "./issue-header.ts";

const FOR_A_PERSON = "ready-for-human";

/** Undefined for an issue of another repository, and for a feature that has no PRD issue. */
const numberOf = (id: string): number | undefined => Number(/^#(\d+)$/.exec(id)?.[1]) || undefined;

/** Identifies an issue by what it is filed from, so that a repeated command finds it again. */
const markFor = (...parts: string[]): string =>
  createHash("sha256").update(parts.join("\n")).digest("hex").slice(0, 12);

export class PrdFiling {
  readonly #writer: IssueWriter;
  /** The new tasks so far, by the ids of their drafts. */
  readonly #created = new Map<string, FiledIssue>();
  readonly #report: string[] = [];
  #earlier = new Map<string, FiledIssue>();
  #parent?: number;

  /** `awaited` gives the issues to wait for, for each PRD that this one comes after, before or after the change. */
  constructor(
    private readonly connection: Connection,
    private readonly change: PrdChange,
    private readonly awaited: ReadonlyMap<string, string[]>,
  ) {
    this.#writer = new IssueWriter(connection);
  }

  /** Returns a line for each issue that it wrote. */
  async file(): Promise<string[]> {
    const { old, prd } = this.change;
    const added = touchedTasks(this.change).flatMap(({ old: before, task }) => (before ? [] : task));
    if (!old || added.length > 0) this.#earlier = await this.#filedEarlier();
    this.#parent = old ? await this.#revisePrd(old) : await this.#createPrd();
    for (const task of added) await this.#createTask(task);

    const kept = prd.tasks.flatMap(
      (task) => old?.tasks.filter(({ id }) => id === task.id).map((before) => ({ before, task })) ?? [],
    );
    const live = kept.filter(({ before }) => isUnfinished(before));
    // A task is dropped only once nothing waits for it any more.
    for (const { before, task } of live) if (old && task.state !== "dropped") await this.#reviseTask(old, before, task);
    for (const { task } of live) if (task.state === "dropped") await this.#drop(task);

    for (const { number, body } of this.#created.values()) {
      if (withoutHold(body) !== body) await this.#release(number);
    }
    return this.#report;
  }

  async #createPrd(): Promise<number> {
    const { slug, title, body } = this.change.prd;
    const mark = markFor(slug, title);
    const issue = await this.#create(mark, title, withHeader({ mark }, escapeAddedLines("", body)), [PRD]);
    this.#report.push(`Filed ${nameOf(issue)} ${title}  ${issue.url}`);
    return issue.number;
  }

  async #revisePrd(old: Prd): Promise<number | undefined> {
    const { slug, title, body } = this.change.prd;
    const number = numberOf(old.id);
    if (number === undefined) return undefined;
    // With these labels, a run over the whole backlog leaves the issue alone.
    if (slug !== old.slug) for (const label of [PRD, featureLabel(slug)]) await this.#writer.label(number, label);
    if (title === old.title && body === old.body) return number;
    const now = await this.#writer.read(number);
    const [mark, text] = [markOf(now.body), escapeAddedLines(now.body, body)];
    await this.#writer.update(number, {
      title: title === old.title ? undefined : this.connection.wording.title(title),
      body: body === old.body ? undefined : mark ? withHeader({ mark }, text) : text,
    });
    this.#report.push(`Updated ${old.id} ${title}  ${now.url}`);
    return number;
  }

  async #createTask(task: PlannedTask): Promise<void> {
    const { prd } = this.change;
    const { requireLabel } = this.connection.project.config;
    const mark = markFor(prd.slug, task.id, task.title);
    const blockers = this.#blockersOf(task, prd);
    const held = !task.dependsOn.some((id) => this.#created.has(id));
    const body = withHeader({ mark, held, parent: this.#parent, blockers }, escapeAddedLines("", task.body));
    const wanted = [task.urgent && HIGH_PRIORITY, task.state === "held" && FOR_A_PERSON, requireLabel];
    const labels = wanted.filter((label) => typeof label === "string");
    const issue = await this.#create(mark, task.title, body, labels);
    this.#created.set(task.id, issue);
    if (this.#parent) await this.#writer.addSubIssue(this.#parent, issue);
    for (const blocker of await this.#issuesNamed(blockers)) await this.#writer.addBlocker(issue.number, blocker);
    this.#report.push(`  Filed ${nameOf(issue)} ${task.title}`);
  }

  async #reviseTask(old: Prd, before: PlannedTask, task: PlannedTask): Promise<void> {
    const { prd } = this.change;
    const number = numberOf(task.id) ?? 0;
    const [then, blockers] = [this.#blockersOf(before, old), this.#blockersOf(task, prd)];
    const relinked = !isDeepStrictEqual(then, blockers);
    if (!relinked && isDeepStrictEqual(before, task)) return;

    const now = await this.#writer.read(number);
    const text = task.body === before.body ? textOf(now.body) : escapeAddedLines(now.body, task.body);
    const header = { mark: markOf(now.body) ?? markFor(task.id), parent: this.#parent, blockers };
    const title = task.title === before.title ? undefined : this.connection.wording.title(task.title);
    const body = relinked || task.body !== before.body ? withHeader(header, text) : undefined;
    if (title ?? body) await this.#writer.update(number, { title, body });
    for (const blocker of await this.#issuesNamed(blockers.filter((name) => !then.includes(name)))) {
      await this.#writer.addBlocker(number, blocker);
    }
    for (const blocker of await this.#issuesNamed(then.filter((name) => !blockers.includes(name)))) {
      await this.#writer.removeBlocker(number, blocker);
    }
    if (task.urgent && !before.urgent) await this.#writer.label(number, HIGH_PRIORITY);
    if (before.urgent && !task.urgent) {
      for (const label of [HIGH_PRIORITY, "high priority"]) await this.#writer.unlabel(number, label);
    }
    this.#report.push(`  Updated ${task.id} ${task.title}`);
  }

  async #drop({ id, title }: PlannedTask): Promise<void> {
    await this.#writer.update(numberOf(id) ?? 0, { state: "closed", state_reason: "not_planned" });
    this.#report.push(`  Closed ${id} ${title}`);
  }

  /** Lifts the hold on a new task. Its body is read again, as a person may have edited it while the rest were filed. */
  async #release(number: number): Promise<void> {
    await this.#writer.update(number, { body: withoutHold((await this.#writer.read(number)).body) });
  }

  /** A task that depends on no unfinished task of its own PRD is also blocked by the PRDs that must come first. */
  #blockersOf({ dependsOn }: PlannedTask, { tasks, after }: Prd): string[] {
    const isFirst = !tasks.some((task) => dependsOn.includes(task.id) && isUnfinished(task));
    const own = dependsOn.map((id) => (this.#created.has(id) ? `#${this.#created.get(id)?.number}` : id));
    return [...new Set([...own, ...(isFirst ? after.flatMap((slug) => this.awaited.get(slug) ?? []) : [])])];
  }

  #issuesNamed(names: readonly string[]): Promise<FiledIssue[]> {
    const known = [...this.#created.values()];
    const numbers = names.flatMap((name) => numberOf(name) ?? []);
    return Promise.all(
      numbers.map(async (number) => known.find((issue) => issue.number === number) ?? this.#writer.read(number)),
    );
  }

  /** The issues that an interrupted attempt filed, by mark. The PRD's older tasks are left out, as they may share one. */
  async #filedEarlier(): Promise<Map<string, FiledIssue>> {
    const { old, prd } = this.change;
    const marked = await this.#writer.marked(prd.slug);
    return new Map(marked.filter(([, issue]) => !old?.tasks.some(({ id }) => id === nameOf(issue))));
  }

  async #create(mark: string, title: string, body: string, labels: string[]): Promise<FiledIssue> {
    const issue = {
      title: this.connection.wording.title(title),
      body,
      labels: [...labels, featureLabel(this.change.prd.slug)],
    };
    return this.#earlier.get(mark) ?? this.#writer.create(issue, async () => (await this.#filedEarlier()).get(mark));
  }
}
