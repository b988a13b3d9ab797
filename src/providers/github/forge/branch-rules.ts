/** What a branch demands, from both of GitHub's systems: rulesets and classic protection. */
import * as z from "zod";
import { ignoreStatus } from "../client/faults.ts";
import type { Connection, MergeMethod } from "../connect.ts";
import type { ClassicProtection } from "../read/protection.ts";

export interface BranchRules {
  requiredChecks: string[];
  approvals: number;
  resolvedThreads: boolean;
  signatures: boolean;
  queue: boolean;
  /** The best method that is allowed. */
  method?: MergeMethod;
  /** Some rule can block a merge for a reason that Ralph cannot see. */
  hasOpaqueRule: boolean;
}

const Ruleset = z.array(
  z.object({
    type: z.string(),
    ruleset_id: z.number().optional(),
    parameters: z
      .object({
        required_status_checks: z.array(z.object({ context: z.string() })),
        required_approving_review_count: z.number(),
        required_review_thread_resolution: z.boolean(),
        require_code_owner_review: z.boolean(),
        require_last_push_approval: z.boolean(),
        required_reviewers: z.array(z.unknown()),
        allowed_merge_methods: z.array(z.string()),
      })
      .partial()
      .nullish(),
  }),
);
export type Ruleset = z.infer<typeof Ruleset>;

/** The types of rule that Ralph applies itself, or that no pull request can break. It cannot judge any other. */
const UNDERSTOOD = [
  ["required_status_checks", "pull_request", "required_linear_history", "merge_queue"],
  ["creation", "update", "deletion", "non_fast_forward", "copilot_code_review"],
].flat();

const isOpaque = ({ type, parameters }: Ruleset[number]): boolean =>
  !UNDERSTOOD.includes(type) ||
  Boolean(
    parameters?.require_code_owner_review ||
    parameters?.require_last_push_approval ||
    parameters?.required_reviewers?.length,
  );

/** A free private repository has no rulesets, and answers 403. */
export async function readRuleset({ client, repository }: Connection, branch: string): Promise<Ruleset> {
  const rules = await client
    .pages(
      async (rest, page) =>
        (await rest("GET /repos/{owner}/{repo}/rules/branches/{branch}", { ...repository.at, ...page, branch })).data,
    )
    .catch(ignoreStatus(403, 404));
  return Ruleset.parse(rules ?? []);
}

export function rulesOf(
  ruleset: Ruleset,
  protection: ClassicProtection | undefined,
  methods: readonly MergeMethod[],
): BranchRules {
  const classic = protection ?? {};
  const parameters = ruleset.flatMap((rule) => rule.parameters ?? []);
  const has = (type: string): boolean => ruleset.some((rule) => rule.type === type);
  const linear = classic.linear || has("required_linear_history");
  const signatures = classic.signatures || has("required_signatures");
  const checks = parameters.flatMap((rule) => rule.required_status_checks?.map(({ context }) => context) ?? []);
  return {
    requiredChecks: [...new Set([...checks, ...(classic.requiredChecks ?? [])])],
    approvals: Math.max(classic.approvals ?? 0, ...parameters.map((rule) => rule.required_approving_review_count ?? 0)),
    resolvedThreads: classic.resolvedThreads || parameters.some((rule) => rule.required_review_thread_resolution),
    signatures,
    queue: has("merge_queue"),
    method: methods.find(
      (method) =>
        !(linear && method === "merge") &&
        // GitHub cannot sign the commits that it rebases.
        !(signatures && method === "rebase") &&
        parameters.every((rule) => rule.allowed_merge_methods?.includes(method) ?? true),
    ),
    // Ralph does not know whether GitHub has verified a signature.
    hasOpaqueRule: classic.hasOpaqueRule || signatures || ruleset.some(isOpaque),
  };
}
