import { nodeId } from "../graphql/basics.ts";
import { CheckRun, WorkflowRun } from "../model/ci.ts";
import { Refusal } from "../model/site.ts";
import { created, needWriter, ok, paged, type Routes, thingOf } from "./route.ts";

const progress = ({ conclusion }: CheckRun | WorkflowRun) => ({
  status: conclusion ? "completed" : "in_progress",
  conclusion: conclusion ?? null,
});

const workflowShape = (run: WorkflowRun) => ({
  id: run.id,
  name: run.definition.name,
  path: run.definition.path,
  workflow_id: run.definition.id,
  event: run.event,
  head_branch: run.branch ?? null,
  head_sha: run.commit,
  head_repository: { full_name: run.from.name },
  created_at: run.createdAt,
  run_attempt: run.attempt,
  html_url: run.url,
  ...progress(run),
});

const jobShape = (run: CheckRun) => ({
  id: run.id,
  run_id: run.workflow.id,
  name: run.name,
  html_url: run.url,
  ...progress(run),
});

const checkRunShape = (run: CheckRun) => ({
  id: run.id,
  name: run.name,
  html_url: run.url,
  output: { title: null, summary: null, text: null },
  ...progress(run),
});

export const checkRoutes: Routes = {
  "GET /actions/workflows"(context) {
    const { git, ci, defaultBranch } = context.repo;
    const paths = git.ask("ls-tree", "--name-only", defaultBranch, ".github/workflows/")?.match(/.+/g) ?? [];
    const shape = (path: string) => ({ path, state: ci.disabled.has(path) ? "disabled_manually" : "active" });
    return paged(context, paths, shape, "workflows");
  },
  "GET /actions/permissions"({ repo, by }) {
    if (repo.permissions[by] !== "admin") throw new Refusal(403, "Must have admin rights to Repository.");
    return ok({ enabled: repo.ci.enabled });
  },
  "GET /actions/runs"(context) {
    const runs = context.repo.ci.workflowsOn(context.query.get("head_sha")!);
    return paged(context, runs, workflowShape, "workflow_runs");
  },
  "GET /actions/runs/:id/jobs": (context, id) =>
    paged(context, thingOf(context.repo.site, id, WorkflowRun).latest, jobShape, "jobs"),
  "POST /actions/runs/:id/rerun-failed-jobs"(context, id) {
    needWriter(context);
    thingOf(context.repo.site, id, WorkflowRun).rerun();
    return created({});
  },
  "GET /actions/jobs/:id": ({ repo }, id) => ok(jobShape(thingOf(repo.site, id, CheckRun))),
  "GET /actions/jobs/:id/logs": ({ repo }, id) => ({
    status: 302,
    headers: { location: `${repo.site.url}/logs/${id}` },
  }),
  "GET /commits/:commit/status": (context, commit) =>
    paged(
      context,
      context.repo.ci.statusesOn(commit),
      (status) => ({
        node_id: nodeId(status),
        context: status.context,
        state: status.state.toLowerCase(),
        target_url: null,
      }),
      "statuses",
    ),
  "GET /check-runs/:id": ({ repo }, id) => ok(checkRunShape(thingOf(repo.site, id, CheckRun))),
  "GET /check-runs/:id/annotations": () => ok([]),
};
