/** A feature's label and its branch. */
import { UserError } from "../../../errors.ts";
import type { Feature } from "../../../model/ports/source.ts";
import { nearest } from "../../../text/nearest.ts";
import { readUpstreamBase } from "../base-branch.ts";
import type { Connection } from "../connect.ts";
import { Labels } from "../graphql/operations.ts";
import { listsOf } from "../graphql/paging.ts";
import { featureBranch } from "../../../model/feature-branch.ts";
import { featureLabel, sameName, slugOf } from "../../shared/labels.ts";

export async function readLabels({ client, repository }: Connection): Promise<string[]> {
  const first = (await client.query(Labels, repository.at)).repository?.labels;
  const labels = await listsOf(client, "Repository", repository.id)(first, "labels", "LabelPage");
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

export function featureOf(connection: Connection, label: string): Feature {
  const branch = featureBranch(label);
  const ref = `refs/heads/${branch}`;
  return {
    label,
    branch,
    async read() {
      const [base, head] = await Promise.all([readUpstreamBase(connection), connection.refs.read(ref)]);
      return { base, head };
    },
    push: (commit, expected) => connection.refs.update(ref, commit, expected),
  };
}
