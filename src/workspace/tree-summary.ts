import { createHash } from "node:crypto";
import { cut, entries, type Git } from "../git/git.ts";
import { compareTrees, toText } from "../git/trees.ts";
import type { Commit, Tree } from "../model/task.ts";
import { isWithin, parentFolders } from "./safe-paths.ts";
import { packageFolderOf } from "./size-limits.ts";

const MANIFESTS = [
  // JavaScript
  /package\.json|package-lock\.json|npm-shrinkwrap\.json|pnpm-(lock|workspace)\.yaml|yarn\.lock|bun\.lockb?|bunfig\.toml/,
  /deno\.(jsonc?|lock)|\.npmrc|\.yarnrc(\.yml)?|\.pnpmfile\.cjs|patches\/.*\.patch|schema\.prisma/,
  // Rust and Go
  /Cargo\.(toml|lock)|rust-toolchain(\.toml)?|go\.(mod|sum|work|work\.sum)/,
  // Python
  /pyproject\.toml|setup\.(py|cfg)|[^/]*(requirements|constraints)[^/]*\.(txt|in)|requirements\/[^/]+|Pipfile(\.lock)?/,
  /(uv|poetry|pdm|pixi)\.(lock|toml)|pylock[^/]*\.toml|environment\.ya?ml|tox\.ini/,
  // The JVM
  /pom\.xml|[^/]+\.gradle(\.kts)?|gradle\.(properties|lockfile)|[^/]+\.versions\.toml|(gradle|maven)-wrapper\.properties/,
  // Others
  /(GNUm|M|m)akefile|CMakeLists\.txt|Gemfile(\.lock)?|[^/]+\.gemspec|composer\.(json|lock)|mix\.(exs|lock)/,
  /[^/]+\.[cf]sproj|packages\.lock\.json|Package\.(swift|resolved)|pubspec\.(yaml|lock)/,
  /\.gitmodules|\.tool-versions|\.?mise\.toml|\.nvmrc|\.(node|python)-version/,
];
const MANIFEST = new RegExp(`(^|/)(${MANIFESTS.map(({ source }) => source).join("|")})$`);

const SUBMODULE_MODE = "160000";
const ATTRIBUTES = /(^|\/)\.gitattributes$/;

/** What the workspace needs to know about a tree. */
export interface TreeSummary {
  /** Covers the files that decide what `setup` installs. */
  manifestsDigest: string;
  /** Covers every file apart from reserved paths. */
  contentDigest: string;
  /** Covers the `.gitattributes` files, which decide how files are written to disk. */
  attributesDigest: string;
  submodules: Map<string, Commit>;
  hasCargoManifest: boolean;
  /** The folders of installed packages that the project commits. */
  packageFolders: Set<string>;
  /** The files from `copy` that the tree has its own version of. */
  trackedCopies: Set<string>;
}

interface Summarized {
  tree: Tree;
  summary: TreeSummary;
}

export interface SummaryOptions {
  reserved: ReadonlySet<string>;
  copiedFiles: ReadonlySet<string>;
  /** A file that the `setup` command names, such as its script, counts as a manifest. */
  setup: string;
}

const filesNamedBy = (setup: string): Set<string> =>
  new Set(setup.split(/[\s"';&|=]+/).map((word) => word.replace(/^\.\//, "")));

/** Returns a function that summarizes trees. It lists a whole tree only where that differs from the last in what a summary covers. */
export function treeSummarizer(git: Git, options: SummaryOptions): (tree: Tree) => Promise<TreeSummary> {
  const { reserved, copiedFiles } = options;
  const named = filesNamedBy(options.setup);
  const isCovered = ([path, { from, to }]: [string, Record<"from" | "to", string>]): boolean =>
    [from, to].some((version) => version.startsWith(SUBMODULE_MODE)) ||
    [MANIFEST, ATTRIBUTES].some((pattern) => pattern.test(path)) ||
    named.has(path) ||
    copiedFiles.has(path) ||
    packageFolderOf(path) !== undefined;

  async function update({ tree: from, summary }: Summarized, tree: Tree): Promise<TreeSummary> {
    const differences = [...(await compareTrees(git, from, tree))];
    if (differences.some(isCovered)) return summarizeTree(git, tree, options);
    if (differences.every(([path]) => isWithin(path, reserved))) return summary;
    return { ...summary, contentDigest: await digestContent(git, tree, reserved) };
  }

  let last: Summarized | undefined;
  return async (tree) => {
    // Git may have pruned the last tree since, if no commit holds it.
    const updated = last && (await update(last, tree).catch(() => undefined));
    const summary = updated ?? (await summarizeTree(git, tree, options));
    last = { tree, summary };
    return summary;
  };
}

/** A folder's id stands for all that is in it, so only the folders that lead to a reserved path are listed. */
async function digestContent(git: Git, tree: Tree, reserved: ReadonlySet<string>): Promise<string> {
  if (reserved.size === 0) return tree;
  const folders = [...new Set([...reserved].flatMap(parentFolders))];
  // A task file may lie outside the repository.
  const inside = folders.filter((folder) => !/^(\.\.)?(\/|$)/.test(folder)).map((folder) => `${toText(folder)}/`);
  const listing = await git.run(["--literal-pathspecs", "ls-tree", "-z", "--full-tree", tree, "--", ".", ...inside], {
    encoding: "latin1",
  });
  const content = entries(listing).filter((entry) => !isWithin(cut(entry, "\t")[1], reserved));
  return createHash("sha256").update(content.join("\0")).digest("hex");
}

export async function summarizeTree(
  git: Git,
  tree: Tree,
  { reserved, copiedFiles, setup }: SummaryOptions,
): Promise<TreeSummary> {
  const named = filesNamedBy(setup);
  const [manifests, attributes] = [createHash("sha256"), createHash("sha256")];
  const submodules = new Map<string, Commit>();
  const trackedCopies = new Set<string>();
  const packageFolders = new Set<string>();
  let hasCargoManifest = false;
  for (const entry of entries(await git.run(["ls-tree", "-rz", "--full-tree", tree], { encoding: "latin1" }))) {
    const [object, path] = cut(entry, "\t");
    const [, type, id = ""] = object.split(" ");
    if (type === "commit") submodules.set(path, id);
    if (type === "commit" || MANIFEST.test(path) || named.has(path)) manifests.update(`${entry}\0`);
    hasCargoManifest ||= path.endsWith("Cargo.toml");
    if (copiedFiles.has(path)) trackedCopies.add(path);
    if (ATTRIBUTES.test(path)) attributes.update(`${entry}\0`);
    const packageFolder = packageFolderOf(path);
    if (packageFolder) packageFolders.add(packageFolder);
  }
  return {
    manifestsDigest: manifests.digest("hex"),
    contentDigest: await digestContent(git, tree, reserved),
    attributesDigest: attributes.digest("hex"),
    submodules,
    hasCargoManifest,
    packageFolders,
    trackedCopies,
  };
}
