import pLimit from "p-limit";
import type { Project } from "../../../config/project.ts";
import { UserError } from "../../../errors.ts";
import { branchHead, resolveCommit } from "../../../git/commits.ts";
import type { Git } from "../../../git/git.ts";
import { featureBranch } from "../../../model/feature-branch.ts";
import type { Feature, Pushed } from "../../../model/ports/source.ts";
import type { Commit } from "../../../model/task.ts";
import { checkedOutBranch, moveBranch } from "./branches.ts";
import { type BranchUpdate, moveKeepingEdits } from "./merge-with-edits.ts";

/** What `status` reports as the head of a branch that has no commit yet. */
const UNBORN = "0".repeat(40);

/** The local branch that work lands on. */
export class LocalTarget {
  readonly name: string;
  readonly feature?: Feature;
  readonly #oneAtATime = pLimit(1);

  private constructor(
    private readonly git: Git,
    private readonly root: string,
    private readonly base: string,
    label: string | undefined,
    private readonly write: boolean,
  ) {
    this.name = label === undefined ? base : featureBranch(label);
    if (label === undefined) return;
    this.feature = {
      label,
      branch: this.name,
      read: async () => ({ base: { name: base, head: await this.baseHead() }, head: await branchHead(git, this.name) }),
      push: (commit, expected) => this.#oneAtATime(() => moveBranch(git, this.name, commit, expected)),
    };
  }

  /** The checked-out branch, or with a label `feat/<label>`. Only a run that will `write` needs a usable one. */
  static async open(
    git: Git,
    { root, config }: Project,
    { label, write }: { label?: string; write: boolean },
  ): Promise<LocalTarget> {
    if (
      label !== undefined &&
      (await git.attempt(["check-ref-format", `refs/heads/${featureBranch(label)}`])).exitCode !== 0
    ) {
      throw new UserError(
        `${featureBranch(label)} cannot be a branch's name.`,
        "Use a label of letters, digits and hyphens.",
      );
    }
    const base = (label === undefined ? undefined : config.base) ?? (await checkedOutBranch(git));
    if (write && base === undefined) {
      const fix = "Switch to a branch, or start one here with `git switch -c NAME`.";
      throw new UserError("No branch is checked out, so work has nowhere to land.", fix);
    }
    const target = new LocalTarget(git, root, base ?? "HEAD", label, write);
    await target.baseHead();
    return target;
  }

  /** For a feature whose branch does not exist yet, this is the head of its base. */
  async head(): Promise<Commit> {
    return (this.feature && (await branchHead(this.git, this.name))) ?? this.baseHead();
  }

  async baseHead(): Promise<Commit> {
    const base = this.base;
    const head =
      (await resolveCommit(this.git, base === "HEAD" ? base : `refs/heads/${base}`)) ??
      (this.feature && (await resolveCommit(this.git, `refs/remotes/origin/${base}`)));
    if (head) return head;
    if ((await checkedOutBranch(this.git)) !== base) {
      throw new UserError(`There is no branch called ${base}.`, "Create it, or correct `base` in ralph.toml.");
    }
    if (!this.write) return UNBORN;
    throw new UserError(
      `${base} has no commit yet, and the agent sees only what is committed.`,
      'Make the first one: git add --all && git commit --allow-empty --message "Start"',
    );
  }

  /** Moves the branch to the commit that `build` makes from its head. If `build` makes none, the result is `moved`. */
  advance(build: (head: Commit) => Promise<BranchUpdate | undefined>): Promise<Pushed> {
    return this.#oneAtATime(async () => {
      const from = await branchHead(this.git, this.name);
      const to = await build(from ?? (await this.baseHead()));
      return to ? moveKeepingEdits({ git: this.git, root: this.root }, this.name, to, from) : { kind: "moved" };
    });
  }
}
