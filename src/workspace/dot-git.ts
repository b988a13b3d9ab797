/** Writes the `.git` that the agent and the project's commands see. Ralph never runs git on it outside the sandbox. */
import fs from "node:fs";
import { join } from "node:path";
import { toBytes } from "../git/trees.ts";
import type { Commit } from "../model/task.ts";
import { statWithoutLinks, retryWithAccess } from "./safe-paths.ts";
import type { WorkingFiles } from "./working-files.ts";
import type { GitSettings } from "./git-settings.ts";

const BRANCH = "refs/heads/work";
const FOLDERS = ["hooks", "info", "objects", "objects/info", "refs", "refs/heads"];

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

/** The text of each file in `.git` but the index, with one character for each byte. */
function filesOf(gitDir: string, settings: GitSettings, content: DotGitContent): Map<string, string> {
  const { parents, hidden = [], hooks, historyEnds = [] } = content;
  const [head, ...merged] = parents;
  const lines = (items: readonly string[]): string => items.map((item) => `${item}\n`).join("");
  const files = {
    HEAD: `ref: ${BRANCH}\n`,
    [BRANCH]: head && `${head}\n`,
    "packed-refs": settings.tags && toBytes(`${settings.tags}\n`),
    MERGE_HEAD: lines(merged),
    MERGE_MSG: merged.length > 0 ? "Merge\n" : "",
    config: toBytes(configOf(settings, hooks?.path)),
    "objects/info/alternates": toBytes(`${join(gitDir, "objects")}\n`),
    shallow: lines(historyEnds) + bytesOrEmpty(join(gitDir, "shallow")),
    "info/exclude": `${bytesOrEmpty(join(gitDir, "info/exclude"))}\n${hidden.map(asPattern).join("")}`,
  };
  return new Map(Object.entries(files).filter((file): file is [string, string] => Boolean(file[1])));
}

/** Makes `.git` anew with plain file writes, which are fast and undo whatever the agent did with git. */
export async function writeDotGit(files: WorkingFiles, settings: GitSettings, content: DotGitContent): Promise<void> {
  const dotGit = join(files.root, ".git");
  const texts = filesOf(files.gitDir, settings, content);
  await retryWithAccess(files.root, async () => {
    if (statWithoutLinks(files.root, ".git")?.isDirectory()) emptyFolders(dotGit);
    else fs.rmSync(dotGit, { force: true });
    for (const folder of FOLDERS) fs.mkdirSync(join(dotGit, folder), { recursive: true });
    for (const [path, text] of texts) fs.writeFileSync(join(dotGit, path), text, "latin1");
    for (const [name, script] of Object.entries(content.hooks?.scripts ?? {}))
      fs.writeFileSync(join(dotGit, "hooks", name), script, { mode: 0o755 });

    // Git trusts an index entry only if the index is newer than the file, so the copy keeps the original's date.
    const { atime, mtime } = fs.statSync(content.index);
    fs.copyFileSync(content.index, join(dotGit, "index"));
    fs.utimesSync(join(dotGit, "index"), atime, mtime);
  });
}

/** Removes all but `FOLDERS`, which are slow to remove, and `modules`, which holds the submodules that `setup` cloned. */
function emptyFolders(dotGit: string, folder = ""): void {
  for (const entry of fs.readdirSync(join(dotGit, folder), { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.isDirectory() && FOLDERS.includes(path)) emptyFolders(dotGit, path);
    else if (path !== "modules") fs.rmSync(join(dotGit, path), { recursive: true, force: true });
  }
}

const bytesOrEmpty = (file: string): string => (fs.existsSync(file) ? fs.readFileSync(file, "latin1") : "");
