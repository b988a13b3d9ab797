import { realpathSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { Outcome } from "../model/ports.ts";
import { isProgram } from "../process/find-program.ts";
import { runCommand } from "./commands.ts";
import { makeWay, readPlain } from "./disk.ts";
import type { InstalledHooks } from "./dot-git.ts";
import type { Files } from "./files.ts";
import type { Site } from "./context.ts";

const MESSAGE = ".git/COMMIT_EDITMSG";
/** In git's order, with git's arguments. */
const HOOKS = { "pre-commit": [], "prepare-commit-msg": [MESSAGE, "message"], "commit-msg": [MESSAGE] };

export interface Hooks {
  folder: string;
  present: [name: string, args: string[]][];
}

/** What `setup` has just installed in the worktree's `.git`, as husky and lefthook do. */
export function installedHooks(root: string): InstalledHooks {
  const [, path] = /^\s*hooksPath\s*=\s*(.+)$/im.exec(readPlain(root, ".git/config")?.toString() ?? "") ?? [];
  const scripts: InstalledHooks["scripts"] = {};
  for (const name of Object.keys(HOOKS)) {
    const script = readPlain(root, `.git/hooks/${name}`);
    if (script) scripts[name] = script;
  }
  return { path, scripts };
}

/** The first folder that has any commit hook: the worktree's own before the user's. */
export function findHooks(
  { project, settings }: Site,
  root: string,
  installed: InstalledHooks | undefined,
): Hooks | undefined {
  const { hooksPath } = settings;
  const users = hooksPath
    ? // Husky's folder is not tracked, so the worktree lacks it unless `setup` made it.
      [resolve(root, hooksPath), resolve(project.root, hooksPath)]
    : [join(project.gitDir, "hooks")];
  return [resolve(root, installed?.path ?? ".git/hooks"), ...users]
    .map((folder) => ({ folder, present: Object.entries(HOOKS).filter(([name]) => isProgram(join(folder, name))) }))
    .find(({ present }) => present.length > 0);
}

/** What the sandbox must show for the user's own hooks to run. A path that the agent could choose opens nothing. */
function reachOf({ project, settings }: Site, { folder, present }: Hooks): string[] {
  const own = settings.hooksPath ? resolve(project.root, settings.hooksPath) : join(project.gitDir, "hooks");
  if (folder !== own) return [];
  // Husky's stubs in `_` call the scripts beside that folder.
  return [
    basename(folder) === "_" ? dirname(folder) : folder,
    ...present.map(([name]) => realpathSync(join(folder, name))),
  ];
}

/** Runs the hooks as `git commit` would, on a `.git` in which the changes are staged. */
export async function runHooks(
  site: Site,
  hooks: Hooks,
  { root, message, signal }: { root: string; message: string; signal: AbortSignal },
): Promise<Outcome & { message: string }> {
  writeFileSync(makeWay(root, MESSAGE), `${message.trimEnd()}\n`);
  for (const [name, args] of hooks.present) {
    const command = {
      name: `The ${name} hook`,
      argv: ["git", "-c", `core.hooksPath=${hooks.folder}`, "hook", "run", name, "--", ...args],
      cwd: root,
      env: { GIT_INDEX_FILE: ".git/index", GIT_EDITOR: ":" },
      read: reachOf(site, hooks),
    };
    const outcome = await runCommand(site, command, signal);
    if (!outcome.passed) return { ...outcome, message };
  }
  return { passed: true, message: readPlain(root, MESSAGE)?.toString().trimEnd() || message };
}

/** Those of the files that no hook has staged. Git would leave them out of the commit. */
export async function unstaged(files: Files, paths: readonly string[]): Promise<string[]> {
  const index = paths.length > 0 && readPlain(files.root, ".git/index");
  if (!index) return [...paths];
  const copy = `${files.index}-hooks`;
  writeFileSync(copy, index);
  const staged = new Set(await files.listIndex(copy));
  return paths.filter((path) => !staged.has(path));
}
