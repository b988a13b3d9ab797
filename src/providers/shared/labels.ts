/** The labels that mean something to Ralph. GitHub compares their names without regard to case. */
export const BLOCKED = "blocked";
export const NEEDS_REVIEW = "needs-human-review";
export const ADMITTED = "ralph";
export const PRD = "prd";
export const HIGH_PRIORITY = "high-priority";
export const FOR_PEOPLE = ["hitl", "ready-for-human"];

export const featureLabel = (slug: string): string => `${PRD}/${slug}`;

export const sameName = (one: string, other: string): boolean => one.toLowerCase() === other.toLowerCase();

export const hasLabel = ({ labels }: { labels: readonly string[] }, name: string): boolean =>
  labels.some((label) => sameName(label, name));

/** The slug, if this is a feature's label. */
export const slugOf = (label: string): string | undefined => /^prd\/(.+)/i.exec(label)?.[1];

export const featuresOf = ({ labels }: { labels: readonly string[] }): string[] =>
  labels.flatMap((label) => slugOf(label) ?? []);

export const isUrgent = (issue: { labels: readonly string[] }): boolean =>
  hasLabel(issue, HIGH_PRIORITY) || hasLabel(issue, "high priority");
