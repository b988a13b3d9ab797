/** What `ralph doctor` asks of GitHub beyond connecting. Each probe is tried once, and changes nothing. */
import type { Api } from "./client/client.ts";
import { Refusal } from "./client/faults.ts";
import type { Connection, GitHubRepository } from "./connect.ts";
import { readProtection } from "./read/protection.ts";

export type Rights =
  /** A classic or OAuth token. */
  | { kind: "scopes"; scopes: string[]; isPrivate: boolean }
  /** A fine-grained or App token. GitHub does not list its permissions, so `denied` names those whose probe failed. */
  | { kind: "permissions"; denied: string[] };

export async function readRights({ client, repository }: Connection): Promise<Rights> {
  const { at, defaultBranch: ref = "HEAD" } = repository;
  const { headers, data } = await client.get("GET /repos/{owner}/{repo}", at);
  const scopes = headers["x-oauth-scopes"];
  if (scopes !== undefined)
    return { kind: "scopes", scopes: scopes.split(/,\s*/).filter(Boolean), isPrivate: data.private };

  const first = { ...at, per_page: 1 };
  const reads: Record<string, (api: Api) => Promise<unknown>> = {
    Issues: ({ rest }) => rest("GET /repos/{owner}/{repo}/issues", first),
    "Pull requests": ({ rest }) => rest("GET /repos/{owner}/{repo}/pulls", first),
    Actions: ({ rest }) => rest("GET /repos/{owner}/{repo}/actions/runs", first),
    "Commit statuses": ({ rest }) => rest("GET /repos/{owner}/{repo}/commits/{ref}/status", { ...first, ref }),
  };
  const denied = Object.entries(reads).map(([name, read]) =>
    client.read(read).then(
      () => [],
      (error: unknown) => {
        if (!(error instanceof Refusal)) throw error;
        return error.status === 403 ? [name] : [];
      },
    ),
  );
  return { kind: "permissions", denied: (await Promise.all(denied)).flat() };
}

/** Throws a `RemoteError` unless the remote lets git start a push. */
export async function rehearsePush({ repository: { remote } }: Connection): Promise<void> {
  // A deletion needs no commit, which a new checkout may lack.
  await remote.run(["push", "--dry-run", "--no-verify", remote.url, ":refs/heads/ralph/doctor"]);
}

export async function hasBranch(
  connection: Connection,
  repository: GitHubRepository,
  branch: string,
): Promise<boolean> {
  return (await readProtection(connection, repository, branch)) !== undefined;
}
