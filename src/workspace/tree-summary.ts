import { createHash } from "node:crypto";
import { cut, entries, type Git } from "../git/git.ts";
import type { Commit, Tree } from "../model/task.ts";
import { isWithin } from "./disk.ts";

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

/** What Ralph needs to know of a tree, from one listing of it. */
export interface Outline {
  /** Differs where `setup` might do something else. */
  manifests: string;
  /** Differs where anything does, apart from reserved paths. */
  content: string;
  submodules: Map<string, Commit>;
  /** Files from `copy` that the tree has a version of. */
  tracked: Set<string>;
}

export interface Interests {
  reserved: ReadonlySet<string>;
  copies: ReadonlySet<string>;
  /** A file that the `setup` command names, such as its script, counts as a manifest. */
  setup: string;
}

export async function outline(git: Git, tree: Tree, { reserved, copies, setup }: Interests): Promise<Outline> {
  const named = new Set(setup.split(/[\s"';&|=]+/).map((word) => word.replace(/^\.\//, "")));
  const [manifests, content] = [createHash("sha256"), createHash("sha256")];
  const submodules = new Map<string, Commit>();
  const tracked = new Set<string>();
  for (const entry of entries(await git.run(["ls-tree", "-rz", "--full-tree", tree], { encoding: "latin1" }))) {
    const [object, path] = cut(entry, "\t");
    const [, type, id = ""] = object.split(" ");
    if (type === "commit") submodules.set(path, id);
    if (type === "commit" || MANIFEST.test(path) || named.has(path)) manifests.update(`${entry}\0`);
    if (!isWithin(path, reserved)) content.update(`${entry}\0`);
    if (copies.has(path)) tracked.add(path);
  }
  return { manifests: manifests.digest("hex"), content: content.digest("hex"), submodules, tracked };
}
