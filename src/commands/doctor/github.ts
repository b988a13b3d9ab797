/** Checks the token, the repository and the right to push. */
import { systemClock } from "../../clock.ts";
import type { Project } from "../../config/project.ts";
import { RemoteError } from "../../git/remote-errors.ts";
import { connect, type Connection, requireIssues, requirePush } from "../../providers/github/connect.ts";
import { howToGrant, limitsOf, requirePermissions } from "../../providers/github/auth/permissions.ts";
import { readLabels } from "../../providers/github/feature/feature.ts";
import { findObstacles } from "../../providers/github/forge/obstacles.ts";
import { hasLabel } from "../../providers/shared/labels.ts";
import { hasBranch, readRights, rehearsePush } from "../../providers/github/access-checks.ts";
import {
  type NamedDiagnosis,
  check,
  failed,
  type Diagnosis,
  needs,
  ofProblems,
  ok,
  skipped,
  warning,
} from "./check.ts";

const PERMISSIONS =
  "write Contents, Issues and Pull requests, and read Actions and Commit statuses. To re-run jobs, it must write Actions";

async function checkToken(connection: Connection): Promise<Diagnosis> {
  const { tokenOrigin, address, viewer, installation } = connection;
  if (installation) {
    requirePermissions(installation);
    const limits = limitsOf(installation);
    if (limits.length > 0) return warning(limits.join("\n"), howToGrant(installation));
    return ok("the App has every permission that Ralph uses");
  }
  const found = await readRights(connection);
  if (found.kind === "permissions") {
    const { denied } = found;
    if (denied.length > 0) return failed(`The token may not read ${denied.join(", ")}.`, `Let it ${PERMISSIONS}.`);
    if (viewer !== "github-actions[bot]")
      return ok(`it can read, and GitHub does not say more. It must ${PERMISSIONS}`);
    return warning(
      "CI does not start by itself on pull requests that are made with the token of GitHub Actions.",
      "Set GH_TOKEN to a personal access token, or run Ralph as a GitHub App.",
    );
  }
  const { scopes, isPrivate } = found;
  const grant = (scope: string): string =>
    tokenOrigin === "gh auth token"
      ? `Add it: gh auth refresh --hostname ${address.host} --scopes ${scope}`
      : `Set ${tokenOrigin} to a token that has it.`;
  if (!scopes.includes("repo") && (isPrivate || !scopes.includes("public_repo"))) {
    return failed('The token lacks the scope "repo".', grant("repo"));
  }
  return scopes.includes("workflow")
    ? ok(scopes.join(", "))
    : warning(
        'The token lacks the scope "workflow", so it cannot push a change to .github/workflows.',
        grant("workflow"),
      );
}

async function checkIssues(connection: Connection): Promise<Diagnosis> {
  requireIssues(connection);
  const { requireLabel } = connection.project.config;
  if (!requireLabel || hasLabel({ labels: await readLabels(connection) }, requireLabel)) return ok("turned on");
  return warning(
    `There is no label "${requireLabel}", so no issue is in scope.`,
    "Give an issue that label, or correct `require_label` in ralph.toml.",
  );
}

async function checkPush(connection: Connection): Promise<Diagnosis> {
  requirePush(connection);
  const { name } = connection.repository;
  try {
    await rehearsePush(connection);
    return ok(`git may push to ${name}`);
  } catch (error) {
    if (!(error instanceof RemoteError)) throw error;
    return failed(
      `git cannot push to ${name}:\n${error.message}`,
      error.kind === "credentials"
        ? "Let the token write Contents. For an SSH remote, load your key with ssh-add."
        : "Check the network and the remote's address, until `git push --dry-run` works here.",
    );
  }
}

async function checkTarget(connection: Connection): Promise<Diagnosis> {
  const { repository, project } = connection;
  if (repository.defaultBranch === undefined) {
    return failed(`${repository.name} has no commit yet.`, "Push a first one: git push origin HEAD");
  }
  const branch = project.config.base ?? repository.defaultBranch;
  if (await hasBranch(connection, repository, branch)) return ok(branch);
  // A feature starts from the upstream's branch, so runs with --label do not need that branch in the fork.
  const forFeatures = await hasBranch(connection, await connection.upstream(), branch);
  return (forFeatures ? warning : failed)(
    `${repository.name} has no branch ${branch}${forFeatures ? ", so only runs with --label can work" : ""}.`,
    "Push it, or correct `base` in ralph.toml.",
  );
}

async function checkRules(connection: Connection): Promise<Diagnosis> {
  const branch = connection.project.config.base ?? connection.repository.defaultBranch;
  if (branch === undefined) return skipped("a target");
  const obstacles = await findObstacles(connection, branch);
  if (obstacles.length === 0) return ok(`none keeps Ralph from merging into ${branch}`);
  return ofProblems(obstacles.map(({ why, next, stopsRun }) => ({ problem: why, fix: next, fatal: stopsRun })));
}

async function checkUpstream(connection: Connection): Promise<Diagnosis> {
  const { name, archived, at } = await connection.upstream();
  if (archived) return failed(`${name} is archived.`, "Correct `upstream` in ralph.toml.");
  const { repository } = connection;
  if (name !== repository.name && !repository.fork) {
    return warning(
      `${repository.name} is not a fork, so it cannot propose a feature to ${name}.`,
      `Set \`repo\` to a fork of ${name}, or remove \`upstream\`.`,
    );
  }
  if (at.owner === repository.at.owner || (await readRights(connection)).kind === "scopes") return ok(name);
  return warning(
    `This kind of token serves one owner, so it may be unable to open the feature's pull request in ${name}.`,
    "Use a classic token, or `gh auth login`.",
  );
}

export async function checkGitHub(project: Project): Promise<NamedDiagnosis[]> {
  const options = { clock: systemClock, emit: () => {}, signal: new AbortController().signal, patienceMs: 0 };
  const connecting = connect(project, options);
  const further = {
    token: checkToken,
    issues: checkIssues,
    push: checkPush,
    target: checkTarget,
    rules: checkRules,
    ...(project.config.upstream && { upstream: checkUpstream }),
  };
  return Promise.all([
    check("github", async () => {
      const { repository, viewer, address, tokenOrigin } = await connecting;
      return ok(`${repository.name} on ${address.host}, as ${viewer} with the token from ${tokenOrigin}`);
    }),
    ...Object.entries(further).map(([name, examine]) => check(name, () => needs("GitHub", connecting).then(examine))),
  ]);
}
