import { createHash } from "node:crypto";
import { cut, entries, type Git } from "../git/git.ts";
import type { Commit, Tree } from "../model/task.ts";
import { isWithin } from "./safe-paths.ts";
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

/** What the workspace needs to know about a tree, read from one listing of it. */
export interface TreeSummary {
  /** Covers the files that decide what `setup` installs. */
  manifestsDigest: string;
  /** Covers every file apart from reserved paths. */
  contentDigest: string;
  /** Covers the `.gitattributes` files, which decide how files are written to disk. */
  attributesDigest: string;
  submodules: Map<string, Commit>;
  /** The folders of installed packages that the project commits. */
  packageFolders: Set<string>;
  /** The files from `copy` that the tree has its own version of. */
  trackedCopies: Set<string>;
}

export interface SummaryOptions {
  reserved: ReadonlySet<string>;
  copiedFiles: ReadonlySet<string>;
  /** A file that the `setup` command names, such as its script, counts as a manifest. */
  setup: string;
}

export async function summarizeTree(
  git: Git,
  tree: Tree,
  { reserved, copiedFiles, setup }: SummaryOptions,
): Promise<TreeSummary> {
  const named = new Set(setup.split(/[\s"';&|=]+/).map((word) => word.replace(/^\.\//, "")));
  const [manifests, content, attributes] = [createHash("sha256"), createHash("sha256"), createHash("sha256")];
  const submodules = new Map<string, Commit>();
  const trackedCopies = new Set<string>();
  const packageFolders = new Set<string>();
  for (const entry of entries(await git.run(["ls-tree", "-rz", "--full-tree", tree], { encoding: "latin1" }))) {
    const [object, path] = cut(entry, "\t");
    const [, type, id = ""] = object.split(" ");
    if (type === "commit") submodules.set(path, id);
    if (type === "commit" || MANIFEST.test(path) || named.has(path)) manifests.update(`${entry}\0`);
    if (!isWithin(path, reserved)) content.update(`${entry}\0`);
    if (copiedFiles.has(path)) trackedCopies.add(path);
    if (/(^|\/)\.gitattributes$/.test(path)) attributes.update(`${entry}\0`);
    const packageFolder = packageFolderOf(path);
    if (packageFolder) packageFolders.add(packageFolder);
  }
  return {
    manifestsDigest: manifests.digest("hex"),
    contentDigest: content.digest("hex"),
    attributesDigest: attributes.digest("hex"),
    submodules,
    packageFolders,
    trackedCopies,
  };
}
