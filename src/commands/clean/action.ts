import type { Clock } from "../../clock.ts";
import type { Project } from "../../config/project.ts";
import type { Git } from "../../git/git.ts";

export interface CleanContext {
  project: Project;
  git: Git;
  clock: Clock;
  signal: AbortSignal;
}

/** Something to tidy up. */
export interface CleanAction {
  /** It is done only if a second look, after the user has agreed, words it the same. */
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
