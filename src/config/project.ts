import type { Secrets } from "../text/secrets.ts";
import type { Config } from "./config.ts";

/** The user's checkout and its settings: what every command starts from. */
export interface Project {
  /** The top of the checkout. */
  root: string;
  /** The git directory that all of its worktrees share, as an absolute path. */
  gitDir: string;
  /** This checkout's own folder under the user's state directory. It may not exist yet. */
  stateDir: string;
  config: Config;
  env: NodeJS.ProcessEnv;
  secrets: Secrets;
}
