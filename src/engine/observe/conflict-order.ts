import type { Repository } from "../../model/ports/repository.ts";
import { type Commit, openChange, type Task } from "../../model/task.ts";
import type { ChangeAhead } from "../route/situation.ts";
import { isUnderWay, type Step } from "../route/step.ts";

interface MovingChange extends ChangeAhead {
  head: Commit;
  paths: ReadonlySet<string>;
}

/** Nothing may be awaited between the two calls, or two changes could each find that none is ahead. */
export interface PlaceInOrder {
  ahead(): ChangeAhead | undefined;
  record(step: Step): void;
}

/** Knows which open changes are on their way to a merge, and so which of them a conflicting change comes after. */
export class ConflictOrder {
  readonly #moving = new Map<string, MovingChange>();

  constructor(private readonly repository: Repository) {}

  async placeOf(task: Task): Promise<PlaceInOrder> {
    const { key, name, target } = task;
    const head = openChange(task)?.head;
    if (!head) return { ahead: () => undefined, record: () => void this.#moving.delete(key) };
    const [{ conflicts }, paths] = await Promise.all([
      this.repository.merge(target.head, head),
      this.repository.changedPaths(target.head, head),
    ]);
    const overlapping = (): MovingChange[] =>
      [...this.#moving.values()].filter(
        (other) => other.key !== key && conflicts.some(({ path }) => other.paths.has(path)),
      );

    // A change that was last seen to merge cleanly may conflict by now, and then it has no more right to go first.
    const clean = new Set<Commit>();
    for (const other of overlapping()) {
      if ((await this.repository.merge(target.head, other.head)).conflicts.length === 0) clean.add(other.head);
    }
    return {
      ahead: () =>
        overlapping().find((other) => other.hadConflict) ?? overlapping().find((other) => clean.has(other.head)),
      record: (step) => {
        const hadConflict = conflicts.length > 0 || (this.#moving.get(key)?.hadConflict ?? false);
        if (isUnderWay(step)) this.#moving.set(key, { key, name, head, paths: new Set(paths), hadConflict });
        else this.#moving.delete(key);
      },
    };
  }

  forget(key: string): void {
    this.#moving.delete(key);
  }

  keepOnly(keys: ReadonlySet<string>): void {
    for (const key of this.#moving.keys()) if (!keys.has(key)) this.forget(key);
  }
}
