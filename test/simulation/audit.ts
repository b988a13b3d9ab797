/** Holds the engine to its promises. It knows only what really happened, and nothing of what the engine believes. */
import type { Landing } from "../../src/model/ports.ts";
import type { Check, Task } from "../../src/model/task.ts";
import type { Issue, Pull } from "./hub.ts";
import type { Objects } from "./objects.ts";

export class Audit {
  readonly violations: string[] = [];
  /** What this history exercised. */
  readonly seen = new Set<string>();
  readonly #passed = new Set<string>();
  readonly #gated = new Set<string>();
  readonly #approved = new Set<string>();
  /** Trees that landed only because the target moved in the last second. */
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

  approved(commit: string) {
    this.#approved.add(commit);
  }

  landed({
    task,
    landing,
    pull,
    before,
    checks,
  }: {
    task: Task;
    landing: Landing;
    pull: Pull;
    before: string;
    checks: Check[];
  }) {
    const { tree } = this.objects.draft(pull.landed!);
    const foreseen = this.objects.combine(task.target.head, pull.head).tree;
    this.require(this.#passed.has(foreseen), `Ungated: ${task.key} landed a tree that had not passed the gate.`);
    if (before !== landing.target) this.#unforeseen.push(tree);
    this.require(this.#hasVerdict(pull.head, before), `Unreviewed: ${task.key} landed without a verdict on its head.`);
    this.require(
      checks.every(({ state }) => state === "passed"),
      `Unchecked: ${task.key} landed before its checks had passed.`,
    );
    const notes = task.change!.notes;
    const answered = notes.flatMap((note) => (note.kind === "response" ? note.answers : []));
    const isWanted = !task.closed && !task.hold && task.dependencies.every(({ state }) => state === "met");
    this.require(
      isWanted && notes.every(({ kind, id }) => kind !== "request" || answered.includes(id)),
      `Unwanted: ${task.key} landed against what people had said.`,
    );
    this.seen.add(before === landing.target ? "a landing" : "a target that moved in the last second");
  }

  /** A clean merge of the target into an approved commit keeps the verdict. */
  #hasVerdict(head: string, target: string): boolean {
    if (this.#approved.has(head)) return true;
    const { tree, parents } = this.objects.draft(head);
    const [own, other] = parents;
    if (!own || !other || !this.objects.has(target, other)) return false;
    const merge = this.objects.combine(other, own);
    return merge.conflicts.length === 0 && merge.tree === tree && this.#hasVerdict(own, target);
  }

  /** `kept` are the commits that a person could still find. */
  close(issues: Issue[], kept: string[]) {
    const files = new Set(kept.flatMap((commit) => Object.keys(this.objects.files(commit))));
    for (const name of this.#work) this.require(files.has(name), `Lost: ${name} is nowhere.`);
    this.require(!files.has("scribble"), "Unreviewed: a reviewer's edit was kept.");
    for (const tree of this.#unforeseen) this.require(this.#gated.has(tree), `Ungated: ${tree} landed unforeseen.`);
    for (const { key, closed, pulls } of issues) {
      this.require(closed, `Stuck: ${key} is still open.`);
      const merges = pulls.filter(({ state, superseded }) => state === "merged" && !superseded);
      this.require(merges.length <= 1, `Twice: ${key} was merged ${merges.length} times.`);
      const answers = pulls.flatMap(({ notes }) => notes.flatMap(({ text }) => /^Answer #\d+/.exec(text) ?? []));
      this.require(new Set(answers).size === answers.length, `Twice: an answer on ${key} was posted again.`);
    }
  }
}
