/** The user's untracked files, such as `.env.test`, that a build needs and that must never be committed. */
import { copyFileSync, existsSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Project } from "../config/project.ts";
import { UserError } from "../errors.ts";
import { entries, type Git } from "../git/git.ts";
import { statWithoutLinks, absolutePath, clearPathForWrite } from "./safe-paths.ts";

const OTHERS = ["ls-files", "-z", "--others"];
const BYTES = { encoding: "latin1" } as const;

export async function findCopiedFiles(git: Git, project: Project): Promise<Set<string>> {
  const paths = (await Promise.all([fromConfig(git, project), fromIncludeFile(git, project)])).flat();
  return new Set(
    paths.filter((path) => statSync(absolutePath(project.root, path), { throwIfNoEntry: false })?.isFile()),
  );
}

async function fromConfig(git: Git, { config }: Project): Promise<string[]> {
  if (config.copy.length === 0) return [];
  const patterns = config.copy.map((pattern) => `:(glob)${pattern}`);
  const { exitCode, stdout, stderr } = await git.attempt([...OTHERS, "--", ...patterns], BYTES);
  if (exitCode === 0) return entries(stdout);
  throw new UserError(
    `Git cannot list the files in \`copy\`: ${stderr}`,
    "Name files inside the repository, from its top.",
  );
}

/** `.worktreeinclude` is written like `.gitignore`, and picks among the files that git ignores. */
async function fromIncludeFile(git: Git, { root }: Project): Promise<string[]> {
  const file = join(root, ".worktreeinclude");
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
