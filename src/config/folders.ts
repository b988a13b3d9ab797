import { createHash } from "node:crypto";
import { homedir } from "node:os";
import { basename, isAbsolute, join } from "node:path";

export const homeOf = (env: NodeJS.ProcessEnv): string => env.HOME || homedir();

export const expandHome = (path: string, env: NodeJS.ProcessEnv): string =>
  path.replace(/^~(?=\/|$)/, () => homeOf(env));

/** The XDG specification says to ignore a relative path. */
const xdg = (env: NodeJS.ProcessEnv, variable: string, fallback: string): string => {
  const path = env[variable];
  return join(path && isAbsolute(path) ? path : join(homeOf(env), fallback), "ralph");
};

export const userFileOf = (env: NodeJS.ProcessEnv): string =>
  join(xdg(env, "XDG_CONFIG_HOME", ".config"), "config.toml");

/** A checkout's state folder. Its name has no spaces or symbols, since build scripts run in worktrees under it. */
export function stateDirOf(root: string, env: NodeJS.ProcessEnv): string {
  const name = basename(root).replace(/\W+/g, "-").slice(0, 32);
  const hash = createHash("sha256").update(root).digest("hex").slice(0, 10);
  return join(xdg(env, "XDG_STATE_HOME", ".local/state"), `${name}-${hash}`);
}
