import type { Pushed } from "../model/ports/source.ts";
import { readOnly } from "../model/read-only.ts";
import type { Commit } from "../model/task.ts";

/** The refs that runners share: a remote's, or for local work the repository's own. Names are full: `refs/heads/x`. */
export interface Refs {
  /** The commit that the ref points at, which is also fetched. */
  read(ref: string): Promise<Commit | undefined>;
  /** The refs under a prefix that ends in a slash. */
  list(prefix: string): Promise<Map<string, Commit>>;
  /** Fetches those of the commits that the repository lacks. */
  fetch(commits: readonly Commit[]): Promise<void>;
  /**
   * Compare and swap. Undefined means that the ref does not exist. If the ref is already at `to`, the result is `done`.
   * With `hurry`, the update may wait a few seconds to share a push with others, until that signal is aborted.
   */
  update(ref: string, to: Commit | undefined, expected: Commit | undefined, hurry?: AbortSignal): Promise<Pushed>;
}

export const readOnlyRefs = (refs: Refs): Refs => readOnly(refs, "read", "list", "fetch");
