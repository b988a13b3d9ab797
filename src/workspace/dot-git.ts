/** Writes the `.git` that the agent and the project's commands see. Ralph never runs git on it outside the sandbox. */
import fs from "node:fs";
import { dirname, join } from "node:path";
import type { Commit } from "../model/task.ts";
import { statWithoutLinks, retryWithAccess } from "./safe-paths.ts";
import type { WorkingFiles } from "./working-files.ts";
import type { GitSettings } from "./git-settings.ts";

const BRANCH = "refs/heads/work";

/** The hooks that `setup` installed. They are put back each time that `.git` is rewritten. */
export interface InstalledHooks {
  /** `core.hooksPath`, as the config file has it. */
  path?: string;
  scripts: Record<string, Buffer>;
}

export interface DotGitContent {
  parents: readonly Commit[];
  /** The path of the index file to copy. */
  index: string;
  /** Paths that git is told to ignore, since they are not the agent's work. */
  hidden?: readonly string[];
  hooks?: InstalledHooks;
  /** Commits whose parents git is not to look at. */
  historyEnds?: readonly Commit[];
}

const quoted = (value: string): string => `"${value.replace(/["\\]/g, "\\$&").replaceAll("\n", " ")}"`;
const asPattern = (path: string): string => `/${path.replace(/[\\*?[ ]/g, "\\$&").replaceAll("\n", "?")}\n`;

const configOf = ({ name, email, objectFormat }: GitSettings, hooksPath: string | undefined): string => `[core]
repositoryformatversion = ${objectFormat === "sha1" ? 0 : `1\n[extensions]\nobjectformat = ${objectFormat}\n[core]`}
autocrlf = false
${hooksPath ? `hooksPath = ${hooksPath}` : ""}
[user]
name = ${quoted(name)}
email = ${quoted(email)}
[commit]
gpgsign = false
[gc]
auto = 0
`;

/** Replaces `.git` with plain file writes, which are fast and undo whatever the agent did with git. */
export async function writeDotGit(
  files: WorkingFiles,
  settings: GitSettings,
  { parents, index, hidden = [], hooks, historyEnds = [] }: DotGitContent,
): Promise<void> {
  const dotGit = join(files.root, ".git");
  await retryWithAccess(files.root, async () => {
    // `modules` stays, since it holds the repositories of submodules that `setup` cloned.
    const names = statWithoutLinks(files.root, ".git")?.isDirectory() ? fs.readdirSync(dotGit) : [""];
    for (const name of names) if (name !== "modules") fs.rmSync(join(dotGit, name), { recursive: true, force: true });
  });
  const write = (path: string, content: string | Buffer, mode?: number): void => {
    fs.mkdirSync(dirname(join(dotGit, path)), { recursive: true });
    fs.writeFileSync(join(dotGit, path), content, { mode });
  };

  const [head, ...merged] = parents;
  for (const folder of ["refs", "hooks"]) fs.mkdirSync(join(dotGit, folder), { recursive: true });
  write("HEAD", `ref: ${BRANCH}\n`);
  if (head) write(BRANCH, `${head}\n`);
  if (settings.tags) write("packed-refs", `${settings.tags}\n`);
  if (merged.length > 0) {
    write("MERGE_HEAD", `${merged.join("\n")}\n`);
    write("MERGE_MSG", "Merge\n");
  }
  write("config", configOf(settings, hooks?.path));
  write("objects/info/alternates", `${join(files.gitDir, "objects")}\n`);
  const [shallow, excluded] = ["shallow", "info/exclude"].map((path) => readIfThere(join(files.gitDir, path)));
  if (shallow || historyEnds.length > 0)
    write("shallow", historyEnds.map((id) => `${id}\n`).join("") + (shallow ?? ""));
  write("info/exclude", Buffer.from(`${excluded ?? ""}\n${hidden.map(asPattern).join("")}`, "latin1"));
  for (const [name, script] of Object.entries(hooks?.scripts ?? {})) write(`hooks/${name}`, script, 0o755);

  // Git trusts an index entry only if the index is newer than the file, so the copy keeps the original's date.
  const { atime, mtime } = fs.statSync(index);
  fs.copyFileSync(index, join(dotGit, "index"));
  fs.utimesSync(join(dotGit, "index"), atime, mtime);
}

const readIfThere = (file: string): string | undefined =>
  fs.existsSync(file) ? fs.readFileSync(file, "latin1") : undefined;
