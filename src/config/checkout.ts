import { realpath, stat } from "node:fs/promises";
import { basename, dirname, join, sep } from "node:path";
import { type SimpleGit, simpleGit } from "simple-git";
import { messageOf, UserError } from "../errors.ts";
import { resourceIn, Shortage } from "../shortage.ts";
import { INSTALL_GIT } from "./git-version.ts";
import { repositoryOf } from "./remote.ts";

/** The variables passed to git. Others, such as the GIT_DIR that a hook sets, could point it at another repository. */
const GIT_VARIABLES = /^GIT_(CONFIG_(GLOBAL|SYSTEM|NOSYSTEM|COUNT|KEY_\d+|VALUE_\d+)|CEILING_DIRECTORIES|EXEC_PATH)$/;
const OTHER_VARIABLES = /^(PATH|HOME|XDG_CONFIG_HOME|SUDO_UID|DEVELOPER_DIR)$/;

/**
 * simple-git pauses for 50 ms after a command that prints nothing, so the commands here always print. It takes a
 * failure with nothing on standard error for success, so callers check the output, not the exit code.
 */
function gitIn(folder: string, env: NodeJS.ProcessEnv): SimpleGit {
  const passed = Object.entries(env).filter(([name]) => GIT_VARIABLES.test(name) || OTHER_VARIABLES.test(name));
  const configured = passed.flatMap(([name, key]) => (name.startsWith("GIT_CONFIG_KEY_") && key ? [key] : []));
  return simpleGit({ baseDir: folder, allowEnvironment: passed.map(([name]) => name), allowConfig: configured }).env(
    Object.fromEntries(passed),
  );
}

/** What Ralph reads from the user's checkout before it has settings. */
export class Checkout {
  private constructor(
    readonly root: string,
    readonly gitDir: string,
    readonly env: NodeJS.ProcessEnv,
  ) {}

  static async find(cwd: string, env: NodeJS.ProcessEnv): Promise<Checkout> {
    if (!(await stat(cwd).catch(() => undefined))?.isDirectory()) {
      throw new UserError(`There is no folder ${cwd}.`, "Check the path given to --working-dir.");
    }
    const answer = await gitIn(cwd, env)
      .raw("rev-parse", "--path-format=absolute", "--show-toplevel", "--git-common-dir")
      .catch((error: unknown) => {
        throw notACheckout(cwd, messageOf(error));
      });
    // A git that does not know an option prints it back.
    if (answer.startsWith("--")) throw new UserError("This git is too old.", INSTALL_GIT);
    const [root = "", gitDir = ""] = answer.split("\n");
    return new Checkout(root, gitDir, env);
  }

  /** The GitHub repository behind a remote, by its address as written or as `insteadOf` rewrites it. */
  async repository(remote: string): Promise<string | undefined> {
    const git = gitIn(this.root, this.env);
    const urls = await Promise.all([
      git.raw("config", "--default", "", "--get", `remote.${remote}.url`),
      git.raw("ls-remote", "--get-url", remote),
    ]);
    return urls.map((url) => repositoryOf(url, this.env)).find(Boolean);
  }

  /** Returns the names that git ignores. */
  async ignored(names: string[]): Promise<string[]> {
    if (names.length === 0) return [];
    const answer = await gitIn(this.root, this.env).raw("check-ignore", "--verbose", "--non-matching", "--", ...names);
    return answer.split("\n").flatMap((line) => /:\d+:[^!].*\t(.+)$/.exec(line)?.[1] ?? []);
  }

  /** Whether git tracks the file, or the file that it links to. The link's target may be in a submodule. */
  async tracks(name: string): Promise<boolean> {
    const path = join(this.root, name);
    const target = await realpath(path).catch(() => path);
    const places = new Set([path, target].filter((place) => place.startsWith(this.root + sep)));
    // On a file system that ignores letter case, a tracked Ralph.toml opens as ralph.toml.
    const listings = [...places].map((place) =>
      gitIn(dirname(place), this.env).raw("ls-files", "--", `:(icase,literal)${basename(place)}`),
    );
    return (await Promise.all(listings)).some(Boolean);
  }
}

function notACheckout(cwd: string, reason: string): UserError {
  const resource = resourceIn(reason);
  if (resource) return new Shortage(resource, reason.trim().split("\n")[0] ?? "");
  if (reason.includes("spawn git ENOENT")) return new UserError("git is not installed.", INSTALL_GIT);
  if (/not a git repository|must be run in a work tree/.test(reason)) {
    return new UserError(`${cwd} is not in a git checkout.`, "Go to your project's folder, or start one: git init");
  }
  return new UserError(`git cannot open ${cwd}: ${reason.trim()}`, "Mend that, so that git status works there.");
}
