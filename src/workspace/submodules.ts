import { createHash } from "node:crypto";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { Git } from "../git/git.ts";
import type { Commit } from "../model/task.ts";
import { folderHolds } from "../sandbox/paths.ts";
import { toText } from "../git/trees.ts";
import { statWithoutLinks, clearPathForWrite } from "./safe-paths.ts";
import { writeDotGit } from "./dot-git.ts";
import { WorkingFiles } from "./working-files.ts";
import { isToolCache } from "./file-kinds.ts";
import { summarizeTree } from "./tree-summary.ts";
import type { WorkspaceContext } from "./context.ts";

const indexBeside = ({ index }: WorkingFiles, name: string): string =>
  `${index}-${createHash("sha256").update(name).digest("hex").slice(0, 12)}`;

/** Fills each submodule from the user's checkout of it, if that has the commit. `setup` must clone the others. */
export async function fillSubmodules(
  context: WorkspaceContext,
  parent: WorkingFiles,
  source: string,
  submodules: ReadonlyMap<string, Commit>,
): Promise<void> {
  for (const [path, commit] of submodules) {
    if (!statWithoutLinks(parent.root, path)?.isDirectory()) mkdirSync(clearPathForWrite(parent.root, path));
    const usersCheckout = join(source, toText(path));
    if (!existsSync(join(usersCheckout, ".git"))) continue;
    const found = await context.git.attempt(["rev-parse", "--absolute-git-dir", "--verify", `${commit}^{commit}`], {
      cwd: usersCheckout,
    });
    if (found.exitCode !== 0) continue;
    const [gitDir = ""] = found.stdout.split("\n");

    const index = indexBeside(parent, path);
    const files = new WorkingFiles(context, join(parent.root, toText(path)), gitDir, index);
    await files.reset(commit);
    // The sandbox hides a repository that lies among the user's files, and a `.git` whose objects are hidden breaks git.
    if (folderHolds(context.project.gitDir, gitDir))
      await writeDotGit(files, { ...context.settings, tags: "" }, { parents: [commit], index });

    const inner = await summarizeTree(new Git({ root: usersCheckout, env: context.project.env }), commit, {
      ...context,
      reserved: new Set(),
      setup: "",
    });
    await fillSubmodules(context, files, usersCheckout, inner.submodules);
  }
}

/** Records a submodule's files. The returned function lists those changed since, relative to the parent's top. */
export async function watchSubmodule(
  context: WorkspaceContext,
  parent: WorkingFiles,
  path: string,
): Promise<() => Promise<string[]>> {
  const isThere = (): boolean => statWithoutLinks(parent.root, path)?.isDirectory() === true;
  if (!isThere()) return async () => [];
  const root = join(parent.root, toText(path));
  const files = new WorkingFiles(context, root, parent.gitDir, indexBeside(parent, `${path}/`));
  const nested = await files.indexWithoutStoring();
  const watches = await Promise.all(nested.map((folder) => watchSubmodule(context, files, folder.slice(0, -1))));

  return async () => {
    if (!isThere()) return [path];
    const { changed, untracked } = await files.status();
    const deeper = await Promise.all(watches.map((edits) => edits()));
    const edited = [...changed, ...untracked.filter((name) => !nested.includes(name)), ...deeper.flat()];
    return edited.filter((name) => !isToolCache(name)).map((name) => `${path}/${name}`);
  };
}
