import { join } from "node:path";
import type { Project } from "../config/project.ts";
import { listeningSockets, privatePlaces, projectPlaces, sharedWithWorktrees } from "./hidden.ts";
import { ownFolders } from "./home.ts";
import { homesOf, real, within } from "./paths.ts";
import type { Job } from "./sandbox.ts";
import { holdsAny, View } from "./view.ts";

/** Where HOME is inside: where it is outside, so that the paths in tools and their settings hold. */
export const homeInside = (env: NodeJS.ProcessEnv): string => homesOf(env)[0] ?? "/home/ralph";

/** Decides what a job sees. Every kind of sandbox enforces this one view in its own way. */
export function layOut(project: Project, job: Job, tools: readonly string[]): View {
  const { env, config, gitDir, stateDir } = project;
  const [secret, ours] = [privatePlaces(env), projectPlaces(project)];
  const view = new View();

  view.hide(secret);
  for (const path of ours) view.add({ kind: "sealed", path });
  for (const folder of ownFolders(project, job)) {
    view.add({ kind: "own", path: join(homeInside(env), folder.name), source: folder.source });
  }

  // A PATH entry such as /tmp or the checkout is no reason to show all of it.
  const guarded = [...secret, ...ours];
  const closed = [gitDir, stateDir].map((path) => real(path) ?? path);
  const fit = (path = "/"): boolean => !holdsAny(path, guarded) && !closed.some((folder) => within(folder, path));
  view.show("read", [...tools.filter((tool) => fit(real(tool))), ...sharedWithWorktrees(gitDir)]);
  view.hide(listeningSockets().filter((socket) => view.over(socket) === undefined));

  view.show("read", [...(job.read ?? []), ...(job.grant?.read ?? []), ...config.sandboxAllow.read]);
  view.show("write", [...(job.grant?.write ?? []), ...config.sandboxAllow.write]);

  // The job's folder is a mount of its own, so that it is read-only even inside a folder that may be written to.
  const [kind, cwd] = [job.readOnly ? "read" : "write", real(job.cwd) ?? job.cwd] as const;
  view.add({ kind, path: cwd, source: cwd });
  view.show(kind, [job.cwd]);
  return view;
}
