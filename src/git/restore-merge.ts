/** Puts back what a merge brought in cleanly, where an agent's call has undone it. */
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Conflict, EditedMerge, RestoredMerge } from "../model/ports/repository.ts";
import type { Tree } from "../model/task.ts";
import { cut, type Git } from "./git.ts";
import {
  compareTrees,
  editTree,
  type FileVersion,
  inTemporaryFolder,
  isRegularFile,
  toBytes,
  toText,
} from "./trees.ts";

/** The version that a file should have. `conflicted`: the agent must look at it again. */
interface Decision {
  version: FileVersion;
  conflicted?: boolean;
}

/** One file's versions: before the merge, as git merged it, and as the agent left it. */
type Versions = Record<"unmerged" | "merged" | "edited", FileVersion>;

export async function restoreMerge(
  git: Git,
  merge: { tree: Tree; conflicts: readonly Conflict[] },
  { ours, before, after, wasReset, onlyWholesale }: EditedMerge,
): Promise<RestoredMerge> {
  const [incoming, edits] = await Promise.all([compareTrees(git, ours, merge.tree), compareTrees(git, before, after)]);
  const conflicts = new Map(merge.conflicts.map((conflict) => [toBytes(conflict.path), conflict]));
  const restored = new Map<string, FileVersion>();
  const conflicted: string[] = [];
  for (const [path, { to: edited }] of edits) {
    const { from: unmerged, to: merged } = incoming.get(path) ?? {};
    if (!unmerged || !merged || edited === merged) continue;
    const conflict = conflicts.get(path);
    const wholesale = conflict ? wasReset || edited === unmerged : wasReset && edited === unmerged;
    if (onlyWholesale && !wholesale) continue;
    const decision = conflict
      ? await checkResolution(git, { unmerged, merged, edited }, conflict, wasReset)
      : await checkEdit(git, { unmerged, merged, edited }, wasReset);
    if (decision.version !== edited) restored.set(path, decision.version);
    if (decision.conflicted) conflicted.push(toText(path));
  }
  return { tree: await editTree(git, after, restored), restored: [...restored.keys()].map(toText), conflicted };
}

/**
 * For a file that merged cleanly. Lines that are back as they were before the merge get the merge's change again.
 * Any other edit to the merged lines is deliberate, unless a reset hid those lines from the agent.
 */
async function checkEdit(git: Git, { unmerged, merged, edited }: Versions, wasReset: boolean): Promise<Decision> {
  if (edited === unmerged) return { version: merged };
  const combined = await mergeFile(git, [edited, unmerged, merged], wasReset ? "markers" : "first");
  return combined ?? (wasReset ? { version: merged, conflicted: true } : { version: edited });
}

/** For a file with conflicts. The agent decides the conflicting lines, and the file's other lines merged cleanly. */
async function checkResolution(
  git: Git,
  versions: Versions,
  { stages }: Conflict,
  wasReset: boolean,
): Promise<Decision> {
  const { unmerged, merged, edited } = versions;
  if (wasReset && edited === unmerged) return { version: merged, conflicted: true };
  const [base, ours, theirs] = [1, 2, 3].map((stage) =>
    stages
      .find((line) => cut(line, "\t")[0].endsWith(` ${stage}`))
      ?.split(" ", 2)
      .join(" "),
  );
  if (!base || !ours || !theirs || !isRegularFile(edited)) return { version: edited };
  const cleanPart = await mergeFile(git, [ours, base, theirs], "first");
  if (!cleanPart || cleanPart.version === ours) return { version: edited };
  return checkEdit(git, { unmerged: ours, merged: cleanPart.version, edited }, wasReset);
}

/** Merges two versions line by line. Undefined unless all three versions are text files. */
async function mergeFile(
  git: Git,
  versions: [first: FileVersion, base: FileVersion, second: FileVersion],
  onConflict: "first" | "markers",
): Promise<Decision | undefined> {
  if (!versions.every(isRegularFile)) return undefined;
  return inTemporaryFolder(async (folder) => {
    const files = versions.map((_, index) => join(folder, String(index)));
    for (const [index, version] of versions.entries()) {
      const content = await git.run(["cat-file", "blob", cut(version, " ")[1]], {
        encoding: "latin1",
        keepNewline: true,
      });
      await writeFile(join(folder, String(index)), content, "latin1");
    }
    const flags = onConflict === "first" ? ["--ours"] : ["-L", "your edit", "-L", "before", "-L", "the merge"];
    // The exit code counts the conflicts up to 127, and is higher for a binary file.
    const { exitCode } = await git.attempt(["merge-file", ...flags, ...files]);
    if (exitCode > 127) return undefined;
    const blob = await git.run(["hash-object", "-w", "--no-filters", join(folder, "0")]);
    const [firstMode, baseMode, secondMode] = versions.map((version) => cut(version, " ")[0]);
    return { version: `${firstMode === baseMode ? secondMode : firstMode} ${blob}`, conflicted: exitCode > 0 };
  });
}
