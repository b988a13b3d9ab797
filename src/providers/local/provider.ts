/** The local provider: task files or one prompt as the backlog, and the checkout's own branches as the forge. */
import type { Clock } from "../../clock.ts";
import type { Project } from "../../config/project.ts";
import { Git } from "../../git/git.ts";
import type { Features, Tracker } from "../../model/prd.ts";
import { LocalTracker } from "./backlog/tracker.ts";
import { LocalFeatures } from "./forge/features.ts";

export { readFeaturePrd, readTaskFileAsPrds } from "./backlog/as-prd.ts";
export { openTaskFiles } from "./backlog/open.ts";
export { openTaskControl } from "./backlog/task-control.ts";
export { openPrompt } from "./prompt/open.ts";

export function openLocalPlanning(project: Project, clock: Clock): { tracker: Tracker; features: Features } {
  const git = new Git(project);
  return { tracker: new LocalTracker(git, project.root, clock), features: new LocalFeatures(git, project) };
}
