import type { Project } from "../../config/project.ts";
import { UserError } from "../../errors.ts";
import { Git } from "../../git/git.ts";
import { lazy } from "../../cache.ts";
import { readOnlyRefs, type Refs } from "../../git/refs.ts";
import { Remote } from "../../git/remote.ts";
import { RemoteRefs } from "../../git/remote-refs.ts";
import { readOnly } from "../../model/read-only.ts";
import { Wording } from "../shared/comment-wording.ts";
import { sameName } from "../shared/labels.ts";
import { type ServerAddress, findAddress, parseRemotes, remoteFor } from "./address.ts";
import { requirePermissions } from "./auth/permissions.ts";
import { type Credentials, signIn } from "./auth/sign-in.ts";
import { Client } from "./client/client.ts";
import { Refusal, ignoreStatus } from "./client/faults.ts";
import type { ClientOptions } from "./client/retry.ts";
import { Facts } from "./graphql/operations.ts";
import { Maintainers } from "./trust/maintainers.ts";

export type MergeMethod = "squash" | "merge" | "rebase";

/** A repository as it was when Ralph connected. */
export interface GitHubRepository {
  id: string;
  /** `owner/name`, as GitHub spells it today. */
  name: string;
  /** The owner and the name, as requests take them. */
  at: { owner: string; repo: string };
  url: string;
  /** Missing while the repository has no commit. */
  defaultBranch?: string;
  archived: boolean;
  fork: boolean;
  hasIssues: boolean;
  /** Undefined for an App's token, whose permission GitHub does not report. */
  canPush?: boolean;
  /** The allowed methods, in Ralph's order of preference. */
  mergeMethods: MergeMethod[];
  /** How git reaches the repository. */
  remote: Remote;
  refs: Refs;
}

export interface Connection extends Credentials {
  project: Project;
  options: ClientOptions;
  address: ServerAddress;
  /** The token's account. An App's ends in `[bot]`. */
  viewer: string;
  /** If this is false, the client and the refs throw on any write. */
  write: boolean;
  client: Client;
  git: Git;
  repository: GitHubRepository;
  /** The repository's own refs. */
  refs: Refs;
  /** The repository that features start from and are proposed to: the `upstream` setting, or else this one. */
  upstream(): Promise<GitHubRepository>;
  /** The GraphQL fragments that this server does not have the fields for. */
  unsupportedFragments: string[];
  maintainers: Maintainers;
  wording: Wording;
}

/** Finds the server and the token, and reads the repository. It needs no more than the right to read. */
export async function connect(project: Project, options: ClientOptions, { write = true } = {}): Promise<Connection> {
  const { repo, upstream } = project.config;
  if (!repo) {
    throw new UserError(
      "There is no GitHub repository to work on: the origin remote does not name one.",
      'Set repo = "owner/name" in ralph.toml, or work from task files with `ralph run --local`.',
    );
  }
  const git = new Git(project);
  const remotes = parseRemotes(await git.run(["remote", "--verbose"]));
  const address = findAddress(project.env, remotes.find(({ path }) => sameName(path, repo))?.host);
  const credentials = await signIn(project, address, repo, options);
  const { tokens, tokenOrigin: from, installation } = credentials;
  const fullClient = new Client({ apiUrl: address.apiUrl, tokens }, options);
  const client = write
    ? fullClient
    : readOnly(fullClient, "read", "get", "query", "queryAllowingErrors", "poll", "pages");

  async function readRepository(
    name: string,
    setting: string,
  ): Promise<Pick<Connection, "repository" | "viewer" | "unsupportedFragments">> {
    const [owner = "", short = ""] = name.split("/");
    const facts = await client
      .query(Facts, { owner, repo: short })
      .catch(ignoreStatus(404))
      .catch((error: unknown) => {
        if (!(error instanceof Refusal)) throw error;
        const fix = `Replace the token that comes from ${from}, or give it access to ${name}.`;
        throw new UserError(`${address.host} does not accept the token from ${from}: ${error.reason}`, fix);
      });
    const found = facts?.repository;
    if (!found) {
      throw new UserError(
        `${address.host} has no repository ${name} that the token from ${from} can see.`,
        `Correct \`${setting}\` in ralph.toml, or give the token access to it.`,
      );
    }
    const fields = new Set(facts.issueType?.fields?.map((field) => field.name));
    const url = remoteFor(remotes, [name, found.nameWithOwner], found.url) ?? `${found.url}.git`;
    const access = { ...options, url, tokens };
    const [remote, refs] = [new Remote(git, access), new RemoteRefs(git, access)];
    const allowed = {
      squash: found.squashMergeAllowed,
      merge: found.mergeCommitAllowed,
      rebase: found.rebaseMergeAllowed,
    };
    return {
      viewer: installation?.login ?? facts.viewer.login,
      unsupportedFragments: [
        ...(fields.has("blockedBy") ? [] : ["Blockers"]),
        ...(fields.has("parent") ? [] : ["Family"]),
      ],
      repository: {
        id: found.id,
        name: found.nameWithOwner,
        at: { owner: found.owner.login, repo: found.name },
        url: found.url,
        defaultBranch: found.defaultBranchRef?.name,
        archived: found.isArchived,
        fork: found.isFork,
        hasIssues: found.hasIssuesEnabled,
        canPush: found.viewerPermission ? ["ADMIN", "MAINTAIN", "WRITE"].includes(found.viewerPermission) : undefined,
        mergeMethods: (["squash", "merge", "rebase"] as const).filter((method) => allowed[method]),
        remote: write ? remote : readOnly(remote),
        refs: write ? refs : readOnlyRefs(refs),
      },
    };
  }

  const found = await readRepository(repo, "repo");
  const elsewhere = upstream && !sameName(upstream, repo);
  return {
    ...credentials,
    ...found,
    project,
    options,
    address,
    write,
    client,
    git,
    refs: found.repository.refs,
    maintainers: new Maintainers({ ...found, project, client, write }),
    wording: new Wording(project.secrets),
    upstream: lazy(async () => (elsewhere ? await readRepository(upstream, "upstream") : found).repository),
  };
}

export function requireIssues({ repository }: Connection): void {
  if (repository.hasIssues) return;
  throw new UserError(
    `Issues are turned off in ${repository.name}${repository.fork ? ", as they are in a new fork" : ""}.`,
    `Turn them on at ${repository.url}/settings, under Features.`,
  );
}

export function requirePush({ repository, viewer, tokenOrigin, installation }: Connection): void {
  if (repository.archived) {
    throw new UserError(`${repository.name} is archived.`, `Unarchive it at ${repository.url}/settings.`);
  }
  if (installation) requirePermissions(installation);
  if (repository.canPush !== false) return;
  throw new UserError(
    `${viewer}, whose token comes from ${tokenOrigin}, may not push to ${repository.name}.`,
    `Use an account with write permission. Or fork it, and set \`repo\` to the fork and \`upstream\` to ${repository.name}.`,
  );
}
