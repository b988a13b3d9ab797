/** The sandbox's own homes. Jobs write to them, so Ralph trusts nothing that it finds there. */
import { chmodSync, lstatSync, mkdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import type { Project } from "../config/project.ts";
import type { Job } from "./sandbox.ts";
import { isBindMount, type Mount, type FileView } from "./file-view.ts";

/** Where the sandbox keeps things from run to run. What was built for this machine is no use in a container. */
export const storeOf = ({ stateDir, config }: Project): string =>
  join(stateDir, "sandbox", config.sandbox === "container" ? "container" : "host");

/**
 * Authors, the project's commands and the bare target each have a home that lasts from run to run. So nothing that an
 * agent writes there reaches a gate, and nothing that a change's tests write reaches a job with the internet open.
 */
export const sandboxHome = (project: Project, user: "agent" | "gate" | "target"): string =>
  join(storeOf(project), user);

export function homeFor(project: Project, { agent, bareTarget }: Job): string {
  if (agent) return agent.freshHome ?? sandboxHome(project, "agent");
  return sandboxHome(project, bareTarget ? "target" : "gate");
}

/** Each mount that lies in the job's home, with the real path of its place there. */
export function mountPointsInHome(view: FileView): { mount: Mount; place: string }[] {
  return view.mounts.flatMap((mount) => {
    const outer = view.mountAt(dirname(mount.path));
    return outer?.kind === "home" ? { mount, place: makeParents(outer.source, relative(outer.path, mount.path)) } : [];
  });
}

/** Mounting follows links, so whatever an earlier job left in the way of a mount goes first. */
export function makeMountPoints(view: FileView): void {
  for (const { mount, place } of mountPointsInHome(view)) {
    if (statSync(isBindMount(mount) ? mount.source : mount.path).isDirectory()) ensureFolder(place);
    else if (!lstatSync(place, { throwIfNoEntry: false })?.isFile()) replaceFile(place, "");
  }
}

/** Creates the parents of `name` in `folder`, replacing any link or file in the way, and returns its path. */
export function makeParents(folder: string, name: string): string {
  const outer = dirname(name);
  ensureFolder(outer === "." ? folder : makeParents(folder, outer));
  return join(folder, name);
}

export function replaceFile(path: string, text: string): void {
  rmSync(path, { recursive: true, force: true });
  try {
    writeFileSync(path, text, { flag: "wx" });
  } catch (error) {
    // Another run of Ralph may have been quicker.
    if (!lstatSync(path, { throwIfNoEntry: false })?.isFile()) throw error;
  }
}

function ensureFolder(path: string): void {
  const found = lstatSync(path, { throwIfNoEntry: false });
  if (found?.isDirectory()) {
    if ((found.mode & 0o700) !== 0o700) chmodSync(path, 0o700);
    return;
  }
  if (found) rmSync(path, { force: true });
  mkdirSync(path, { recursive: true, mode: 0o700 });
}
