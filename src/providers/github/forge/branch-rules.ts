/** What a branch demands, from both of GitHub's systems: rulesets and classic protection. */
import { z } from "zod";
import { ignoreStatus } from "../client/faults.ts";
import type { Connection, MergeMethod } from "../connect.ts";
import type { TargetBranch } from "../read/types.ts";

export interface BranchRules {
  requiredChecks: string[];
  resolvedThreads: boolean;
  /** The best method that is allowed. */
  method?: MergeMethod;
}

const Ruleset = z.array(
  z.object({
    type: z.string(),
    parameters: z
      .object({
        required_status_checks: z.array(z.object({ context: z.string() })).optional(),
        required_review_thread_resolution: z.boolean().optional(),
        allowed_merge_methods: z.array(z.string()).optional(),
      })
      .nullish(),
  }),
);
export type Ruleset = z.infer<typeof Ruleset>;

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
  classic: TargetBranch["protection"],
  methods: readonly MergeMethod[],
): BranchRules {
  const parameters = ruleset.flatMap((rule) => rule.parameters ?? []);
  const linear = classic?.requiresLinearHistory || ruleset.some(({ type }) => type === "required_linear_history");
  const checks = [
    ...parameters.flatMap((rule) => rule.required_status_checks?.map(({ context }) => context) ?? []),
    ...(classic?.requiredStatusCheckContexts?.filter((name) => name !== null) ?? []),
  ];
  return {
    requiredChecks: [...new Set(checks)],
    resolvedThreads:
      classic?.requiresConversationResolution || parameters.some((rule) => rule.required_review_thread_resolution),
    method: methods.find(
      (method) =>
        !(linear && method === "merge") &&
        parameters.every((rule) => rule.allowed_merge_methods?.includes(method) ?? true),
    ),
  };
}
