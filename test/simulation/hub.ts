/** A forge in memory. Like the real ones, it makes each write safe to repeat and guards nothing but the head. */
import type { Source } from "../../src/model/ports/source.ts";
import type { Change, Check, Note, Task } from "../../src/model/task.ts";
import type { Audit } from "./audit.ts";
import { durationsOf, type History } from "./history.ts";
import { type Objects, passesCi } from "./objects.ts";
import { LOG, TargetCi } from "./target-ci.ts";
import type { VirtualTime } from "./time.ts";

export interface Pull extends Pick<
  Change,
  "number" | "state" | "head" | "draft" | "flagged" | "landed" | "notes" | "basis"
> {
  /** It has a label such as `do-not-merge`. */
  held?: boolean;
  /** When Ralph merged it. */
  byRalph?: { at: number };
  /** Its issue was reopened after the merge. */
  superseded?: boolean;
}

export interface Issue {
  key: string;
  closed: boolean;
  blocked: boolean;
  /** Each rewording and each comment by a maintainer, on the issue or its pull request. */
  words: string[];
  /** When a person last changed it or its pull request. */
  touchedAt?: number;
  needs?: Issue;
  branch?: string;
  pulls: Pull[];
  escalations: string[];
}

const CI_DELAYS = { none: Infinity, prompt: 0, late: 240_000, unannounced: 60_000, absent: Infinity };
const STALE_BLOCK_TIME = 200_000;
const BOT_TIME = 4000;

export const openPull = ({ pulls }: Issue) => pulls.find(({ state }) => state === "open");

export const isRevert = (pull: Pull | undefined) => pull?.basis?.reversal?.kind === "revert";

/** Its merged changes no longer say that it is done. A revert stays in view, since Ralph goes on from it. */
export function reopen(issue: Issue) {
  if (issue.closed) for (const old of issue.pulls) old.superseded ||= old.state === "merged" && !isRevert(old);
  issue.closed = false;
}

export class Hub {
  readonly issues: Issue[] = [];
  /** Every commit that the target has been at, oldest first. */
  readonly heads: string[] = [];
  /** When a person last removed commits from the target. */
  rewrittenAt = -Infinity;
  readonly #firstSeen = new Map<string, number>();
  readonly targetCi = new TargetCi(this);
  readonly #runs = new Map<string, { attempt: number; at: number }>();

  constructor(
    readonly objects: Objects,
    readonly time: VirtualTime,
    readonly audit: Audit,
    readonly history: History,
  ) {
    this.target = objects.make({
      tree: objects.tree({ shared: "start", rule: "kept", "test/rule": "strict" }),
      parents: [],
    });
    for (const [index, needs] of history.tasks.slice(0, history.scope.endsWith("prompt") ? 1 : undefined).entries()) {
      const dependency = needs === undefined ? undefined : this.issues[needs];
      this.issues.push({
        key: `t${index}`,
        closed: false,
        blocked: false,
        words: [],
        needs: dependency,
        pulls: [],
        escalations: [],
      });
    }
  }

  get target() {
    return this.heads.at(-1)!;
  }

  set target(commit) {
    this.heads.push(commit);
    this.targetCi.pushed(commit);
  }

  moveBranch(issue: Issue, commit: string) {
    issue.branch = commit;
    const pull = openPull(issue);
    if (pull) pull.head = commit;
  }

  /** False where it conflicts. */
  squash(issue: Issue, pull: Pull) {
    const { tree, conflicts } = this.objects.combine(this.target, pull.head);
    if (conflicts.length > 0) return false;
    this.target = this.objects.make({ tree, parents: [this.target] });
    Object.assign(pull, { state: "merged", landed: this.target });
    if (this.history.rules.closesOnMerge)
      Object.assign(issue, { closed: issue.closed || !isRevert(pull), branch: undefined });
    return true;
  }

  /** The checks that will run on the commit, whether or not they have started. */
  dueChecks(commit: string): Check[] {
    const delay = CI_DELAYS[this.history.rules.ci];
    if (delay === Infinity) return [];
    const run = this.#runs.get(commit) ?? { attempt: 1, at: this.time.now() + delay };
    this.#runs.set(commit, run);
    const result = passesCi(this.objects.files(commit)) ? "passed" : "failed";
    return [
      {
        id: `${commit}/${run.attempt}`,
        name: "ci",
        state: this.time.now() - run.at < durationsOf(this.history).ci ? "pending" : result,
      },
    ];
  }

  /** The checks that the forge shows. */
  checks(commit: string): Check[] {
    const due = this.dueChecks(commit);
    return this.history.rules.ci === "unannounced" && this.time.now() < this.#runs.get(commit)!.at ? [] : due;
  }

  #task(issue: Issue): Task {
    const { key, words, closed, blocked, needs, branch, pulls } = issue;
    const pull = pulls.at(-1);
    return {
      key,
      id: key,
      name: key,
      title: key,
      closed,
      revision: words.join(),
      inAnyOrder: true,
      hold: blocked ? { kind: "person", why: "It is blocked.", next: "Unblock it." } : undefined,
      dependencies: needs ? [{ key: needs.key, name: needs.key, state: needs.closed ? "met" : "open" }] : [],
      target: { name: "main", head: this.target },
      branch: {
        name: key,
        head: branch,
        spent: pull?.state !== "open" && pull?.head === branch && branch !== undefined,
      },
      change: pull && !pull.superseded ? this.#change(pull) : undefined,
      merges: pulls.flatMap(({ number, landed, basis }) =>
        landed ? { number, commit: landed, reversal: basis?.reversal } : [],
      ),
    };
  }

  #mergeability({ head }: Pull): Change["mergeability"] {
    const { upToDate, staleBlock } = this.history.rules;
    if (upToDate && !this.objects.has(head, this.target)) return "behind";
    if (!this.#firstSeen.has(head)) this.#firstSeen.set(head, this.time.now());
    return staleBlock && this.time.now() - this.#firstSeen.get(head)! < STALE_BLOCK_TIME ? "blocked" : "clear";
  }

  #change(pull: Pull): Change {
    const { ci } = this.history.rules;
    const mergeability = this.#mergeability(pull);
    const checks = this.checks(pull.head);
    const uncertainChecks = ci !== "none" && checks.length === 0 ? ["ci"] : [];
    const objection = pull.held ? { why: "It is labelled do-not-merge.", next: "Remove the label." } : undefined;
    return { ...pull, notes: [...pull.notes], base: "main", checks, uncertainChecks, objection, mergeability };
  }

  #issue = ({ key }: { key: string }) => this.issues.find((issue) => issue.key === key)!;
  #pull = (task: Task) => this.#issue(task).pulls.find(({ number }) => number === task.change?.number);

  #note(pull: Pull | undefined, note: Note) {
    if (pull && !pull.notes.some(({ id }) => id === note.id)) pull.notes.push(note);
  }

  backlog: Source["backlog"] = {
    list: async () =>
      this.issues
        .filter(
          (issue) =>
            !issue.closed ||
            openPull(issue)?.basis?.reversal ||
            (issue.branch && issue.pulls.at(-1)?.state === "merged"),
        )
        .map((issue) => this.#task(issue)),
    read: async (key) => this.#task(this.#issue({ key })),
    brief: async (task) => ({ body: this.#issue(task).words.join(" "), comments: [] }),
    close: async (task) => void (this.#issue(task).closed = true),
    reopen: async (task) => reopen(this.#issue(task)),
    unblock: async (task) => {
      for (const pull of this.#issue(task).pulls) pull.flagged = false;
    },
    escalate: async (task, { id, why }) => {
      const [issue, pull] = [this.#issue(task), this.#pull(task)];
      if (!issue.escalations.includes(id)) issue.escalations.push(id);
      issue.blocked = true;
      if (pull) pull.flagged = true;
      this.#note(pull, { kind: "escalation", id, text: why });
    },
  };

  forge: Source["forge"] = {
    fetch: async () => {},
    push: async (task, commit) => {
      const issue = this.#issue(task);
      if (issue.branch !== task.branch.head && issue.branch !== commit) return { kind: "moved" };
      this.moveBranch(issue, commit);
      return { kind: "done" };
    },
    open: async (task, _description, basis) => {
      const issue = this.#issue(task);
      if (openPull(issue) || !issue.branch) return;
      const number = issue.pulls.length + 1;
      issue.pulls.push({ number, state: "open", head: issue.branch, draft: true, flagged: false, basis, notes: [] });
    },
    describe: async () => {},
    post: async (task, note) => this.#note(this.#pull(task), note),
    markReady: async (task) => void (this.#pull(task)!.draft = false),
    merge: async (task, landing) => {
      const [issue, pull] = [this.#issue(task), this.#pull(task)!];
      const [before, found] = [this.target, { ...issue }];
      const movable =
        pull.state === "open" && pull.head === landing.head && this.#change(pull).mergeability === "clear";
      if (!movable || !this.squash(issue, pull)) return { kind: "moved" };
      pull.byRalph = { at: this.time.now() };
      this.audit.landed(this, { issue: found, landing, pull, before });
      return { kind: "merged", commit: this.target };
    },
    dequeue: async () => {},
    withdraw: async (task) => {
      const pull = this.#pull(task)!;
      if (pull.state === "open") pull.state = "closed";
    },
    mergesSince: async (commit) => {
      const { log } = this.targetCi;
      return log.slice(0, log.indexOf(commit) + 1).flatMap((each) => this.targetCi.mergeOf(each) ?? []);
    },
    deleteBranch: async (task, beforePush) => {
      beforePush?.();
      const issue = this.#issue(task);
      if (issue.branch === task.branch.head) issue.branch = undefined;
    },
  };

  ci: Source["ci"] = {
    followTarget: async () => this.targetCi.follow(),
    explain: async (failed) =>
      failed.map((check) => ({ checks: [check], text: check.name === "e2e" ? LOG : "Untidy." })),
    rerun: async (failed) => {
      for (const [commit = "", attempt, onTarget] of failed.map(({ id }) => id.split("/"))) {
        if (onTarget) this.targetCi.rerun(commit);
        else this.#runs.set(commit, { attempt: Number(attempt) + 1, at: this.time.now() });
      }
      return true;
    },
  };

  /** Of four commits, it is silent on one, has findings on one and approves two. */
  bot: Source["bot"] = {
    ask: async (task) => {
      const [pull, commit] = [this.#pull(task)!, task.change!.head];
      const earlier = pull.notes.filter((note) => note.kind === "verdict" && note.bot && note.commit !== commit);
      this.audit.require(earlier.length < 2, `Overspent: a third review was bought for ${task.key}.`);
      const mood = Number(commit.slice(1)) % 4;
      if (mood === 0) return { kind: "asked" };
      void this.time.sleep(BOT_TIME).then(() => {
        if (mood > 1) this.audit.approved(task.key, commit);
        this.#note(pull, { kind: "verdict", id: `bot-${commit}`, commit, approved: mood > 1, bot: true, text: commit });
      });
      return { kind: "asked" };
    },
  };
}
