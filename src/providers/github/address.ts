/** Which GitHub to talk to, and with which token. */
import { execa } from "execa";
import { parseRemoteUrl, type RemoteUrl } from "../../config/remote.ts";
import { UserError } from "../../errors.ts";
import { sameName } from "../shared/labels.ts";

export interface ServerAddress {
  /** As `gh` and git know it: `github.com`, `acme.ghe.com`, `git.example.com`. */
  host: string;
  apiUrl: string;
  /** True for github.com and a host that the user's environment names. Any other comes from a git remote: untrusted. */
  chosen: boolean;
}

type GitRemote = RemoteUrl & { name: string };

/** From `git remote --verbose`: each remote once for fetching and once for pushing, with `origin` first. */
export function parseRemotes(listing: string): GitRemote[] {
  const remotes = [...listing.matchAll(/^(\S+)\t(\S+)/gm)].map(([, name = "", url = ""]) => ({
    name,
    ...parseRemoteUrl(url),
  }));
  return remotes.sort((a, b) => Number(b.name === "origin") - Number(a.name === "origin"));
}

/**
 * The name of the user's remote for a repository, so that git reaches it the way they have set up. A repository of the
 * same name on another host does not count, as it would be sent the token.
 */
export function remoteFor(remotes: readonly GitRemote[], names: readonly string[], webUrl: string): string | undefined {
  const { hostname } = new URL(webUrl);
  const leadsThere = ({ host, path, overHttp }: GitRemote): boolean =>
    names.some((name) => sameName(name, path)) &&
    (host === hostname || (hostname === "github.com" && !overHttp && isAlias(host)));
  return remotes.find(({ name }) => remotes.filter((other) => other.name === name).every(leadsThere))?.name;
}

const isCloud = (host: string): boolean => host === "github.com" || host.endsWith(".ghe.com");
const apiOf = (host: string): string => (isCloud(host) ? `https://api.${host}` : `https://${host}/api/v3`);

/** `ssh.github.com`, and the names that people give github.com in their SSH configuration. */
const isAlias = (host: string): boolean => !host.includes(".") || /(^|\.)github\.com($|[-_][^.]*$)/.test(host);

export function findAddress(env: NodeJS.ProcessEnv, remoteHost: string | undefined): ServerAddress {
  const apiUrl = env.GITHUB_API_URL?.trim().replace(/\/+$/, "");
  if (apiUrl) {
    if (!/^https?:\/\//.test(apiUrl) || !URL.canParse(apiUrl)) {
      throw new UserError(
        `GITHUB_API_URL is "${apiUrl}", which is not a URL.`,
        "Set it to an address such as https://git.example.com/api/v3, or unset it.",
      );
    }
    const { host } = new URL(apiUrl);
    const bare = host.replace(/^api\./, "");
    return { host: isCloud(bare) ? bare : host, apiUrl, chosen: true };
  }
  const named = env.GH_HOST?.trim()
    .toLowerCase()
    .replace(/^https?:\/\/|\/+$/g, "");
  if (named && !URL.canParse(apiOf(named))) {
    throw new UserError(
      `GH_HOST is "${named}", which is not a host name.`,
      "Set it to a host such as git.example.com.",
    );
  }
  const host = named || (remoteHost && !isAlias(remoteHost) ? remoteHost : "github.com");
  return { host, apiUrl: apiOf(host), chosen: Boolean(named) || host === "github.com" };
}

const CLOUD_VARIABLES = ["GH_TOKEN", "GITHUB_TOKEN"];
const SERVER_VARIABLES = ["GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"];

/** A variable does not say which host its token is for, so no such token goes to a host that only a remote names. */
function tokenVariables({ host, chosen }: ServerAddress): string[] {
  if (!chosen) return [];
  return isCloud(host) ? CLOUD_VARIABLES : [...SERVER_VARIABLES, ...CLOUD_VARIABLES];
}

export async function findToken(
  address: ServerAddress,
  env: NodeJS.ProcessEnv,
): Promise<{ token: string; from: string }> {
  for (const from of tokenVariables(address)) {
    const token = env[from]?.trim();
    if (token && /[^!-~]/.test(token)) {
      throw new UserError(`${from} holds a space or a character that no token has.`, "Set it to the token alone.");
    }
    if (token) return { token, from };
  }
  // Without the variables, `gh` answers with its stored login for this very host.
  const unset = Object.fromEntries([...CLOUD_VARIABLES, ...SERVER_VARIABLES].map((name) => [name, undefined]));
  const { failed, stdout } = await execa("gh", ["auth", "token", "--hostname", address.host], {
    env: { ...env, ...unset },
    extendEnv: false,
    stdin: "ignore",
    timeout: 30_000,
    reject: false,
  });
  if (!failed && stdout.trim()) return { token: stdout.trim(), from: "gh auth token" };
  const login = `run \`gh auth login --hostname ${address.host}\``;
  throw new UserError(
    `There is no GitHub token for ${address.host}.`,
    address.chosen
      ? `Set GH_TOKEN, or ${login}.`
      : `If that host is your GitHub, set GH_HOST=${address.host} and GH_TOKEN, or ${login}.`,
  );
}
