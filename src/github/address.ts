/** Which GitHub to talk to, and with which token. */
import { execa } from "execa";
import { UserError } from "../errors.ts";

export interface Address {
  /** As `gh` and git know it: `github.com`, `acme.ghe.com`, `git.example.com`. */
  host: string;
  apiUrl: string;
  /** The user's environment names it. Otherwise only a remote does, and anybody may have written that. */
  chosen: boolean;
}

export interface Remote {
  name: string;
  /** Missing for a path. */
  host?: string;
  /** `owner/name`. */
  repo: string;
}

const REMOTE_URL =
  /^(?:\w+:\/\/(?:[^/]*@)?([^/:]*)(?::\d+)?\/|(?:[^/@]+@)?([^/:]+):)?.*?([^/:]+\/[^/]+?)(?:\.git)?\/*$/;

export function parseRemote(name: string, url: string): Remote | undefined {
  const [, urlHost, scpHost, repo] = REMOTE_URL.exec(url) ?? [];
  return repo ? { name, host: (urlHost ?? scpHost)?.toLowerCase(), repo } : undefined;
}

const isCloud = (host: string): boolean => host === "github.com" || host.endsWith(".ghe.com");
const apiOf = (host: string): string => (isCloud(host) ? `https://api.${host}` : `https://${host}/api/v3`);

/** `ssh.github.com`, and the names that people give github.com in their SSH configuration. */
const isAlias = (host: string): boolean => !host.includes(".") || /(^|\.)github\.com($|[-_][^.]*$)/.test(host);

export function findAddress(env: NodeJS.ProcessEnv, remoteHost: string | undefined): Address {
  const apiUrl = env.GITHUB_API_URL?.trim().replace(/\/+$/, "");
  if (apiUrl) {
    if (!/^https?:\/\//.test(apiUrl) || !URL.canParse(apiUrl)) {
      throw new UserError(
        `GITHUB_API_URL is "${apiUrl}", which is no address.`,
        "Set it to the likes of https://git.example.com/api/v3, or unset it.",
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
    throw new UserError(`GH_HOST is "${named}", which is no host.`, "Set it to the likes of git.example.com.");
  }
  const host = named || (remoteHost && !isAlias(remoteHost) ? remoteHost : "github.com");
  return { host, apiUrl: apiOf(host), chosen: Boolean(named) || host === "github.com" };
}

const CLOUD_VARIABLES = ["GH_TOKEN", "GITHUB_TOKEN"];
const SERVER_VARIABLES = ["GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"];

/** A variable does not say which host its token is for, so none goes to a host that only a remote names. */
export function tokenVariables({ host, chosen }: Address): string[] {
  if (!chosen) return [];
  return isCloud(host) ? CLOUD_VARIABLES : [...SERVER_VARIABLES, ...CLOUD_VARIABLES];
}

export async function findToken(address: Address, env: NodeJS.ProcessEnv): Promise<{ token: string; from: string }> {
  for (const from of tokenVariables(address)) {
    const token = env[from]?.trim();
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
