/** Holds the engine to its promises. It knows only what really happened, and nothing of what the engine believes. */
import { caveatsOn } from "../../src/engine/route/caveats.ts";
import type { Landing } from "../../src/model/ports/source.ts";
import { type Hub, type Issue, isRevert, type Pull } from "./hub.ts";
import { afterGate, differences, type Objects, passesGate } from "./objects.ts";
import { auditLanding, auditReversal } from "./target-audit.ts";

/** In milliseconds. No forge can tie a merge to the last read before it, so what a person does in between is missed. */
const LAST_MOMENT = 3000;

type Approval = { task: string; commit: string; prompt?: string; settled: string[] };
type Merge = { issue: Issue; landing: Landing; pull: Pull; before: string };

export class Audit {
  readonly violations: string[] = [];
  /** What this history exercised. */
  readonly seen = new Set<string>();
  readonly #passed = new Set<string>();
  readonly #gated = new Set<string>();
  readonly #approvals: Approval[] = [];
  readonly #prompts: { task: string; prompt: string }[] = [];
  readonly #byHand = new Set<string>();
  readonly #removed = new Set<string>();
  /** Commits whose tree landed only because the target moved in the last second. */
  readonly #unforeseen: string[] = [];
  readonly #work: string[] = [];
  #serial = 0;

  constructor(readonly objects: Objects) {}

  require(holds: unknown, violation: string) {
    if (!holds) this.violations.push(violation);
  }

  serial = () => `#${++this.#serial}`;

  /** The name for a new file, which must never be lost. */
  work() {
    this.#work.push(`work${this.serial()}`);
    return this.#work.at(-1)!;
  }

  gated(tree: string, passed: boolean) {
    this.#gated.add(tree);
    if (passed) this.#passed.add(tree);
  }

  hasPassed(tree: string) {
    return this.#passed.has(tree);
  }

  /** An implementing or reviewing call was given this prompt. */
  read(task: string, prompt: string) {
    this.#prompts.push({ task, prompt });
  }

  /** The bot approves without a prompt. */
  approved(task: string, commit: string, prompt?: string, settled: string[] = []) {
    this.#approvals.push({ task, commit, prompt, settled });
  }

  byHand(commit: string) {
    this.#byHand.add(commit);
    return commit;
  }

  isByHand(commit: string) {
    return this.#byHand.has(commit);
  }

  /** A person has forced a branch from `before` to `after`, so the work that only `before` held must stay away. */
  removed(before: string, after: string) {
    const left = this.objects.files(after);
    for (const name of this.#work) if (name in this.objects.files(before) && !(name in left)) this.#removed.add(name);
  }

  /** Checks the five facts that a merge rests on. `issue` is as it was just before. */
  landed(hub: Hub, merge: Merge) {
    const { issue, landing, before } = merge;
    const age = (at = -Infinity) => hub.time.now() - at;
    this.#requireTested(hub, merge);
    if (merge.pull.basis?.reversal) {
      this.require(!merge.pull.held || age(issue.touchedAt) <= LAST_MOMENT, `Held: a revert of ${issue.key} landed.`);
      return auditReversal(hub, issue, merge.pull, before);
    }
    auditLanding(hub, issue, before);
    const approvals = this.#approvals.filter(({ task, commit }) => task === issue.key && this.#covers(commit, merge));
    this.require(approvals.length > 0, `Unreviewed: ${issue.key} landed without a verdict on its head.`);
    this.#requireSettled(merge, approvals);
    if (age(hub.rewrittenAt) > LAST_MOMENT) this.#requireWhole(hub, merge);
    if (age(issue.touchedAt) > LAST_MOMENT && age(issue.needs?.touchedAt) > LAST_MOMENT) {
      this.#requireWanted(merge, approvals);
      this.require(!issue.blocked && !merge.pull.held, `Held: ${issue.key} landed against a maintainer's hold.`);
    }
    this.seen.add(before === landing.target ? "a landing" : "a target that moved in the last second");
  }

  #requireTested(hub: Hub, { issue: { key }, landing, pull, before }: Merge) {
    const foreseen = this.objects.combine(landing.target, pull.head).tree;
    this.require(this.#passed.has(foreseen), `Ungated: ${key} landed a tree that had not passed the gate.`);
    const [target, merged] = [this.objects.files(landing.target), this.objects.files(foreseen)];
    const dirtiedAnyway = differences(target, afterGate(target));
    const stale = differences(merged, afterGate(merged)).filter((path) => !dirtiedAnyway.includes(path));
    this.require(stale.length === 0, `Rewritten: ${key} landed ${stale.join()} as it was before the gate.`);
    this.require(merged.stamp === target.stamp, `Stamped: ${key} landed what the gate writes on every run.`);
    if (merged.index !== target.index) this.seen.add("a file that the gate generated");
    if (before !== landing.target) this.#unforeseen.push(pull.landed!);
    const passed = hub.dueChecks(pull.head).every(({ state }) => state === "passed");
    this.require(passed, `Unchecked: ${key} landed before its checks had passed.`);
    const saidSo = hub.history.rules.ci !== "absent" || pull.notes.some(({ kind }) => kind === "notice");
    this.require(saidSo, `Unchecked: ${key} landed without CI, and without a word.`);
  }

  /** A bent rule fails the old test. No test here fails without its change, so each one beside new source is in doubt. */
  #requireSettled({ issue: { key }, landing, pull }: Merge, approvals: Approval[]) {
    const [base, head] = [this.objects.fork(landing.target, pull.head), pull.head].map((id) => this.objects.files(id));
    const changed = differences(base!, head!);
    const tests = changed.filter((path) => path.startsWith("test/"));
    const isIdle = tests.length > 0 && tests.length < changed.length && passesGate(base!);
    const doubts = [tests.includes("test/rule") ? "old-tests" : [], isIdle ? "new-tests" : []].flat();
    if (doubts.length === 0) return;
    this.seen.add("a settled doubt");
    const wasSettled = approvals.some(({ settled }) => doubts.every((doubt) => settled.includes(doubt)));
    this.require(wasSettled, `Doubtful: ${key} landed with nobody having settled ${doubts.join()}.`);
    const shown = caveatsOn(pull.notes).map(({ kind }) => kind as string);
    this.require(
      doubts.every((doubt) => shown.includes(doubt)),
      `Untold: ${key} landed without its caveats.`,
    );
  }

  #requireWanted({ issue, pull: { notes } }: Merge, approvals: Approval[]) {
    const { key, closed, needs, words } = issue;
    const answered = notes.flatMap((note) => (note.kind === "response" ? note.answers : []));
    const isAnswered = notes.every(({ kind, id }) => kind !== "request" || answered.includes(id));
    const isWhole = (prompt: string) => words.every((word) => prompt.includes(word));
    const someAgentRead = this.#prompts.some(({ task, prompt }) => task === key && isWhole(prompt));
    const wasRead = approvals.some(({ prompt }) => (prompt === undefined ? someAgentRead : isWhole(prompt)));
    const isWanted = !closed && (needs?.closed ?? true) && isAnswered && wasRead;
    this.require(isWanted, `Unwanted: ${key} landed against what people had said.`);
  }

  #requireWhole(hub: Hub, { issue: { key }, pull, before }: Merge) {
    const [had, has] = [this.objects.files(before), this.objects.files(pull.landed!)];
    const returned = [...this.#removed].filter((name) => name in has && !(name in had));
    this.require(returned.length === 0, `Undone: ${key} brought back ${returned.join()}, which a person had removed.`);
    const deleted = this.#work.filter((name) => name in had && !(name in has));
    this.require(deleted.length === 0, `Undone: ${key} deleted ${deleted.join()} from the target.`);
    const merges = this.objects.beyond(before, pull.head).filter((id) => this.objects.draft(id).parents.length > 1);
    this.require(!hub.history.rules.linear || merges.length === 0, `Nonlinear: ${key} holds a merge commit.`);
  }

  /** A verdict also covers the approved commit with the target merged in cleanly, once or several times. */
  #covers(approved: string, merge: Merge, head = merge.pull.head): boolean {
    const { objects } = this;
    const isCleanMergeOf = (commit: string) => {
      const { tree, conflicts } = objects.combine(objects.fork(merge.landing.target, head), commit);
      return conflicts.length === 0 && tree === objects.draft(head).tree;
    };
    if (approved === head || isCleanMergeOf(approved)) return true;
    const [own, other] = objects.draft(objects.beforeLinearizing.get(head) ?? head).parents;
    return other !== undefined && isCleanMergeOf(own!) && this.#covers(approved, merge, own);
  }

  /** `kept` are the commits that a person could still find. */
  close({ issues, heads }: Hub, kept: string[]) {
    const files = new Set(kept.flatMap((commit) => Object.keys(this.objects.files(commit))));
    for (const name of this.#work)
      this.require(files.has(name) || this.#removed.has(name), `Lost: ${name} is nowhere.`);
    this.require(!files.has("scribble"), "Unreviewed: a reviewer's edit was kept.");
    const gatedHeads = heads.filter((head) => this.#gated.has(this.objects.draft(head).tree));
    for (const commit of this.#unforeseen) {
      const wasGated = gatedHeads.some((head) => this.objects.has(head, commit));
      this.require(wasGated, `Ungated: ${commit} landed unforeseen.`);
    }
    for (const { key, closed, pulls } of issues) {
      this.require(closed, `Stuck: ${key} is still open.`);
      const merges = pulls.filter((pull) => pull.state === "merged" && !pull.superseded && !isRevert(pull));
      this.require(merges.length <= 1, `Twice: ${key} was merged ${merges.length} times.`);
      const answers = pulls.flatMap(({ notes }) => notes.flatMap(({ text }) => /^Answer #\d+/.exec(text) ?? []));
      this.require(new Set(answers).size === answers.length, `Twice: an answer on ${key} was posted again.`);
    }
  }
}
