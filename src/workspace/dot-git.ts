/** The `.git` that the agent and the project's commands see. Nothing in it is ever believed or run outside. */
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import type { Commit } from "../model/task.ts";
import { inspect, withAccess } from "./disk.ts";
import type { Files } from "./files.ts";
import type { GitSettings } from "./git-settings.ts";

const BRANCH = "refs/heads/work";

/** What `setup` installed, to be put back each time. */
export interface InstalledHooks {
  /** `core.hooksPath`, as the config file has it. */
  path?: string;
  scripts: Record<string, Buffer>;
}

export interface View {
  parents: readonly Commit[];
  /** The index to start from. */
  index: string;
  /** Files that are not the agent's to commit. */
  hidden?: readonly string[];
  hooks?: InstalledHooks;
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

/** Replaces it by plain writes, which cost next to nothing and leave nothing of what the agent did with git. */
export async function writeDotGit(files: Files, settings: GitSettings, view: View): Promise<void> {
  const dotGit = join(files.root, ".git");
  await withAccess(files.root, async () => {
    // Submodules that `setup` cloned have their repositories in `modules`.
    const names = inspect(files.root, ".git")?.isDirectory() ? readdirSync(dotGit) : [""];
    for (const name of names) if (name !== "modules") rmSync(join(dotGit, name), { recursive: true, force: true });
  });
  const write = (path: string, content: string | Buffer, mode?: number): void => {
    mkdirSync(dirname(join(dotGit, path)), { recursive: true });
    writeFileSync(join(dotGit, path), content, { mode });
  };

  const [head, ...merged] = view.parents;
  for (const folder of ["refs", "hooks"]) mkdirSync(join(dotGit, folder), { recursive: true });
  write("HEAD", `ref: ${BRANCH}\n`);
  if (head) write(BRANCH, `${head}\n`);
  if (settings.tags) write("packed-refs", `${settings.tags}\n`);
  if (merged.length > 0) {
    write("MERGE_HEAD", `${merged.join("\n")}\n`);
    write("MERGE_MSG", "Merge\n");
  }
  write("config", configOf(settings, view.hooks?.path));
  write("objects/info/alternates", `${join(files.gitDir, "objects")}\n`);
  const [shallow, excluded] = ["shallow", "info/exclude"].map((path) => readIfThere(join(files.gitDir, path)));
  if (shallow) write("shallow", shallow);
  write("info/exclude", Buffer.from(`${excluded ?? ""}\n${(view.hidden ?? []).map(asPattern).join("")}`, "latin1"));
  for (const [name, script] of Object.entries(view.hooks?.scripts ?? {})) write(`hooks/${name}`, script, 0o755);

  // Git trusts the record of a file only if the index is younger, so the copy must not look newer than it is.
  const { atime, mtime } = statSync(view.index);
  copyFileSync(view.index, join(dotGit, "index"));
  utimesSync(join(dotGit, "index"), atime, mtime);
}

const readIfThere = (file: string): string | undefined => (existsSync(file) ? readFileSync(file, "latin1") : undefined);
