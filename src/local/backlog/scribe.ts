import { resolve } from "node:path";
import writeFileAtomic from "write-file-atomic";
import type { Compose } from "../forge/forge.ts";
import type { Landing, Pushed } from "../../loop/ports.ts";
import type { Attempt } from "../../loop/progress.ts";
import type { Commit } from "../../loop/task.ts";
import { bound, oneLine } from "../../text/bound.ts";
import { inertText } from "../../text/inert.ts";
import type { Site } from "../forge/site.ts";
import type { HistoryEntry } from "../formats/history.ts";
import { marked } from "../formats/task-file.ts";
import type { Entry } from "./catalog.ts";
import type { Shelf } from "./shelf.ts";

const TRIES = 5;
const SUMMARY_LIMIT = 4000;
const HISTORY_ENTRY_LIMIT = 2000;

/** How a task ended, for its file. */
export interface Ending {
  status: "done" | "blocked";
  text: string;
  history: readonly Attempt[];
}

/** Writes what became of tasks into their files, always starting from the newest text, so that lanes never conflict. */
export class Scribe {
  readonly #site: Site;
  readonly #shelf: Shelf;

  constructor(site: Site, shelf: Shelf) {
    this.#site = site;
    this.#shelf = shelf;
  }

  /** The work as one commit, and after it Ralph's own, which marks the task as done. */
  async compose(key: string, { tree, target, history }: Landing, summary: string): ReturnType<Compose> {
    const entry = await this.#find(key, target);
    if (!entry) return undefined;
    const subject = this.#inert(oneLine(entry.item.title, 200));
    const parts = [
      subject,
      bound(this.#inert(summary).trim(), SUMMARY_LIMIT),
      `Task: ${this.#inert(oneLine(entry.name, 200))}`,
    ];
    const commit = await this.#site.repository.sign(
      { tree, parents: [target] },
      parts.filter((part) => part).join("\n\n"),
    );
    if (this.#shelf.loose.has(entry.listed.path)) return { commit, tip: commit };
    return { commit, tip: await this.#commit(entry, commit, { status: "done", text: summary, history }) };
  }

  /** Does nothing where the task has that status, or its file cannot hold it. `held`: the file now says so. */
  async record(key: string, ending: Ending): Promise<Pushed & { held?: boolean }> {
    for (let tries = 1; ; tries++) {
      let held = false;
      const outcome = await this.#site.target.advance(async (head) => {
        const entry = await this.#find(key, head);
        held = entry?.item.mark(ending.status) !== undefined;
        if (!entry || !held || [ending.status, "done"].includes(entry.item.status)) return head;
        if (!this.#shelf.loose.has(entry.listed.path)) return this.#commit(entry, head, ending);
        await writeFileAtomic(resolve(this.#site.project.root, entry.listed.path), this.#marked(entry, ending));
        return head;
      });
      if (outcome.kind !== "moved" || tries === TRIES) return { ...outcome, held: held && outcome.kind === "done" };
    }
  }

  async #find(key: string, commit: Commit): Promise<Entry | undefined> {
    const { plans } = await this.#shelf.catalog(commit);
    return plans.flatMap(({ entries }) => entries).find((entry) => entry.key === key);
  }

  async #commit(entry: Entry, parent: Commit, ending: Ending): Promise<Commit> {
    const tree = await this.#shelf.treeWith(parent, entry.listed.path, this.#marked(entry, ending));
    const subject = `Mark ${this.#inert(oneLine(entry.name, 200))} as ${ending.status}`;
    return this.#site.repository.sign({ tree, parents: [parent] }, subject);
  }

  #marked({ item, listed }: Entry, { status, text, history }: Ending): string {
    const entry = (at: number, outcome: string, ...texts: string[]): HistoryEntry => ({
      at,
      subject: item.id,
      outcome,
      text: bound(this.#site.project.secrets.redact(texts.join("\n\n")).trim(), HISTORY_ENTRY_LIMIT),
    });
    const failures = history.flatMap(({ at, mode, summary, failure }) =>
      failure
        ? [entry(at, `Failed: ${mode}, ${failure.cause}`, summary, failure.text === summary ? "" : failure.text)]
        : [],
    );
    const last = entry(Date.now(), status === "done" ? "Completed" : "Blocked", text);
    return marked(listed.file, item, status, [...failures, last]) ?? listed.file.edited([]);
  }

  #inert(text: string): string {
    return inertText(this.#site.project.secrets.redact(text));
  }
}
