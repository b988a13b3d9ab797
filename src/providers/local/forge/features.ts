import type { Project } from "../../../config/project.ts";
import { UserError } from "../../../errors.ts";
import { branchHead, isOn } from "../../../git/commits.ts";
import type { Git } from "../../../git/git.ts";
import { GitRepository } from "../../../git/repository.ts";
import { checkedOutBranch, moveBranch } from "./branches.ts";
import { FEATURE_PREFIX, featureBranch, isFeatureBranch } from "../../../model/feature-branch.ts";
import type { Commit } from "../../../model/task.ts";
import { inertText } from "../../../text/inert.ts";
import type { FinishedFeature, Features } from "../../../model/prd.ts";
import { readFeaturePrd } from "../backlog/as-prd.ts";

/** The `feat/*` branches of the checkout. */
export class LocalFeatures implements Features {
  constructor(
    private readonly git: Git,
    private readonly project: Project,
  ) {}

  async waiting(): Promise<string[]> {
    const { head } = await this.#base();
    const listing = [
      "for-each-ref",
      "--format=%(refname:lstrip=3)",
      `--no-merged=${head}`,
      `refs/heads/${FEATURE_PREFIX}`,
    ];
    return (await this.git.run(listing)).split("\n").filter(Boolean);
  }

  async read(label: string): Promise<FinishedFeature> {
    const [git, name] = [this.git, featureBranch(label)];
    const [base, head] = await Promise.all([this.#base(), branchHead(git, name)]);
    if (!head) throw new UserError(`There is no branch ${name}.`, `Build it first: ralph run --local --label ${label}`);
    if (await isOn(git, base.head, head)) {
      throw new UserError(`${base.name} holds all of ${name} already.`, "There is nothing to review.");
    }
    const planned = await readFeaturePrd(git, this.project.root, head, label);
    return {
      ...planned,
      name,
      head,
      base,
      checks: [],
      objections: [],
      async merge(tree) {
        if ((await branchHead(git, name)) !== head) return { kind: "moved" };
        const commit = (await isOn(git, head, base.head))
          ? head
          : await new GitRepository(git).sign(
              { tree, parents: [base.head, head] },
              inertText(`Merge ${name}: ${planned.title}`),
            );
        const moved = await moveBranch(git, base.name, commit, base.head);
        return moved.kind === "done" ? { kind: "merged", commit } : moved;
      },
    };
  }

  /** The branch that features merge into, which is the one that `ralph run --local --label` starts them from. */
  async #base(): Promise<{ name: string; head: Commit }> {
    const name = this.project.config.base ?? (await checkedOutBranch(this.git));
    const head = name && !isFeatureBranch(name) && (await branchHead(this.git, name));
    if (name && head) return { name, head };
    throw new UserError(
      `A feature cannot be merged into ${name ?? "a detached HEAD"}.`,
      "Switch to the branch that it is meant for, or name that as `base` in ralph.toml.",
    );
  }
}
