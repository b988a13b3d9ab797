/** A feature's tasks are merged into a branch that is named after the feature's label. */
export const FEATURE_PREFIX = "feat/";

export const featureBranch = (label: string): string => FEATURE_PREFIX + label;

export const isFeatureBranch = (branch: string): boolean => branch.startsWith(FEATURE_PREFIX);
