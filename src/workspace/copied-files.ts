/** The user's untracked files, such as `.env.test`, that a build needs and that must never be committed. */
import { copyFileSync, existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { Checkout } from "../config/checkout.ts";
import { PROJECT_FILE } from "../config/file.ts";
import { readFiles } from "../config/open.ts";
import type { Project } from "../config/project.ts";
import { variableOf } from "../config/settings.ts";
import { UserError } from "../errors.ts";
import { entries, type Git } from "../git/git.ts";
import { agreedCopies } from "./copy-consent.ts";
import { statWithoutLinks, absolutePath, clearPathForWrite } from "./safe-paths.ts";

const INCLUDE_FILE = ".worktreeinclude";
const OTHERS = ["ls-files", "-z", "--others"];
const BYTES = { encoding: "latin1" } as const;

export interface CopiedFiles {
  copied: Set<string>;
  /** Files that only a tracked list names, and that the user has not agreed to. They are not copied. */
  withheld: string[];
}

export async function findCopiedFiles(git: Git, project: Project): Promise<CopiedFiles> {
  const isFile = (path: string): boolean =>
    statSync(absolutePath(project.root, path), { throwIfNoEntry: false })?.isFile() ?? false;
  const [configured, included] = await Promise.all([matching(git, project.config.copy), fromIncludeFile(git, project)]);
  const files = [...new Set([...configured, ...included])].filter(isFile);
  if (files.length === 0) return { copied: new Set(), withheld: [] };

  const checkout = await Checkout.find(project.root, project.env);
  const settings = await readFiles(checkout);
  const copyIsTracked =
    !project.env[variableOf("copy")] && settings.project.layer.values.copy && (await checkout.tracks(PROJECT_FILE));
  const agreed = new Set([
    ...(copyIsTracked ? await matching(git, settings.user.layer.values.copy ?? []) : configured),
    ...((await checkout.tracks(INCLUDE_FILE)) ? [] : included),
    ...agreedCopies(project),
  ]);
  return {
    copied: new Set(files.filter((path) => agreed.has(path))),
    withheld: files.filter((path) => !agreed.has(path)),
  };
}

async function matching(git: Git, globs: readonly string[]): Promise<string[]> {
  if (globs.length === 0) return [];
  const patterns = globs.map((pattern) => `:(glob)${pattern}`);
  const { exitCode, stdout, stderr } = await git.attempt([...OTHERS, "--", ...patterns], BYTES);
  if (exitCode === 0) return entries(stdout);
  throw new UserError(
    `Git cannot list the files in \`copy\`: ${stderr}`,
    "Name files inside the repository, from its top.",
  );
}

/** `.worktreeinclude` is written like `.gitignore`, and picks among the files that git ignores. */
async function fromIncludeFile(git: Git, { root }: Project): Promise<string[]> {
  const file = join(root, INCLUDE_FILE);
  if (!existsSync(file)) return [];
  const [picked, unignored] = await Promise.all([
    git.run([...OTHERS, "--ignored", `--exclude-from=${file}`], BYTES),
    git.run([...OTHERS, "--exclude-standard"], BYTES),
  ]);
  const visible = new Set(entries(unignored));
  return entries(picked).filter((path) => !visible.has(path));
}

/** Keeps one worktree's copies equal to the user's files. */
export class FileCopier {
  /** The change times that each original and its copy had just after the copy was made. */
  readonly #stamps = new Map<string, string>();

  constructor(
    private readonly from: string,
    private readonly to: string,
  ) {}

  refresh(paths: readonly string[]): void {
    for (const path of paths) {
      const source = absolutePath(this.from, path);
      const original = statSync(source, { throwIfNoEntry: false });
      const stamp = (): string => `${original?.ctimeMs} ${statWithoutLinks(this.to, path)?.ctimeMs}`;
      if (!original || this.#stamps.get(path) === stamp()) continue;
      copyFileSync(source, clearPathForWrite(this.to, path));
      this.#stamps.set(path, stamp());
    }
  }
}
