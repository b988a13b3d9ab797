import { join } from "node:path";
import type { Project } from "../config/project.ts";
import { listeningSockets, privatePaths, projectPaths, sharedWithWorktrees } from "./hidden-paths.ts";
import { ownFolders } from "./home.ts";
import { homesOf, realPath, within } from "./paths.ts";
import type { Job } from "./sandbox.ts";
import { holdsAny, FileView } from "./file-view.ts";

/** Where HOME is inside: where it is outside, so that the paths in tools and their settings hold. */
export const homeInside = (env: NodeJS.ProcessEnv): string => homesOf(env)[0] ?? "/home/ralph";

/** Decides what a job sees. Every kind of sandbox enforces this one view in its own way. */
export function fileViewFor(project: Project, job: Job, tools: readonly string[]): FileView {
  const { env, config, gitDir, stateDir } = project;
  const [secret, ours] = [privatePaths(env), projectPaths(project)];
  const view = new FileView();

  view.hide(secret);
  for (const path of ours) view.add({ kind: "sealed", path });
  for (const folder of ownFolders(project, job)) {
    view.add({ kind: "own", path: join(homeInside(env), folder.name), source: folder.source });
  }

  // A PATH entry such as /tmp or the checkout is no reason to show all of it.
  const guarded = [...secret, ...ours];
  const closed = [gitDir, stateDir].map((path) => realPath(path) ?? path);
  const fit = (path = "/"): boolean => !holdsAny(path, guarded) && !closed.some((folder) => within(folder, path));
  view.show("read", [...tools.filter((tool) => fit(realPath(tool))), ...sharedWithWorktrees(gitDir)]);
  view.hide(listeningSockets().filter((socket) => view.mountAt(socket) === undefined));

  view.show("read", [...(job.read ?? []), ...(job.agent?.read ?? []), ...config.sandboxAllow.read]);
  view.show("write", [...(job.agent?.write ?? []), ...config.sandboxAllow.write]);

  // The job's folder is a mount of its own, so that it is read-only even inside a folder that may be written to.
  const [kind, cwd] = [job.readOnly ? "read" : "write", realPath(job.cwd) ?? job.cwd] as const;
  view.add({ kind, path: cwd, source: cwd });
  view.show(kind, [job.cwd]);
  return view;
}
