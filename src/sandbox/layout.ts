import { APP_KEY_FILE } from "../config/app-variables.ts";
import type { Project } from "../config/project.ts";
import { listeningSockets, privatePaths, projectPaths, sharedWithWorktrees } from "./hidden-paths.ts";
import { homeFor } from "./home.ts";
import { existingPaths, homesOf, realPath, folderHolds } from "./paths.ts";
import type { Job } from "./sandbox.ts";
import { FileView } from "./file-view.ts";

/** HOME has the same path inside as outside, so that the paths in tools and their settings stay valid. */
export const homeInside = (env: NodeJS.ProcessEnv): string => homesOf(env)[0] ?? "/home/ralph";

/** Decides what a job sees. Every kind of sandbox enforces this one view in its own way. */
export function fileViewFor(project: Project, job: Job, tools: readonly string[]): FileView {
  const { env, config, gitDir, stateDir } = project;
  const [userPaths, ralphPaths] = [privatePaths(env), projectPaths(project)];
  const view = new FileView();

  view.hide(userPaths);
  for (const path of ralphPaths) view.add({ kind: "hidden-read-only", path });
  view.add({ kind: "home", path: homeInside(env), source: homeFor(project, job) });

  // A PATH entry such as /tmp or the checkout is no reason to show all of it.
  const hidden = [...userPaths, ...ralphPaths];
  const closed = [gitDir, stateDir].map((path) => realPath(path) ?? path);
  const mayShow = (path = "/"): boolean =>
    !hidden.some((inner) => folderHolds(path, inner)) && !closed.some((folder) => folderHolds(folder, path));
  view.show("read", [...tools.filter((tool) => mayShow(realPath(tool))), ...sharedWithWorktrees(gitDir)]);
  view.hide(listeningSockets().filter((socket) => view.mountAt(socket) === undefined));

  view.show("read", [...(job.read ?? []), ...(job.agent?.read ?? []), ...config.sandboxAllow.read]);
  view.show("write", [...(job.agent?.write ?? []), ...config.sandboxAllow.write]);
  // A GitHub App's key stays hidden even in a folder that is allowed.
  view.hide(existingPaths([env[APP_KEY_FILE]?.trim()]));

  // The job's folder is a mount of its own, so that it is read-only even inside a folder that may be written to.
  const [kind, cwd] = [job.readOnly ? "read" : "write", realPath(job.cwd) ?? job.cwd] as const;
  view.add({ kind, path: cwd, source: cwd });
  view.show(kind, [job.cwd]);
  return view;
}
