/** The pull request that hands a feature to people. */
import { withoutMarkup } from "../forge/pull-template.ts";
import { UserError } from "../../../errors.ts";
import { branchHead, isOn } from "../../../git/commits.ts";
import type { FeatureProposal } from "../../../model/ports/source.ts";
import { type TrustedIssues, prdAmong } from "../backlog/trusted-issues.ts";
import { type Connection, requirePush } from "../connect.ts";
import { isOpen, openPull, markPullReady, pullsFrom, type PullSummary, updatePull } from "../forge/pulls.ts";
import { featureBranch } from "../../../model/feature-branch.ts";
import { hasLabel, PRD } from "../../shared/labels.ts";
import { nameOf } from "../../shared/issue-links.ts";
import { Maintainers, mayOpenPull } from "../trust/maintainers.ts";
import { BODY_LIMIT, paragraphs } from "../../shared/comment-wording.ts";
import { outsideCode } from "../../../text/code-blocks.ts";
import { baseIn } from "../base-branch.ts";

/** What a person wrote above this line in a draft stays when Ralph writes the description. */
const DESCRIPTION = "<!-- RALPH-DESCRIPTION -->";

type Outline = Awaited<ReturnType<FeatureProposal["outline"]>>;

/** The open pull request from a feature's branch, or the merged or closed one that holds `head`. */
export async function findProposal(
  connection: Connection,
  label: string,
  head = () => connection.refs.read(`refs/heads/${featureBranch(label)}`),
): Promise<PullSummary | undefined> {
  const upstream = await connection.upstream();
  const all = await pullsFrom(connection, upstream, featureBranch(label));
  const intoBase = all.find((pull) => isOpen(pull) && pull.base === baseIn(connection, upstream));
  if (intoBase) return intoBase;
  // Strangers' pull requests do not count: anyone can open one from the branch into any other, and close it again.
  const trust = await new Maintainers({ ...connection, write: false }).among(all.map(({ author }) => author));
  const pulls = all.filter(({ state, author }) => state === "merged" || mayOpenPull(author, trust));
  if (pulls.length === 0 || pulls.some(isOpen)) return pulls.find(isOpen);
  const commit = await head();
  return pulls.find((pull) => commit === undefined || pull.head === commit);
}

async function propose(
  connection: Connection,
  label: string,
  text: { title: string; description: string; prd?: number },
): Promise<string> {
  const { client, repository, wording } = connection;
  const upstream = await connection.upstream();
  const home = upstream === repository ? "" : repository.name;
  const existing = await findProposal(connection, label);
  const draft = existing && isOpen(existing) ? existing : undefined;
  const kept = draft?.body.split(DESCRIPTION)[0]?.trim() ?? "";
  // Upstream, a bare number would name one of upstream's issues.
  const described = outsideCode(withoutMarkup(text.description), (prose) =>
    prose.replace(/(?<![\w/&`])#(?=\d+\b)/g, `${home}#`),
  );
  const description = wording.markdown(described, Math.max(0, BODY_LIMIT - kept.length));
  const body = paragraphs(kept, DESCRIPTION, description, text.prd ? `Closes ${home}#${text.prd}` : "");

  if (!draft) {
    const branches = { branch: featureBranch(label), base: baseIn(connection, upstream) };
    const title = wording.title(text.title) || label;
    return (await openPull(connection, upstream, { ...branches, title, body, draft: false })).url;
  }
  await updatePull({ client, repository: upstream }, draft.number, { body });
  if (draft.state === "draft") {
    await markPullReady(connection, draft.id, async () => (await findProposal(connection, label))?.state !== "draft");
  }
  return draft.url;
}

/** The pull request of a feature whose tasks are issues. */
export function proposalOfIssues(connection: Connection, label: string, trusted: TrustedIssues): FeatureProposal {
  async function read(): Promise<Outline & { prd?: number }> {
    const issues = await trusted.feature(label);
    const prd = prdAmong(issues);
    return {
      title: prd?.title.replace(/^\W*PRD\W+/i, "") ?? label,
      body: prd?.body ?? "",
      tasks: issues
        .filter((issue) => !hasLabel(issue, PRD) && !issue.dropped)
        .map((issue) => ({ name: nameOf(issue), title: issue.title })),
      prd: prd?.number,
    };
  }
  return {
    find: () => findProposal(connection, label),
    outline: read,
    async open(description, title) {
      const outline = await read();
      return propose(connection, label, { ...outline, title: title ?? outline.title, description });
    },
  };
}

/**
 * For a feature that was built on the local branch `feat/<label>`. The branch is pushed when the pull request is opened,
 * and again whenever an open one is found to lack some of its commits.
 */
export async function proposalOfLocalBranch(
  connection: Connection,
  { label, outline }: { label: string; outline: FeatureProposal["outline"] },
): Promise<FeatureProposal> {
  if (connection.write) requirePush(connection);
  // This throws if there is no base branch, which is better known before the feature is built than after.
  baseIn(connection, await connection.upstream());
  const { git, refs } = connection;
  const branch = featureBranch(label);
  const ref = `refs/heads/${branch}`;
  const localHead = (): Promise<string | undefined> => branchHead(git, branch);

  async function publish(): Promise<void> {
    const [local, remote] = await Promise.all([localHead(), refs.read(ref)]);
    if (!local || (remote && (await isOn(git, remote, local)))) return;
    const pushed = !remote || (await isOn(git, local, remote)) ? await refs.update(ref, local, remote) : undefined;
    if (pushed?.kind === "refused") throw new UserError(pushed.why, pushed.next);
    if (pushed?.kind === "done") return;
    throw new UserError(
      `${branch} has commits on GitHub that it lacks here.`,
      "Merge them into the local branch, then run Ralph again.",
    );
  }

  return {
    outline,
    async find() {
      const found = await findProposal(connection, label, localHead);
      if (found?.state === "open" && connection.write) await publish();
      return found;
    },
    async open(description, title) {
      await publish();
      return propose(connection, label, { title: title ?? (await outline()).title, description });
    },
  };
}
