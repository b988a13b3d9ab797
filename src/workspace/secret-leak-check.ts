import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { cut } from "../git/git.ts";
import { DIFF_TREE, toText } from "../git/trees.ts";
import type { Draft } from "../model/ports/repository.ts";
import type { Tree } from "../model/task.ts";
import { absolutePath } from "./safe-paths.ts";
import type { WorkspaceContext } from "./context.ts";

/** A patch is searched line by line, so a secret of several lines is recognised by its longest line. */
const needleOf = (secret: string): string =>
  secret.split(/\r?\n/).reduce((longest, line) => (line.length > longest.length ? line : longest));

/** The ids that git would give the user's copied files, with either kind of line end. */
export function copiedBlobs({ project, copiedFiles, settings }: WorkspaceContext): Map<string, string> {
  const blobs = new Map<string, string>();
  for (const path of copiedFiles) {
    const file = absolutePath(project.root, path);
    const text = existsSync(file) ? readFileSync(file, "latin1") : "";
    for (const content of text.trim() ? [text, text.replaceAll("\r\n", "\n")] : []) {
      blobs.set(
        createHash(settings.objectFormat).update(`blob ${content.length}\0${content}`, "latin1").digest("hex"),
        path,
      );
    }
  }
  return blobs;
}

export async function findLeak(
  context: WorkspaceContext,
  blobs: ReadonlyMap<string, string>,
  draft: Draft,
  message: string,
): Promise<string | undefined> {
  const { secrets } = context.project;
  const needles = secrets.values.map(needleOf);
  if (needles.some((needle) => message.includes(needle)))
    return "The commit message holds a token or key from Ralph's environment, a stored login or a copied file.";

  const bases = draft.parents.length > 0 ? draft.parents : [await context.git.run(["mktree"])];
  const [first, ...others] = await Promise.all(
    bases.map((base) => leaksSince(context, base, draft.tree, needles, blobs)),
  );
  // A merge is not blamed for a leak that one of its parents already has.
  const [, reason] = [...(first ?? [])].find(([leak]) => others.every((other) => other.has(leak))) ?? [];
  return reason && secrets.redact(reason);
}

/** The secrets, copied files and worktree paths that occur more often in the tree than in the base, each with a message for the agent. */
async function leaksSince(
  { git, project }: WorkspaceContext,
  base: string,
  tree: Tree,
  needles: readonly string[],
  blobs: ReadonlyMap<string, string>,
): Promise<Map<string, string>> {
  const surplus = new Map<string, number>();
  const reasons = new Map<string, string>();
  const count = (leak: string, change: number, reason: string): void => {
    surplus.set(leak, (surplus.get(leak) ?? 0) + change);
    if (change > 0) reasons.set(leak, reason);
  };
  const secretIn = (place: string): string =>
    `${place} holds a token or key from Ralph's environment, a stored login or a copied file.`;

  const worktrees = `${basename(project.stateDir)}/worktrees/`;
  let file = "";
  const args = [...DIFF_TREE, "--raw", "--no-abbrev", "--patch", "--text", "--unified=0", "--no-renames", base, tree];
  await git.eachLine(args, { config: [["core.quotePath", "false"]] }, (line) => {
    if (line.startsWith(":")) {
      const [change, path] = cut(line.trimEnd(), "\t");
      const [, , before = "", after = "", status] = change.split(" ");
      const original = blobs.get(after);
      if (original)
        count(after, 1, `${path} has the content of ${toText(original)}, which Ralph copies in and must never commit.`);
      if (blobs.has(before)) count(before, -1, "");
      for (const needle of needles)
        if (status === "A" && path.includes(needle)) count(needle, 1, secretIn(`The name of ${path}`));
    } else if (line.startsWith("diff --git ")) {
      file = line.replace(/^.* ("?)b\//, "$1").trimEnd();
    } else if (/^[+-]/.test(line)) {
      const change = line.startsWith("+") ? 1 : -1;
      // Code that names its own worktree passes the gate there, and fails in every clone.
      if (line.includes(worktrees) && !file.endsWith(".md"))
        count(worktrees, change, `${file} holds the absolute path of a temporary worktree, which no clone will have.`);
      for (const needle of needles) if (line.includes(needle)) count(needle, change, secretIn(file));
    }
  });
  return new Map([...reasons].filter(([leak]) => (surplus.get(leak) ?? 0) > 0));
}
