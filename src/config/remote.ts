const GITHUB_HOSTS = ["github.com", "www.github.com", "ssh.github.com"];
/** What people with two accounts call github.com in their SSH configuration: `github-work`, `github.com-work`. */
const SSH_ALIAS = /^github(\.com)?([-_][^.]*)?$/;
/** `https://user@host:port/path`, `ssh://…`, `git://…` and `user@host:path`. */
const REMOTE = /^(?:[a-z+]+:\/\/(?:[^/]*@)?([^/:]+)(?::\d*)?\/|(?:[^/@]*@)?([^/:]+):(?!\/\/)\/?)(.+?)(?:\.git)?\/*$/i;

function configuredHosts(env: NodeJS.ProcessEnv): string[] {
  return [env.GITHUB_API_URL, env.GH_HOST].flatMap((address) => {
    const host = address && URL.parse(address.includes("://") ? address : `https://${address}`)?.hostname;
    return host ? [host, host.replace(/^api\./, "")] : [];
  });
}

export interface RemoteUrl {
  /** In lower case, and empty for a local path. */
  host: string;
  /** Without `.git`. */
  path: string;
  overHttp: boolean;
}

export function parseRemoteUrl(url: string): RemoteUrl {
  const [, urlHost, scpHost = "", path = ""] = REMOTE.exec(url.trim()) ?? [];
  return { host: (urlHost ?? scpHost).toLowerCase(), path, overHttp: /^https?:/i.test(url) };
}

/** `owner/name`, if the remote is on GitHub. The same name on another host would be someone else's repository there. */
export function repositoryOf(url: string, env: NodeJS.ProcessEnv): string | undefined {
  const { host, path, overHttp } = parseRemoteUrl(url);
  const onGitHub = [...GITHUB_HOSTS, ...configuredHosts(env)].includes(host) || (!overHttp && SSH_ALIAS.test(host));
  return onGitHub && /^[\w.-]+\/[\w.-]+$/.test(path) ? path : undefined;
}
