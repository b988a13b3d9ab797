import type { Rules } from "../model/merging.ts";
import { found } from "../model/site.ts";
import { created, needWriter, ok, paged, type Routes } from "./route.ts";
import { labelShape, userShape } from "./shapes.ts";

function rulesetShape({
  classic,
  checks,
  strict = false,
  approvals = 0,
  resolvedThreads = false,
  linear,
  queue,
  signatures,
  deployment,
  restricted,
}: Rules) {
  const rules = {
    required_status_checks: checks && {
      required_status_checks: checks.map((context) => ({ context })),
      strict_required_status_checks_policy: strict,
    },
    pull_request: (approvals > 0 || resolvedThreads) && {
      required_approving_review_count: approvals,
      required_review_thread_resolution: resolvedThreads,
      require_code_owner_review: false,
      allowed_merge_methods: ["merge", "squash", "rebase"],
    },
    required_linear_history: linear && {},
    merge_queue: queue && { merge_method: "MERGE" },
    required_signatures: signatures && {},
    required_deployments: deployment && { required_deployment_environments: ["staging"] },
    update: restricted && {},
  };
  return Object.entries(rules).flatMap(([type, parameters]) =>
    parameters && !classic ? [{ type, ruleset_id: 1, ...(Object.keys(parameters).length > 0 && { parameters }) }] : [],
  );
}

export const repositoryRoutes: Routes = {
  "GET /": ({ repo, by }) =>
    ok({
      full_name: repo.name,
      html_url: repo.url,
      clone_url: `${repo.url}.git`,
      default_branch: repo.defaultBranch,
      fork: repo.parent !== undefined,
      has_issues: repo.hasIssues,
      permissions: { admin: repo.permissionOf(by) === "admin", push: repo.canWrite(by), pull: true },
    }),
  "GET /collaborators/:login/permission"(context, login) {
    needWriter(context);
    const permission = context.repo.permissionOf(login);
    return ok({ permission, role_name: permission, user: userShape(login) });
  },
  "GET /collaborators"(context) {
    needWriter(context);
    const shape = (login: string) => ({ ...userShape(login), permissions: { pull: true, push: true } });
    return paged(context, Object.keys(context.repo.permissions), shape);
  },
  "GET /git/matching-refs/*prefix": ({ repo }, prefix) =>
    ok(
      repo.branches
        .filter((name) => `heads/${name}`.startsWith(prefix))
        .map((name) => ({ ref: `refs/heads/${name}`, object: { sha: repo.head(name) } })),
    ),
  "GET /rules/branches/*branch": (context, branch) =>
    paged(context, rulesetShape(context.repo.rulesFor(branch)), (rule) => rule),
  "GET /rulesets/:id": ({ repo, by }, id) =>
    ok({ id: Number(id), current_user_can_bypass: repo.permissionOf(by) === "admin" ? "always" : "never" }),
  "GET /labels": (context) => paged(context, context.repo.labels, labelShape),
  "GET /labels/*name": ({ repo }, name) => ok(labelShape(found(repo.findLabel(name)))),
  "POST /labels"(context) {
    needWriter(context);
    const { name, color, description } = context.json;
    return created(labelShape(context.repo.createLabel(name, color, description)));
  },
};
