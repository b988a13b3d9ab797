import { LRUCache } from "lru-cache";
import { UserError } from "../../../errors.ts";
import type { Change, Task } from "../../../model/task.ts";
import type { Connection } from "../connect.ts";
import type { BranchRules } from "../forge/branch-rules.ts";
import { BLOCKED, hasLabel } from "../../shared/labels.ts";
import { readIssueDetails, readOverview } from "../read/issues.ts";
import { sharedReads } from "../read/shared-reads.ts";
import type { Pull, TargetBranch } from "../read/types.ts";
import { admittingLabels } from "../trust/strangers-issues.ts";
import type { AssessedIssue, IssueAssessor } from "./issue-to-task.ts";
import { covers, listingLabel, otherFeature, type IssueScope } from "./scope.ts";
import { stopwatch } from "../../../clock.ts";

/** Whether one of Ralph's writes is visible in an issue as it was read. */
export type ShowsWrite = (entry: AssessedIssue) => boolean;

/** The pauses between reads that do not yet show one of Ralph's own writes. */
const LAG_PAUSES = [250, 500, 1000, 2000, 4000, 8000];
const PRIMED_MS = 1000;
const DELAYED_MS = 20_000;
const DELAYED_TRIES = 3;
/** At most this many issues are read in full just so that `status` can say why they are blocked, or what is withheld. */
const READ_FOR_STATUS = 50;

/** The run's copy of the issues in its scope. */
export class IssueCache {
  /** Replies can arrive out of order, so each value carries the sequence number of the read that gave it. */
  readonly #slots = new Map<number, { read: number; entry?: AssessedIssue }>();
  #target: { read: number; value: TargetBranch } = { read: 0, value: {} };
  #reads = 0;
  #reloaded = false;
  #finishedChildren = new Map<number, number[]>();
  readonly #written = new Map<number, ShowsWrite[]>();
  readonly #primed = new LRUCache<number, AssessedIssue>({ max: 100, ttl: PRIMED_MS });
  readonly #keptBranches = new Set<number>();
  readonly #lastRead = new LRUCache<number, AssessedIssue>({ max: 200 });
  readonly #loadOne = sharedReads((numbers: number[]) => this.#loadAll(numbers));

  constructor(
    private readonly connection: Connection,
    private readonly scope: IssueScope,
    private readonly assessor: IssueAssessor,
  ) {}

  get target(): TargetBranch {
    return this.#target.value;
  }

  /** The open issues, and closed ones whose merged branch is still to be deleted or whose merge is being reverted. */
  get entries(): AssessedIssue[] {
    const isLive = ({ issue, change, branch }: AssessedIssue): boolean =>
      !issue.closed ||
      (change?.state === "open" && change.basis?.reversal !== undefined) ||
      (change?.state === "merged" && branch.head === change.head && !this.#keptBranches.has(issue.number));
    return [...this.#slots.values()].flatMap(({ entry }) => (entry && isLive(entry) ? entry : []));
  }

  /** The issues that Ralph has written to since it last read them. */
  get written(): number[] {
    return [...this.#written.keys()];
  }

  get(number: number): AssessedIssue | undefined {
    return this.#slots.get(number)?.entry;
  }

  /** For each issue that trusted issues name as their parent, the numbers of those, open or done. */
  childrenByParent(): Map<number, Set<number>> {
    const found = new Map<number, Set<number>>();
    const add = (parent: number, children: readonly number[]): void => {
      for (const child of children)
        if (child !== parent) found.set(parent, (found.get(parent) ?? new Set()).add(child));
    };
    for (const [parent, children] of this.#finishedChildren) add(parent, children);
    for (const { entry } of this.#slots.values()) {
      if (!entry?.admitted) continue;
      const { issue, parentLink, children } = entry;
      add(issue.number, children);
      if (parentLink && !parentLink.repo && !issue.dropped) add(parentLink.number, [issue.number]);
    }
    return found;
  }

  rules(): Promise<BranchRules> {
    return this.assessor.rules(this.target);
  }

  freshRules(): Promise<BranchRules> {
    this.assessor.forgetRules();
    return this.rules();
  }

  /** Reads a summary of every open issue, and returns the numbers of those that must be read in full. */
  async reload(): Promise<number[]> {
    const { scope } = this;
    if (this.#reloaded) this.assessor.forgetRules();
    this.#reloaded = true;
    if (scope.issues) return [...scope.issues];
    const read = ++this.#reads;
    const { target, open, finished, branched, ended } = await readOverview(
      this.connection,
      scope.target,
      listingLabel(scope),
    );
    const entries = await this.assessor.fromSummaries(open);
    this.#finishedChildren = await this.assessor.childrenByParent(finished);
    // An issue that is missing from the list may still be open, since the list can lag.
    const unlisted = new Set([...branched, ...this.entries.map(({ issue }) => issue.number)]);
    for (const { number } of open) unlisted.delete(number);
    for (const [number, slot] of this.#slots) if (slot.read < read) this.#slots.delete(number);
    this.#keep(read, target, new Map(entries.map((entry) => [entry.issue.number, entry])));

    const ours = entries.filter(({ issue }) => !otherFeature(scope, issue));
    const unclear = ours.filter(
      ({ issue, admitted }) =>
        [branched, ended, this.#lastRead].some((numbers) => numbers.has(issue.number)) ||
        (!admitted && admittingLabels(issue).length > 0),
    );
    const discussed = ours.filter(({ issue, hold }) => issue.commentCount > 0 && hold?.kind !== "ignored");
    const blocked = discussed.filter(({ issue }) => hasLabel(issue, BLOCKED));
    const long = discussed.filter(({ issue }) => issue.commentCount > issue.commenters.length);
    // A run reads every blocked issue, since any of them may have been answered.
    const wanted = this.connection.write ? blocked : [...new Set([...blocked, ...long])].slice(0, READ_FOR_STATUS);
    return [...unlisted, ...[...unclear, ...wanted].map(({ issue }) => issue.number)];
  }

  /** Reads these issues in full, and the target. It waits a while for Ralph's own writes to show. */
  async refresh(numbers: Iterable<number>): Promise<Map<number, AssessedIssue | undefined>> {
    const { clock, signal } = this.connection.options;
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

  async read(number: number): Promise<AssessedIssue | undefined> {
    const primed = this.#primed.get(number);
    this.#primed.delete(number);
    const entry = primed ?? (await this.#withoutDelay(() => this.refresh([number]))).get(number);
    this.#lastRead.set(number, entry);
    return entry;
  }

  /** The task's issue as GitHub shows it now, without waiting for Ralph's own writes to show. */
  async readNow({ id }: Task): Promise<AssessedIssue | undefined> {
    return this.#withoutDelay(() => this.#loadOne(Number(id)));
  }

  /**
   * Makes the next read wait until a write shows. Mistaking a slow write for a missing one would cost an agent call.
   */
  expectWrite({ id }: Task, shows: ShowsWrite = () => true): void {
    this.#written.set(Number(id), [...(this.#written.get(Number(id)) ?? []), shows]);
  }

  /** Answers the task's next read without a request, where the reply to a write has given the change's new state. */
  async primeNextRead(task: Task, change: Change): Promise<void> {
    this.#primed.set(Number(task.id), { ...(await this.detailsOf(task)), change });
  }

  /** Makes the task read as blocked for a while, since GitHub has refused to merge `head`. */
  confirmBlock(task: Task, head: string): void {
    this.assessor.confirmedBlocks.add(head);
    this.expectWrite(task);
  }

  /** Stops listing a closed task whose branch GitHub refuses to delete. */
  keepBranch(task: Task): void {
    this.#keptBranches.add(Number(task.id));
    this.expectWrite(task);
  }

  /** The issue as `read` last returned it, which is what the task's current step was decided on. */
  async detailsOf(task: Task): Promise<AssessedIssue> {
    const entry = this.#lastRead.get(Number(task.id)) ?? (await this.readNow(task));
    if (!entry)
      throw new UserError(`${task.name} has vanished from GitHub.`, "Run the same command again.", {
        concernsOneTask: true,
      });
    return entry;
  }

  async pullOf(task: Task): Promise<Pull> {
    const { pull } = await this.detailsOf(task);
    if (!pull) throw new Error(`${task.name} has no pull request.`);
    return pull;
  }

  /** Repeats a read that was held up, as by an outage between two of its requests: its first answers are old by now. */
  async #withoutDelay<T>(read: () => Promise<T>): Promise<T> {
    const { clock } = this.connection.options;
    for (let tries = 1; ; tries++) {
      const elapsed = stopwatch(clock);
      const result = await read();
      if (elapsed() < DELAYED_MS || tries === DELAYED_TRIES) return result;
    }
  }

  /** The lanes' reads of single issues share queries. A long read stays apart, since it would make their answers old. */
  async #load(numbers: number[]): Promise<Map<number, AssessedIssue | undefined>> {
    const [only] = numbers;
    if (only === undefined || numbers.length > 1) return this.#loadAll(numbers);
    return new Map([[only, await this.#loadOne(only)]]);
  }

  async #loadAll(numbers: number[]): Promise<Map<number, AssessedIssue | undefined>> {
    const read = ++this.#reads;
    // A task's parent is part of its revision. Where it is known, the same query reads it.
    const parents = numbers.flatMap((number) => this.get(number)?.parent?.number ?? []);
    const wanted = [...new Set([...parents, ...numbers])];
    const { target, details } = await readIssueDetails(this.connection, this.scope.target, wanted);
    const entries = new Map<number, AssessedIssue | undefined>(numbers.map((number) => [number, undefined]));
    const covered = details.filter(({ issue }) => entries.has(issue.number) && covers(this.scope, issue));
    for (const entry of await this.assessor.fromDetails(covered, details, target))
      entries.set(entry.issue.number, entry);
    this.#keep(read, target, entries);
    return entries;
  }

  #keep(read: number, value: TargetBranch, entries: Map<number, AssessedIssue | undefined>): void {
    if (read > this.#target.read) this.#target = { read, value };
    for (const [number, entry] of entries) {
      if (read > (this.#slots.get(number)?.read ?? 0)) this.#slots.set(number, { read, entry });
    }
  }
}
