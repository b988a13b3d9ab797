/** The `Signed-off-by` line, by which an author certifies the origin of a commit. */
import { lazy } from "../cache.ts";
import type { Commit } from "../model/task.ts";
import type { Git } from "./git.ts";

/** The files in which a project states or checks its rules for commits. */
const RULE_FILES = [
  ...["", ".github/", "docs/"].flatMap((folder) => [`${folder}contributing*`, `${folder}pull_request_template*`]),
  ".github/workflows/*",
  ".husky/*",
  ".commitlintrc*",
  "commitlint.config.*",
  ".pre-commit-config.yaml",
].map((pattern) => `:(top,icase,glob)${pattern}`);
const DCO_FILES = [".github/dco.yml", "DCO", "DCO.md", "DCO.txt"];

const ASKS =
  /signed-off-by|certificate of origin|\bdco\b|git commit (?:-s\b|--signoff)|sign[ -]off (?:on )?(?:your|all|each|every) commit/i;
const WAIVES =
  /\b(?:not|n['’]t|no|never)\b.{0,30}\b(?:need|require|use)|n['’]t (?:need|require)|\bno (?:dco|sign)|optional|\[\s*0\s*,/i;
/** A step of a workflow that signs off the workflow's own commits asks nothing of contributors. */
const OWN_COMMIT = /^\.github\/workflows\/.*(?:git commit|(?:message|body):)/;

/** `line` is a line of one of the rule files, after its path. */
export const asksForSignOff = (line: string): boolean =>
  ASKS.test(line) && !WAIVES.test(line) && !OWN_COMMIT.test(line);

async function isSignOffCustomary(git: Git): Promise<boolean> {
  if ((await git.run(["config", "--type=bool", "--default=false", "format.signOff"])) === "true") return true;
  // Both commands print nothing in a repository that has no commit yet.
  const [dcoFiles, lines] = await Promise.all([
    git.attempt(["ls-tree", "--full-tree", "--name-only", "HEAD", ...DCO_FILES]),
    git.attempt(["grep", "-IiE", "--no-color", "sign|dco|origin|commit -s", "HEAD", "--", ...RULE_FILES]),
  ]);
  return dcoFiles.stdout !== "" || lines.stdout.split("\n").some((line) => asksForSignOff(line.replace("HEAD:", "")));
}

const signOffs = new WeakMap<Git, () => Promise<string[]>>();

/** The trailers for each of Ralph's commits: the author's sign-off, or none. They are worked out once for each `git`. */
export function readSignOff(git: Git): Promise<string[]> {
  const read = signOffs.get(git) ?? lazy(() => findSignOff(git));
  signOffs.set(git, read);
  return read();
}

async function findSignOff(git: Git): Promise<string[]> {
  if (!(git.signoff ?? (await isSignOffCustomary(git)))) return [];
  // Where git does not know the author, the commit itself fails, with the remedy.
  const [author] = /^.*>/.exec((await git.attempt(["var", "GIT_AUTHOR_IDENT"])).stdout) ?? [];
  return author ? [`Signed-off-by: ${author}`] : [];
}

/** The sign-offs and co-authors of the commits that a squash replaces. */
export async function creditsIn(git: Git, target: Commit, head: Commit): Promise<string[]> {
  const format = "--format=%(trailers:key=Co-authored-by,key=Signed-off-by,unfold)";
  const listing = await git.run(["rev-list", "--reverse", "--no-commit-header", format, head, `^${target}`]);
  return listing.split("\n").filter(Boolean);
}
