/** What a project's files say about how a change is to be presented. */
import type { Commit } from "../model/task.ts";
import { withLineFeeds } from "../text/parse.ts";
import { entries, type Git } from "./git.ts";

/** In the order in which GitHub looks for a template. */
const TEMPLATE_FOLDERS = [".github/", "", "docs/"];
const TEMPLATE = /^pull_request_template(?:\.(?:md|markdown|txt))?$/i;
const MOST_TEMPLATES = 5;

interface Entry {
  path: string;
  id: string;
  isFolder: boolean;
}

/** The files and folders directly in these folders. Links are left out. */
async function list(git: Git, commit: Commit, folders: readonly string[]): Promise<Entry[]> {
  const listing = await git.runCached(
    [commit],
    ["ls-tree", "-z", "--full-tree", commit, ...folders.map((folder) => folder || ".")],
  );
  return entries(listing).flatMap((line) => {
    const [, mode, id = "", path = ""] = /^(100\d+|040000) \w+ (\w+)\t(.*)$/s.exec(line) ?? [];
    return mode ? { path, id, isFolder: mode === "040000" } : [];
  });
}

/** The project's pull request template or, where it has only a folder of them to choose from, those. */
export async function readPullTemplates(git: Git, commit: Commit): Promise<string[]> {
  const all = await list(git, commit, TEMPLATE_FOLDERS);
  const named = TEMPLATE_FOLDERS.flatMap((folder) =>
    all.filter(({ path }) => path.startsWith(folder) && TEMPLATE.test(path.slice(folder.length))),
  );
  const first = named.find(({ isFolder }) => !isFolder) ?? named[0];
  if (!first) return [];
  const files = first.isFolder ? await list(git, commit, [`${first.path}/`]) : [first];
  const chosen = files.filter(({ isFolder }) => !isFolder).slice(0, MOST_TEMPLATES);
  const texts = await Promise.all(chosen.map(({ id }) => git.runCached([id], ["cat-file", "blob", id])));
  return texts.map((text) => withLineFeeds(text).trim()).filter(Boolean);
}

const FRAGMENTS = /^(?:docs\/)?(?:\.changeset|\.changes|changelog\.d|changelogs?|changes|newsfragments|releasenotes)$/i;
const CHANGELOG = /^(?:docs\/)?(?:change_?log|changes|history|news)(?:\.(?:md|rst|txt|adoc))?$/i;
/** The settings of tools that write the changelog from commit messages. */
const GENERATOR = /^(?:\.releaserc|release\.config\.|\.?release-please|\.versionrc|cliff\.toml|release-plz\.toml)/;

/** Where a change gets its entry: a folder with a file for each change, which ends in a slash, or one file. */
export async function findChangelog(git: Git, commit: Commit): Promise<string | undefined> {
  const all = await list(git, commit, TEMPLATE_FOLDERS);
  const folder = all.find(({ path, isFolder }) => isFolder && FRAGMENTS.test(path));
  if (folder) return `${folder.path}/`;
  if (all.some(({ path }) => GENERATOR.test(path))) return undefined;
  return all.find(({ path, isFolder }) => !isFolder && CHANGELOG.test(path))?.path;
}
