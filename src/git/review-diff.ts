/** Describes a change for a prompt: every changed file, and then as much of the patch as fits. */
import type { Commit } from "../model/task.ts";
import { count } from "../text/units.ts";
import { entries, type Git, type GitSetting } from "./git.ts";
import { BoundedPatch } from "./patch.ts";
import { DIFF_TREE } from "./trees.ts";

/** Git treats a file above `bigFileThreshold` as binary, so no line of the patch can be longer. */
const SETTINGS: GitSetting[] = [
  ["core.bigFileThreshold", "8m"],
  ["core.quotePath", "false"],
];

/** Lock files, generated files and vendored code. They get only the room that source files leave. */
const MACHINE_WRITTEN = [
  /(\.lockb?|[-.]lock\.(json|ya?ml)|\.lockfile|npm-shrinkwrap\.json|go\.sum|Package\.resolved)$/,
  /(\.min\.(js|css)|\.(js|css)\.map|\.snap|\.pb\.(go|cc|h)|_pb2(_grpc)?\.pyi?|[._](generated|gen|g)\.\w+)$/,
  /(^|\/)(vendor|third[-_]party|node_modules|\.yarn|dist|_*generated_*)\//,
];

interface ChangedFile {
  path: string;
  /** Its line in the list of files. */
  line: string;
}

/** A prompt drops control characters, and with a terminal escape the text inside it. The reviewer must see both. */
const showControls = (text: string): string =>
  text.replace(/(?![\t\n]|\r\n)\p{Cc}|[\u202a-\u202e\u2066-\u2069]/gu, (character) => {
    return `\\u{${character.charCodeAt(0).toString(16)}}`;
  });

/** Parses `--numstat -z`, in which a rename has an empty path that is followed by the old and the new one. */
function parseNumstat(output: string): ChangedFile[] {
  return [...output.matchAll(/([\d-]+)\t([\d-]+)\t(?:\0([^\0]+)\0)?([^\0]+)\0/g)].map(
    ([, added, deleted, from, path = ""]) => {
      const size = added === "-" ? "binary" : `+${added} -${deleted}`;
      const name = showControls(from ? `${from} => ${path}` : path).replaceAll("\n", "\\n");
      return { path, line: `${name} (${size})` };
    },
  );
}

/** The paths that `.gitattributes` marks as generated or vendored. It is the user's copy, which the change cannot edit. */
async function markedAsMachineWritten(git: Git, paths: readonly string[]): Promise<Set<string>> {
  const args = ["check-attr", "-z", "--stdin", "linguist-generated", "linguist-vendored"];
  const fields = entries(await git.run(args, { input: paths.map((path) => `${path}\0`).join("") }));
  return new Set(fields.filter((_, index) => index % 3 === 0 && /^(set|true)$/.test(fields[index + 2] ?? "")));
}

/** The list of files is never cut. The patch has at most `limit` characters, and source files come first in both. */
export async function reviewDiff(git: Git, base: Commit, head: Commit, limit: number): Promise<string> {
  const args = [...DIFF_TREE, "--find-renames", base, head];
  const files = parseNumstat(await git.run([...args, "--numstat", "-z"], { config: SETTINGS }));
  if (files.length === 0) return "";
  const marked = await markedAsMachineWritten(
    git,
    files.map(({ path }) => path),
  );
  const isSource = ({ path }: ChangedFile): boolean =>
    !marked.has(path) && !MACHINE_WRITTEN.some((name) => name.test(path));
  const groups = [files.filter(isSource), files.filter((file) => !isSource(file))].filter((group) => group.length > 0);

  let patch = "";
  for (const group of groups) {
    const [wanted, part] = [new Set<ChangedFile | undefined>(group), new BoundedPatch(limit - patch.length)];
    let [index, header] = [-1, ""];
    await git.eachLine([...args, "--patch"], { config: SETTINGS }, (line) => {
      // Git prints patches in the order of `files`, and two for a file that changes its type.
      if (line.startsWith("diff --git ") && line !== header) [index, header] = [index + 1, line];
      if (wanted.has(files[index])) part.add(showControls(line));
    });
    patch += part.text;
  }
  const list = groups.flat().map(({ line }) => line);
  return [`${count(files.length, "file")} changed since commit ${base}:`, ...list, "", patch].join("\n");
}
