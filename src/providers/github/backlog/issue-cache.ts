import { LRUCache } from "lru-cache";
import { UserError } from "../../../errors.ts";
import type { Change, Task } from "../../../model/task.ts";
import type { Connection } from "../connect.ts";
import type { Rules } from "../forge/branch-rules.ts";
import { BLOCKED, hasLabel } from "../labels.ts";
import { readDossiers, readOutline } from "../read/issues.ts";
import type { Pull, Target } from "../read/types.ts";
import { admittingLabels } from "../trust/admission.ts";
import type { Entry, Judge } from "./issue-to-task.ts";
import { covers, listingLabel, otherFeature, type Scope } from "./scope.ts";

/** Whether a write shows in what was read. */
export type Effect = (entry: Entry) => boolean;

/** The pauses between reads that do not yet show one of Ralph's own writes. */
const LAG_PAUSES = [250, 500, 1000, 2000, 4000, 8000];
const FORESEEN_MS = 1000;
/** How many blocked issues are read in full only to show why they are. Each is read before anything is done to it. */
const EXPLAINED = 50;

/** The run's copy of the issues in its scope. */
export class Mirror {
  readonly #connection: Connection;
  readonly #scope: Scope;
  readonly #judge: Judge;
  /** Replies can overtake each other, so each value bears the number of the read that it came from. */
  readonly #slots = new Map<number, { read: number; entry?: Entry }>();
  #target: { read: number; value: Target } = { read: 0, value: {} };
  #reads = 0;
  #reloaded = false;
  readonly #written = new Map<number, Effect[]>();
  readonly #foreseen = new LRUCache<number, Entry>({ max: 100, ttl: FORESEEN_MS });
  readonly #spared = new Set<number>();
  /** What each task that was handed out was made from. */
  readonly #origins = new WeakMap<Task, Entry>();

  constructor(connection: Connection, scope: Scope, judge: Judge) {
    this.#connection = connection;
    this.#scope = scope;
    this.#judge = judge;
  }

  get target(): Target {
    return this.#target.value;
  }

  /** A closed issue is among them only while its merged branch is left to delete. */
  get entries(): Entry[] {
    const isLive = ({ issue, change, branch }: Entry): boolean =>
      !issue.closed || (change?.state === "merged" && branch.head === change.head && !this.#spared.has(issue.number));
    return [...this.#slots.values()].flatMap(({ entry }) => (entry && isLive(entry) ? entry : []));
  }

  /** The issues that Ralph has written to since it last read them. */
  get written(): number[] {
    return [...this.#written.keys()];
  }

  get(number: number): Entry | undefined {
    return this.#slots.get(number)?.entry;
  }

  rules(): Promise<Rules> {
    return this.#judge.rules(this.target);
  }

  /** Reads all open issues in outline, and returns the numbers of those that must be read in full. */
  async reload(): Promise<number[]> {
    const scope = this.#scope;
    if (this.#reloaded) this.#judge.forgetRules();
    this.#reloaded = true;
    if (scope.issue !== undefined) return [scope.issue];
    const read = ++this.#reads;
    const { target, open, branched, ended } = await readOutline(this.#connection, scope.target, listingLabel(scope));
    const entries = await this.#judge.outlines(open);
    // One that the list lacks may only be late there.
    const unlisted = new Set([...branched, ...this.entries.map(({ issue }) => issue.number)]);
    for (const { number } of open) unlisted.delete(number);
    for (const [number, slot] of this.#slots) if (slot.read < read) this.#slots.delete(number);
    this.#keep(read, target, new Map(entries.map((entry) => [entry.issue.number, entry])));

    const ours = entries.filter(({ issue }) => !otherFeature(scope, issue));
    const unclear = ours.filter(
      ({ issue, admitted }) =>
        branched.has(issue.number) || ended.has(issue.number) || (!admitted && admittingLabels(issue).length > 0),
    );
    const blocked = ours.filter(({ issue }) => issue.commented && hasLabel(issue, BLOCKED)).slice(0, EXPLAINED);
    return [...unlisted, ...[...unclear, ...blocked].map(({ issue }) => issue.number)];
  }

  /** Reads these issues in full, and the target. It waits a while for Ralph's own writes to show. */
  async refresh(numbers: Iterable<number>): Promise<Map<number, Entry | undefined>> {
    const { clock, signal } = this.#connection.surroundings;
    const awaited = new Map([...numbers].map((number) => [number, this.#written.get(number)]));
    const entries = await this.#load([...awaited.keys()]);
    const isLate = (number: number): boolean => {
      const entry = entries.get(number);
      return entry !== undefined && !(awaited.get(number) ?? []).every((shows) => shows(entry));
    };
    for (const pause of LAG_PAUSES) {
      const late = [...awaited.keys()].filter(isLate);
      if (late.length === 0) break;
      await clock.sleep(pause, signal);
      for (const [number, entry] of await this.#load(late)) entries.set(number, entry);
    }
    for (const [number, effects] of awaited) if (this.#written.get(number) === effects) this.#written.delete(number);
    return entries;
  }

  async read(number: number): Promise<Entry | undefined> {
    const foreseen = this.#foreseen.get(number);
    this.#foreseen.delete(number);
    return foreseen ?? (await this.refresh([number])).get(number);
  }

  /** The task's issue as GitHub shows it now, for a write that asks whether it has been made. */
  async look({ id }: Task): Promise<Entry | undefined> {
    return (await this.#load([Number(id)])).get(Number(id));
  }

  /** Taking a write that is slow to show for one that was not made would cost an agent call. */
  wrote({ id }: Task, shows: Effect = () => true): void {
    this.#written.set(Number(id), [...(this.#written.get(Number(id)) ?? []), shows]);
  }

  /** Spares the task's next read, where a write's reply has told how it leaves the change. */
  async foresee(task: Task, change: Change): Promise<void> {
    this.#foreseen.set(Number(task.id), { ...(await this.originOf(task)), change });
  }

  /** The task's branch may not be deleted, so it is no reason to list the task again. */
  spare(task: Task): void {
    this.#spared.add(Number(task.id));
    this.wrote(task);
  }

  handOut(task: Task, entry: Entry): Task {
    this.#origins.set(task, entry);
    return task;
  }

  /** The dossier that the task was decided on, whatever has been read since. */
  async originOf(task: Task): Promise<Entry> {
    const known = this.#origins.get(task);
    const entry = known?.history ? known : await this.look(task);
    if (!entry) throw new UserError(`${task.name} has vanished from GitHub.`, "Run the same command again.");
    return entry;
  }

  async pullOf(task: Task): Promise<Pull> {
    const { pull } = await this.originOf(task);
    if (!pull) throw new Error(`${task.name} has no pull request.`);
    return pull;
  }

  async #load(numbers: number[]): Promise<Map<number, Entry | undefined>> {
    const read = ++this.#reads;
    const { target, dossiers } = await readDossiers(this.#connection, this.#scope.target, numbers);
    const covered = dossiers.filter(({ issue }) => covers(this.#scope, issue));
    const entries = new Map<number, Entry | undefined>(numbers.map((number) => [number, undefined]));
    for (const entry of await this.#judge.dossiers(covered, target)) entries.set(entry.issue.number, entry);
    this.#keep(read, target, entries);
    return entries;
  }

  #keep(read: number, value: Target, entries: Map<number, Entry | undefined>): void {
    if (read > this.#target.read) this.#target = { read, value };
    for (const [number, entry] of entries) {
      if (read > (this.#slots.get(number)?.read ?? 0)) this.#slots.set(number, { read, entry });
    }
  }
}
