import { isOn } from "../../../git/commits.ts";
import type { Description } from "../../../model/description.ts";
import { commitMessage, splitMessage } from "../../../text/commit-message.ts";
import type { Forge, Landing, Merged, Pushed } from "../../../model/ports/source.ts";
import type { OwnNote } from "../../../model/progress.ts";
import type { TaskMerge } from "../../../model/target.ts";
import type { Basis, Commit, Task } from "../../../model/task.ts";
import { moveBranch } from "./branches.ts";
import type { BranchUpdate } from "./merge-with-edits.ts";
import type { StoredChange } from "./records.ts";
import type { LocalContext } from "./context.ts";
import { lastPushed, mergesOf, readRefs } from "./change-state.ts";

/**
 * Makes the commits that land a change: `commit` holds the gated tree, and the target moves to `tip`. A `tip` beyond
 * `commit` marks the task as done. Undefined if the task is no longer there to be landed.
 */
export type BuildLanding = (
  task: Task,
  landing: Landing,
  change: StoredChange,
) => Promise<({ commit: Commit } & BranchUpdate) | undefined>;

/** A change is a branch and a record, and merging it is one fast-forward of the target. */
export class LocalForge implements Forge {
  constructor(
    private readonly context: LocalContext,
    private readonly buildLanding: BuildLanding,
  ) {}

  /** The local repository has every commit already. */
  async fetch(): Promise<void> {}

  /** No change is ever a draft. */
  async markReady(): Promise<void> {}

  /** There is no merge queue. */
  async dequeue(): Promise<void> {}

  async push(task: Task, commit: Commit): Promise<Pushed> {
    const { actual, head } = await this.#branch(task);
    if (head !== commit && head !== task.branch.head) return { kind: "moved" };
    const pushed = await moveBranch(this.context.git, task.branch.name, commit, actual);
    if (pushed.kind !== "done") return pushed;
    await this.context.records.update(task.key, ({ change }) => {
      if (change?.state !== "open" || change.head === commit) return { published: commit };
      // If the engine saw no change on the task, this record is left over from a crash or a deleted branch.
      return { published: commit, change: task.change ? { ...change, head: commit } : { ...change, state: "dropped" } };
    });
    return pushed;
  }

  async open(task: Task, description: Description, basis: Basis | undefined): Promise<void> {
    const { head } = await this.#branch(task);
    if (!head) throw new Error(`${task.branch.name} has not been pushed.`);
    const base = this.context.target.name;
    await this.context.records.update(task.key, ({ change, earlier = [] }) =>
      change?.state === "open"
        ? {}
        : {
            published: head,
            earlier: change?.state === "merged" ? [...earlier, change] : earlier,
            change: {
              number: (change?.number ?? 0) + 1,
              state: "open",
              base,
              head,
              ...this.#texts(description),
              basis,
              notes: [],
            },
          },
    );
  }

  describe(task: Task, parts: Partial<Description>): Promise<void> {
    return this.context.records.amend(task.key, ({ message, summary }) =>
      this.#texts({ title: parts.title ?? splitMessage(message).subject, body: parts.body ?? summary }),
    );
  }

  post(task: Task, note: OwnNote): Promise<void> {
    return this.context.records.addNote(task.key, note);
  }

  async merge(task: Task, landing: Landing): Promise<Merged> {
    const { git, records, target } = this.context;
    let landed = "";
    const moved = await target.advance(async (head) => {
      const { change } = await records.load(task.key);
      // An earlier call may have moved the target and then crashed.
      if (change?.head === landing.head && change.landing && (await isOn(git, head, change.landing.commit))) {
        landed = change.landing.commit;
        return { tip: head };
      }
      if (change?.state !== "open" || head !== landing.target) return undefined;
      if ((await this.#branch(task)).head !== landing.head) return undefined;
      const made = await this.buildLanding(task, landing, change);
      if (!made) return undefined;
      landed = made.commit;
      const closes = made.tip !== made.commit;
      await records.amend(task.key, () => ({ head: landing.head, landing: { commit: landed, closes } }));
      return made;
    });
    if (moved.kind === "refused") {
      const next = `${moved.next} Then run Ralph again, or take the work yourself: git merge ${task.branch.name}`;
      return { ...moved, next };
    }
    if (moved.kind === "moved") return moved;
    await records.amend(task.key, (change) => (change.landing?.closes ? { state: "merged" } : {}));
    return { kind: "merged", commit: landed };
  }

  withdraw(task: Task): Promise<void> {
    return this.context.records.amend(task.key, () => ({ state: "dropped" }));
  }

  /** A branch that a person merged is left out, since nothing tells which of its commits were the task's. */
  async mergesSince(commit: Commit): Promise<TaskMerge[]> {
    const { git, records, repository, target } = this.context;
    const head = await target.head();
    if (!(await isOn(git, head, commit))) return [];
    const since = (await git.run(["rev-list", "--topo-order", head, `^${commit}`])).split("\n");
    const positions = new Map([...since, commit].map((each, position) => [each, position]));
    const merges: TaskMerge[] = [];
    for (const key of await records.keys()) {
      for (const { head: branch, ...merge } of mergesOf(await records.load(key))) {
        if (!positions.has(merge.commit) || (await isOn(git, merge.commit, branch))) continue;
        const [before] = (await repository.read(merge.commit)).parents;
        if (before) merges.push({ ...merge, key, name: key, before });
      }
    }
    return merges.sort((one, other) => (positions.get(one.commit) ?? 0) - (positions.get(other.commit) ?? 0));
  }

  /** A branch that a person has checked out is not deleted. */
  async deleteBranch(task: Task): Promise<void> {
    const { git, records } = this.context;
    if (task.branch.head) await moveBranch(git, task.branch.name, undefined, task.branch.head);
    await recordMerged(this.context, task);
    await records.update(task.key, () => ({ published: undefined, escalation: undefined }));
    await this.context.instructions.remove(task.key);
  }

  #texts({ title, body }: Description): Pick<StoredChange, "summary" | "message"> {
    const { secrets } = this.context.project;
    const summary = secrets.redact(body);
    return { summary, message: commitMessage(secrets.redact(title), summary) };
  }

  async #branch({ key }: Task): Promise<{ actual?: Commit; head?: Commit }> {
    const refs = (await readRefs(this.context)).of(key);
    return { ...refs, head: await lastPushed(this.context, await this.context.records.load(key), refs) };
  }
}

/** Records that the task's merged change is over, so that opening the task again starts a new one. */
export async function recordMerged({ records }: LocalContext, { key, change }: Task): Promise<void> {
  const commit = change?.landed;
  if (commit) await records.amend(key, () => ({ state: "merged", landing: { commit, closes: true } }));
}
