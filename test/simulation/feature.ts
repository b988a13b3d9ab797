/** In a feature's night, the hub's target is the feature's branch, and this holds its base and its pull request. */
import type { Feature, FeatureProposal } from "../../src/model/ports/source.ts";
import type { Hub } from "./hub.ts";
import type { Files } from "./objects.ts";

export class FeatureBranch {
  base: string;
  /** Until the branch exists, the hub's target follows the base. */
  exists = false;
  #proposed = false;

  constructor(readonly hub: Hub) {
    this.base = hub.target;
  }

  /** The branch has work of its own, and no pull request. */
  get isOwed() {
    const { objects, target } = this.hub;
    return !this.#proposed && objects.combine(this.base, target).tree !== objects.draft(this.base).tree;
  }

  pushToBase(files: Files) {
    const { objects, audit } = this.hub;
    this.base = objects.edit(this.base, { ...files, [audit.work()]: "by hand" });
    if (!this.exists) this.hub.target = this.base;
  }

  branch: Pick<Feature, "read" | "push"> = {
    read: async () => ({ base: { name: "base", head: this.base }, head: this.exists ? this.hub.target : undefined }),
    push: async (commit, expected) => {
      const { objects, audit, target } = this.hub;
      if (expected !== (this.exists ? target : undefined)) return { kind: "moved" };
      const isTested = objects.has(this.base, commit) || audit.hasPassed(objects.draft(commit).tree);
      audit.require(isTested, "Ungated: the base was merged into the feature without the gate.");
      audit.require(!this.exists || objects.has(commit, target), "Undone: the feature's branch lost commits.");
      audit.seen.add(objects.has(this.base, commit) ? "a new feature branch" : "a base merged into a feature");
      this.exists = true;
      this.hub.target = commit;
      return { kind: "done" };
    },
  };

  proposal: FeatureProposal = {
    find: async () => (this.#proposed ? { number: 1, url: "pull", state: "open" } : undefined),
    outline: async () => ({ title: "", body: "", tasks: [] }),
    open: async () => {
      this.#proposed = true;
      return "pull";
    },
  };
}
