import { realpathSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { HooksRun } from "../model/ports/workspace.ts";
import { isProgram } from "../process/find-program.ts";
import { runCommand } from "./commands.ts";
import { clearPathForWrite, readRegularFile } from "./safe-paths.ts";
import type { InstalledHooks } from "./dot-git.ts";
import type { WorkingFiles } from "./working-files.ts";
import type { WorkspaceContext } from "./context.ts";

const MESSAGE = ".git/COMMIT_EDITMSG";
/** The hooks in the order in which `git commit` runs them, with the arguments that it gives them. */
const HOOKS = { "pre-commit": [], "prepare-commit-msg": [MESSAGE, "message"], "commit-msg": [MESSAGE] };

export interface CommitHooks {
  folder: string;
  present: [name: string, args: string[]][];
}

/** Reads the hooks that `setup` has installed in the worktree's `.git`, as husky and lefthook do. */
export function installedHooks(root: string): InstalledHooks {
  const [, path] = /^\s*hooksPath\s*=\s*(.+)$/im.exec(readRegularFile(root, ".git/config")?.toString() ?? "") ?? [];
  const scripts: InstalledHooks["scripts"] = {};
  for (const name of Object.keys(HOOKS)) {
    const script = readRegularFile(root, `.git/hooks/${name}`);
    if (script) scripts[name] = script;
  }
  return { path, scripts };
}

/** Finds the first folder that has a commit hook. The worktree's folder comes before the user's. */
export function findHooks(
  { project, settings }: WorkspaceContext,
  root: string,
  installed: InstalledHooks | undefined,
): CommitHooks | undefined {
  const { hooksPath } = settings;
  const users = hooksPath
    ? // Husky's folder is not tracked, so the worktree lacks it unless `setup` made it.
      [resolve(root, hooksPath), resolve(project.root, hooksPath)]
    : [join(project.gitDir, "hooks")];
  return [resolve(root, installed?.path ?? ".git/hooks"), ...users]
    .map((folder) => ({ folder, present: Object.entries(HOOKS).filter(([name]) => isProgram(join(folder, name))) }))
    .find(({ present }) => present.length > 0);
}

/** The paths that the sandbox must show to run the user's own hooks. Hooks in the worktree get none, as the agent controls them. */
function pathsToRunHooks({ project, settings }: WorkspaceContext, { folder, present }: CommitHooks): string[] {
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
  context: WorkspaceContext,
  hooks: CommitHooks,
  { root, message, signal }: { root: string; message: string; signal: AbortSignal },
): Promise<HooksRun> {
  writeFileSync(clearPathForWrite(root, MESSAGE), `${message.trimEnd()}\n`);
  for (const [name, args] of hooks.present) {
    const command = {
      name: `The ${name} hook`,
      role: "hooks" as const,
      argv: ["git", "-c", `core.hooksPath=${hooks.folder}`, "hook", "run", name, "--", ...args],
      cwd: root,
      env: { GIT_INDEX_FILE: ".git/index", GIT_EDITOR: ":" },
      read: pathsToRunHooks(context, hooks),
    };
    const outcome = await runCommand(context, command, signal);
    if (!outcome.passed) return { ...outcome, message, refusedMessage: name === "commit-msg" };
  }
  return { passed: true, message: readRegularFile(root, MESSAGE)?.toString().trimEnd() || message };
}

/** Those of `paths` that no hook has staged, which `git commit` would leave out. */
export async function notStagedByHooks(files: WorkingFiles, paths: readonly string[]): Promise<string[]> {
  const index = paths.length > 0 && readRegularFile(files.root, ".git/index");
  if (!index) return [...paths];
  const copy = `${files.index}-hooks`;
  writeFileSync(copy, index);
  const staged = new Set(await files.listIndex(copy));
  return paths.filter((path) => !staged.has(path));
}
