/** Listing, opening and changing pull requests, for a task or a feature. */
import { UserError } from "../../../errors.ts";
import { backoffMs, retry } from "../../../retry.ts";
import { isRefusal, type Refusal } from "../client/faults.ts";
import type { Connection, GitHubRepository } from "../connect.ts";
import type { MarkReadyMutation } from "../graphql/generated/types.ts";
import { MarkReady } from "../graphql/operations.ts";
import { sameName } from "../../shared/labels.ts";

/** For some seconds after a push, GitHub may answer 422 as if the branch were missing or had no commits. */
const UNPROCESSABLE_TRIES = 6;

export interface PullSummary {
  id: string;
  number: number;
  url: string;
  state: "draft" | "open" | "merged" | "closed";
  author: string;
  /** The branch that it comes from, if that is one of Ralph's repository and not of a fork. */
  ownBranch?: string;
  head: string;
  base: string;
  body: string;
}

/** The pull requests into a repository that match the filter, newest first. */
export async function listPulls(
  { client, repository }: Connection,
  into: GitHubRepository,
  filter: { state: "open" | "all"; head?: string; base?: string },
): Promise<PullSummary[]> {
  const pulls = await client.pages(
    async (rest, page) => (await rest("GET /repos/{owner}/{repo}/pulls", { ...into.at, ...filter, ...page })).data,
  );
  return pulls.map(({ node_id, number, html_url, state, draft, merged_at, user, head, base, body }) => ({
    id: node_id,
    number,
    url: html_url,
    state: merged_at ? "merged" : state === "closed" ? "closed" : draft ? "draft" : "open",
    author: user?.login ?? "ghost",
    ownBranch: sameName(head.repo?.full_name ?? "", repository.name) ? head.ref : undefined,
    head: head.sha,
    base: base.ref,
    body: body ?? "",
  }));
}

/** The pull requests from one of the repository's own branches, newest first. */
export async function pullsFrom(
  connection: Connection,
  into: GitHubRepository,
  branch: string,
): Promise<PullSummary[]> {
  const pulls = await listPulls(connection, into, {
    head: `${connection.repository.at.owner}:${branch}`,
    state: "all",
  });
  return pulls.filter(({ ownBranch }) => ownBranch === branch);
}

export async function updatePull(
  { client, repository }: Pick<Connection, "client" | "repository">,
  pull_number: number,
  fields: { title?: string; body?: string; base?: string; state?: "closed" },
): Promise<void> {
  await client.send("PATCH /repos/{owner}/{repo}/pulls/{pull_number}", { ...repository.at, pull_number, ...fields });
}

export const isOpen = ({ state }: PullSummary): boolean => state === "open" || state === "draft";

type OpenedPull = Pick<PullSummary, "number" | "url">;

export interface NewPull {
  branch: string;
  base: string;
  title: string;
  body: string;
  draft: boolean;
}

/** Opens a pull request, or returns the one that is open already. Where GitHub has no drafts, it is opened as ready. */
export function openPull(connection: Connection, into: GitHubRepository, pull: NewPull): Promise<OpenedPull> {
  const attempt = (): Promise<OpenedPull> => createOrAdopt(connection, into, pull);
  return retry(attempt, connection.options, (error, failures) => {
    if (!isRefusal(error)) throw error;
    if (error.status === 422 && failures < UNPROCESSABLE_TRIES) return backoffMs(1000, failures);
    throw new UserError(
      `GitHub refused a pull request from ${pull.branch} into ${pull.base} of ${into.name}: ${error.reason}`,
      `${remedy(error, into !== connection.repository)} The work is on the branch.`,
      { concernsOneTask: error.status === 422 },
    );
  });
}

async function createOrAdopt(connection: Connection, into: GitHubRepository, pull: NewPull): Promise<OpenedPull> {
  const { client, repository } = connection;
  const { branch, ...fields } = pull;
  const existing = async (): Promise<PullSummary | undefined> =>
    (await pullsFrom(connection, into, branch)).find(isOpen);
  // An organization's fork cannot grant `maintainer_can_modify`, which is on by default.
  const from =
    into === repository
      ? { head: branch }
      : { head: `${repository.at.owner}:${branch}`, head_repo: repository.name, maintainer_can_modify: false };
  try {
    return await client.write<OpenedPull>(async ({ rest }) => {
      const { data } = await rest("POST /repos/{owner}/{repo}/pulls", { ...into.at, ...from, ...fields });
      return { number: data.number, url: data.html_url };
    }, existing);
  } catch (error) {
    if (!isRefusal(error)) throw error;
    if (pull.draft && /draft pull requests are not supported/i.test(error.reason)) {
      return createOrAdopt(connection, into, { ...pull, draft: false });
    }
    const adopted = /already exists/i.test(error.reason) && (await existing());
    if (adopted) return adopted;
    throw error;
  }
}

function remedy({ reason, status }: Refusal, fromFork: boolean): string {
  if (/not permitted to create/i.test(reason)) {
    return 'Give Ralph a token of its own, or turn on "Allow GitHub Actions to create and approve pull requests".';
  }
  if (status === 422) return "Fix that, or open the pull request yourself.";
  return fromFork
    ? "Use a classic token or `gh auth login`: a fine-grained one cannot write to another owner's repository."
    : "Give the token write access to pull requests.";
}

/** Marks a draft as ready. Returns its head if the reply says that GitHub would merge it now. */
export async function markPullReady(
  { client }: Connection,
  id: string,
  isReady: () => Promise<boolean>,
): Promise<string | undefined> {
  const reply = await client.write<Partial<MarkReadyMutation>>(
    ({ graphql }) => graphql(MarkReady, { id }),
    async () => ((await isReady()) ? {} : undefined),
  );
  const pull = reply.markPullRequestReadyForReview?.pullRequest;
  return pull?.mergeStateStatus === "CLEAN" ? pull.headRefOid : undefined;
}

/**
 * Gives the open pull requests that are based on the branch `from` another base, since deleting their base would close
 * them. If GitHub refuses that for one of them, the result says why.
 */
export async function retargetPulls(connection: Connection, from: string, base: string): Promise<string | undefined> {
  let refusal: string | undefined;
  for (const { number } of await listPulls(connection, connection.repository, { base: from, state: "open" })) {
    await updatePull(connection, number, { base }).catch((error: unknown) => {
      if (!isRefusal(error)) throw error;
      refusal = `${from} is kept: #${number} is based on it, and GitHub refused to move that to ${base}: ${error.reason}`;
    });
  }
  return refusal;
}
