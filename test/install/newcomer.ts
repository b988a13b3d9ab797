import { mkdirSync, mkdtempSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { execa, execaSync } from "execa";

/** The folders of the Nodes to install on, each with `node` and `npm`. Any user must be able to read them. */
export const NODE_FOLDERS = process.env.INSTALL_NODES?.split(delimiter).filter(Boolean) ?? [dirname(process.execPath)];

const NOBODY = 65_534;
const identity = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {};

/** How this machine reaches its npm registry. */
const network = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => /^((https?|no)_proxy|NODE_EXTRA_CA_CERTS)$/i.test(name)),
  ),
  npm_config_registry: execaSync("npm", ["config", "get", "registry"]).stdout,
};

/** Gives a folder to the user who installs. */
export function handOver(folder: string) {
  if (identity.uid) execaSync("chown", ["-R", "-h", `${identity.uid}:${identity.gid}`, folder]);
}

/** Someone who is not root, with a new home under `parent`, Node and the system's programs. */
export async function newcomer(parent: string, nodeFolder: string) {
  const home = mkdtempSync(join(parent, "home-"));
  mkdirSync(join(home, "empty"));
  handOver(home);
  const env: NodeJS.ProcessEnv = {
    ...network,
    HOME: home,
    PATH: [join(home, ".local/bin"), nodeFolder, "/usr/local/bin", "/usr/bin", "/bin"].join(delimiter),
    LANG: "C.UTF-8",
    GIT_CONFIG_NOSYSTEM: "1",
    npm_config_prefix: join(home, ".local"),
    npm_config_cache: join(parent, "npm-cache"),
    npm_config_prefer_offline: "true",
    npm_config_audit: "false",
  };
  /** Standard output. Throws, with all that was printed, if the script fails. */
  const sh = async (script: string, variables: NodeJS.ProcessEnv = {}) => {
    const options = { ...identity, cwd: join(home, "empty"), env: { ...env, ...variables }, extendEnv: false };
    return (await execa("sh", ["-ec", script], { ...options, stdin: "ignore" })).stdout;
  };
  await sh(`git config --global user.name 'Test User'; git config --global user.email user@example.com`);
  return { home, sh };
}

export type Newcomer = Awaited<ReturnType<typeof newcomer>>;
