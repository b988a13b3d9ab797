/** An author gets a copy of what the project's commands have downloaded or installed. Nothing goes the other way. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Project } from "../config/project.ts";
import { homeFor, sandboxHome } from "./home.ts";
import type { Job } from "./sandbox.ts";

const CACHES = [
  [".cache", "Library/Caches", ".npm", ".yarn/berry", ".cargo/registry", ".cargo/git", "go/pkg"],
  [".local/share/virtualenvs", ".m2/repository", ".gradle/caches", ".gradle/wrapper", ".nuget/packages"],
].flat();

/**
 * The job that brings the home of an author's job up to date, or undefined if there is nothing to copy. The copy runs in
 * the sandbox, because jobs have written both homes, and a link in either could lead Ralph to the user's files.
 */
export function cacheCopyJob(project: Project, job: Job): Job | undefined {
  if (homeFor(project, job) !== sandboxHome(project, "agent")) return undefined;
  const source = sandboxHome(project, "gate");
  const caches = CACHES.filter((name) => existsSync(join(source, name)));
  if (caches.length === 0) return undefined;
  // Both copy only what is newer. The `cp` of macOS cannot.
  const copy = process.platform === "darwin" && project.config.sandbox === "on" ? "rsync -au" : "cp -auf";
  const script = `for cache; do mkdir -p "$HOME/$cache" && ${copy} "$cache/." "$HOME/$cache"; done`;
  return {
    argv: ["/bin/sh", "-c", script, "sh", ...caches],
    cwd: source,
    readOnly: true,
    agent: { read: [], write: [], env: [] },
  };
}
