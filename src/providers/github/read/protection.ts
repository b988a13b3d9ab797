/** A branch's classic protection, which GitHub shows to admins in one field and to everyone else in another. */
import type { GraphqlError } from "../client/client.ts";
import type { Connection, GitHubRepository } from "../connect.ts";
import { isDenial } from "../graphql/denials.ts";
import type { ProtectionFragment } from "../graphql/generated/types.ts";
import { BranchProtection } from "../graphql/operations.ts";

export interface ClassicProtection {
  requiredChecks?: string[];
  approvals?: number;
  resolvedThreads?: boolean;
  linear?: boolean;
  signatures?: boolean;
  locked?: boolean;
  /** The branch limits who may push, and this account is not among them. */
  excludesViewer?: boolean;
  /** The branch has, or may have, a rule whose outcome Ralph cannot see: a deployment, or a certain person's approval. */
  hasOpaqueRule?: boolean;
}

export function protectionOf(ref: ProtectionFragment, errors: readonly GraphqlError[]): ClassicProtection {
  const { branchProtectionRule: forAdmins, refUpdateRule: forViewer } = ref;
  const rule = forAdmins ?? forViewer;
  // `refUpdateRule` holds only what binds the viewer, so an admin who is denied the other field sees no rule at all.
  if (!rule) return { hasOpaqueRule: errors.some(({ path }) => path?.includes("branchProtectionRule")) };
  const checks = forAdmins?.requiresStatusChecks === false ? [] : rule.requiredStatusCheckContexts;
  return {
    requiredChecks: checks?.filter((name) => name !== null),
    approvals: forAdmins?.requiresApprovingReviews === false ? 0 : (rule.requiredApprovingReviewCount ?? 0),
    resolvedThreads: rule.requiresConversationResolution,
    linear: rule.requiresLinearHistory,
    signatures: forAdmins?.requiresCommitSignatures ?? forViewer?.requiresSignatures,
    locked: forAdmins?.lockBranch && forAdmins.isAdminEnforced,
    excludesViewer: forViewer?.viewerCanPush === false,
    hasOpaqueRule:
      rule.requiresCodeOwnerReviews ||
      forAdmins?.requiresDeployments ||
      forAdmins?.requireLastPushApproval ||
      forAdmins?.lockBranch,
  };
}

/** Undefined if there is no such branch. */
export async function readProtection(
  { client }: Connection,
  { at }: GitHubRepository,
  branch: string,
): Promise<ClassicProtection | undefined> {
  const variables = { ...at, ref: `refs/heads/${branch}` };
  const { data, errors } = await client.queryAllowingErrors(BranchProtection, variables, isDenial);
  return data.repository?.ref ? protectionOf(data.repository.ref, errors) : undefined;
}
