import type { GitStorage } from "../../runtime/git-storage.ts";

export type CleanContext = GitStorage & { dryRun: boolean; signal: AbortSignal };

/** Something to tidy up. */
export interface CleanAction {
  /** Also identifies the action: after the user agrees, it runs only if a fresh search describes it the same way. */
  what: string;
  act: () => Promise<void>;
}

/** Something that looks like a leftover and has to stay. */
export interface KeptItem {
  what: string;
  why: string;
}

export type CleanItem = CleanAction | KeptItem;

export const isAction = (item: CleanItem): item is CleanAction => "act" in item;
