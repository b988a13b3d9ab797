import type { Pushed } from "../model/ports.ts";
import type { Commit } from "../model/task.ts";

/** The refs that runners share: a remote's, or with no forge the repository's own. Names are in full: `refs/heads/x`. */
export interface Refs {
  /** Where the ref is now. The commit is readable afterwards. */
  read(ref: string): Promise<Commit | undefined>;
  /** The refs under a prefix that ends in a slash. */
  list(prefix: string): Promise<Map<string, Commit>>;
  /** Makes these commits readable. It costs nothing where they are. */
  fetch(commits: readonly Commit[]): Promise<void>;
  /** Compare and swap, where undefined means that the ref does not exist. A ref that is already at `to` is done. */
  update(ref: string, to: Commit | undefined, expected: Commit | undefined): Promise<Pushed>;
}
