import { expect, test } from "vitest";
import { startGitHub } from "../../../providers/github/support.ts";
import { hasOpenApi } from "./openapi.ts";
import { copilot } from "../model/site.ts";
import { checkRoutes } from "./checks.ts";
import { issueRoutes } from "./issues.ts";
import { pullRoutes } from "./pulls.ts";
import { repositoryRoutes } from "./repository.ts";

/** The stand-in compares what it serves with GitHub's description, so this covers the routes that no flow reaches. */
test.skipIf(!hasOpenApi)("every route of the stand-in agrees with GitHub's description", async () => {
  const { github } = await startGitHub();
  const repo = github.createRepository({
    ci: { test: () => ({ failure: "okapi" }) },
    copilot: () => undefined,
    otherRules: { checks: ["test"], approvals: 1, linear: true, queue: true, signatures: true, deployment: true },
  });
  const [issue, other] = [repo.openIssue({ labels: ["bug"] }), repo.openIssue()];
  issue.comment("Hello");
  for (const branch of ["one", "two"]) repo.commit({ [branch]: "" }, { branch });
  const pull = repo.openPull({ head: "one" });
  repo.ci.report(pull.head, { context: "jenkins", state: "SUCCESS" });
  const [run] = repo.ci.workflowsOn(pull.head);

  const bodies: Record<string, object> = {
    "POST /labels": { name: "new", color: "ffffff" },
    "POST /issues": { title: "New" },
    "POST /issues/:number/comments": { body: "Hello" },
    "POST /issues/:number/labels": { labels: ["bug"] },
    "POST /issues/:number/sub_issues": { sub_issue_id: other.id },
    "POST /issues/:number/dependencies/blocked_by": { issue_id: other.id },
    "POST /pulls": { title: "New", head: "two", base: "main" },
    "POST /pulls/:number/requested_reviewers": { reviewers: [copilot] },
  };
  const pathOf = (pattern: string) =>
    pattern
      .replace("/issues/:number", `/issues/${issue.number}`)
      .replace("/pulls/:number", `/pulls/${pull.number}`)
      .replace("/actions/runs/:id", `/actions/runs/${run!.id}`)
      .replace(/(jobs|check-runs)\/:id/, `$1/${run!.runs[0]!.id}`)
      .replace(":id", String(other.id))
      .replace(":commit", pull.head)
      .replace(":login", "owner")
      .replace("*name", "bug")
      .replace("*prefix", "heads")
      .replace("*branch", "one")
      .replace(/^\/actions\/runs$/, `$&?head_sha=${pull.head}`)
      .replace(/^\/$/, "");

  const refused: string[] = [];
  for (const route of Object.keys({ ...repositoryRoutes, ...issueRoutes, ...pullRoutes, ...checkRoutes })) {
    const [method, pattern] = route.split(" ");
    const { ok } = await fetch(`${github.url}/repos/${repo.name}${pathOf(pattern!)}`, {
      method,
      headers: { authorization: `token ${github.tokenOf("owner")}` },
      body: method === "GET" ? undefined : JSON.stringify(bodies[route] ?? {}),
    });
    if (!ok) refused.push(route);
  }
  expect([refused, github.problems]).toEqual([[], []]);
});
