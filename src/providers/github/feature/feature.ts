import { UserError } from "../../../errors.ts";
import type { Feature } from "../../../model/ports/source.ts";
import type { Commit } from "../../../model/task.ts";
import { nearest } from "../../../text/nearest.ts";
import type { Connection, GitHubRepository } from "../connect.ts";
import { Labels } from "../graphql/operations.ts";
import { pagedField, readWholeList } from "../graphql/paging.ts";
import { featureBranch } from "../../../model/feature-branch.ts";
import { featureLabel, sameName, slugOf } from "../../shared/labels.ts";

export async function readLabels({ client, repository }: Connection): Promise<string[]> {
  const first = (await client.query(Labels, repository.at)).repository?.labels;
  const labels = await readWholeList(client, repository.id, ["Repository", pagedField("labels"), "LabelPage"], first);
  return labels.map(({ name }) => name);
}

/** Finds a feature's slug as its label spells it, so that a difference in case never gives it two branches. */
export async function findFeature(connection: Connection, typed: string): Promise<string> {
  const wanted = slugOf(typed) ?? typed;
  const slugs = (await readLabels(connection)).flatMap((label) => slugOf(label) ?? []);
  const slug = slugs.find((known) => sameName(known, wanted));
  if (slug === undefined) {
    const meant = nearest(wanted, slugs);
    throw new UserError(
      `${connection.repository.name} has no label ${featureLabel(wanted)}.`,
      meant
        ? `Did you mean --label ${meant}?`
        : "Give the feature's issues that label, or write them with `ralph new`.",
    );
  }
  if ((await connection.git.attempt(["check-ref-format", `refs/heads/${featureBranch(slug)}`])).exitCode !== 0) {
    throw new UserError(
      `${featureBranch(slug)} cannot be a branch's name.`,
      "Rename the label to letters, digits and hyphens.",
    );
  }
  return slug;
}

export function missingBranch({ name, defaultBranch }: GitHubRepository, branch: string | undefined): UserError {
  return defaultBranch === undefined
    ? new UserError(`${name} has no commit yet.`, "Push a first commit, then run Ralph again.")
    : new UserError(`${name} has no branch ${branch}.`, "Push that branch, or correct `base` in ralph.toml.");
}

/** The branch that work starts from in a repository. */
export function baseIn({ project }: Connection, repository: GitHubRepository): string {
  const base = project.config.base ?? repository.defaultBranch;
  if (base === undefined) throw missingBranch(repository, base);
  return base;
}

/** Reads the base branch from upstream, since a fork's copy of it may be stale. */
export async function readBase(connection: Connection): Promise<{ name: string; head: Commit }> {
  const upstream = await connection.upstream();
  const name = baseIn(connection, upstream);
  const head = await upstream.refs.read(`refs/heads/${name}`);
  if (!head) throw missingBranch(upstream, name);
  return { name, head };
}

export function featureOf(connection: Connection, label: string): Feature {
  const branch = featureBranch(label);
  const ref = `refs/heads/${branch}`;
  return {
    label,
    branch,
    async read() {
      const [base, head] = await Promise.all([readBase(connection), connection.refs.read(ref)]);
      return { base, head };
    },
    push: (commit, expected) => connection.refs.update(ref, commit, expected),
  };
}
