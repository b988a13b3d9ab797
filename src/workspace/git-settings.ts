import { entries, type Git, type GitSetting } from "../git/git.ts";

/** What worktrees take from the user's git settings. */
export interface GitSettings {
  /** For the git that Ralph runs on a worktree's files. */
  overrides: GitSetting[];
  /** The author of commits that the agent makes in its worktree. */
  name: string;
  email: string;
  objectFormat: string;
  /** The user's `core.hooksPath`. */
  hooksPath: string | undefined;
  /** The tags in the format of `packed-refs`. Some builds take their version from `git describe`. */
  tags: string;
  /** For a partial clone: the remote that has the objects which it lacks. */
  promisor: string | undefined;
}

/** Settings under which every file is checked out byte for byte, and git notices every change. */
const EXACT = Object.entries({
  "core.bare": "false",
  "core.sparseCheckout": "false",
  "core.splitIndex": "false",
  "core.untrackedCache": "false",
  "core.ignoreStat": "false",
  "core.trustctime": "true",
  "core.checkStat": "default",
  "core.fileMode": "true",
  "core.symlinks": "true",
  "core.autocrlf": "false",
  "core.safecrlf": "false",
  "index.sparse": "false",
  "submodule.recurse": "false",
});

/** A filter runs outside the sandbox, so a script that it names must be the user's copy and not the agent's. */
const inCheckout = (command: string): string =>
  command && `cd "$RALPH_CHECKOUT" && unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE && ${command}`;

export async function readGitSettings(git: Git): Promise<GitSettings> {
  const [settings, hooksPaths, tags] = await Promise.all([
    git.settings(
      "^(user\\.(name|email)|extensions\\.(objectformat|partialclone)|remote\\..*\\.promisor|filter\\..*\\.(clean|smudge|process))$",
    ),
    git.run(["config", "-z", "--type=path", "--get-all", "core.hooksPath"]),
    git.run(["for-each-ref", "--format=%(objectname) %(refname)", "refs/tags"]),
  ]);
  const values = new Map(settings);
  const [promisor] = settings.find(([key, value]) => key.startsWith("remote.") && value === "true") ?? [];
  const filters = [...values].filter(([key]) => key.startsWith("filter."));
  return {
    overrides: [...EXACT, ...filters.map(([key, command]): GitSetting => [key, inCheckout(command)])],
    name: values.get("user.name") ?? "Ralph",
    email: values.get("user.email") ?? "ralph@localhost",
    objectFormat: values.get("extensions.objectformat") ?? "sha1",
    // The last value is Ralph's own, which turns hooks off.
    hooksPath: entries(hooksPaths).at(-2),
    tags,
    promisor: values.get("extensions.partialclone") ?? promisor?.slice("remote.".length, -".promisor".length),
  };
}
