/** Compares and edits trees without a working tree. Paths hold one character for each byte (`latin1`). */
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Tree } from "../model/task.ts";
import type { Git, GitOptions } from "./git.ts";

/** The arguments that compare two trees and ignore the user's settings for diffs. */
export const DIFF_TREE = [
  "diff-tree",
  "-r",
  "--no-color",
  "--no-ext-diff",
  "--no-textconv",
  "--ignore-submodules=none",
];

/** A file's mode and object id, with a space between. A file that does not exist has zeros for both. */
export type FileVersion = string;

export const isRegularFile = (version: FileVersion): boolean => version.startsWith("100");

export const toBytes = (path: string): string => Buffer.from(path).toString("latin1");
export const toText = (path: string): string => Buffer.from(path, "latin1").toString();

/** The two versions of each file that differs. */
export async function compareTrees(
  git: Git,
  from: Tree,
  to: Tree,
): Promise<Map<string, Record<"from" | "to", FileVersion>>> {
  const raw = await git.run([...DIFF_TREE, "-z", "--raw", "--no-abbrev", "--no-renames", from, to], {
    encoding: "latin1",
  });
  const rows = [...raw.matchAll(/:(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]+)\0/g)];
  return new Map(
    rows.map(([, fromMode, toMode, fromId, toId, path = ""]) => [
      path,
      { from: `${fromMode} ${fromId}`, to: `${toMode} ${toId}` },
    ]),
  );
}

/** The tree with these files replaced, added or deleted. */
export async function editTree(git: Git, tree: Tree, files: ReadonlyMap<string, FileVersion>): Promise<Tree> {
  if (files.size === 0) return tree;
  return inTemporaryFolder(async (folder) => {
    const options: GitOptions = {
      env: { GIT_INDEX_FILE: join(folder, "index") },
      config: [
        ["core.splitIndex", "false"],
        ["core.sparseCheckout", "false"],
      ],
      encoding: "latin1",
    };
    const input = [...files].map(([path, version]) => `${version}\t${path}\0`).join("");
    await git.run(["read-tree", tree], options);
    await git.run(["update-index", "-z", "--index-info"], { ...options, input });
    return git.run(["write-tree"], options);
  });
}

export async function inTemporaryFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), "ralph-git-"));
  return work(folder).finally(() => rm(folder, { recursive: true, force: true }));
}
