import { requireGitVersion } from "../../config/git-version.ts";
import { Observer } from "../../engine/observe/observer.ts";
import { readOnly } from "../../model/read-only.ts";
import { openScopePorts } from "../../providers/open.ts";
import type { Scope } from "../../providers/scope.ts";
import { policyOf, type SinglePromptOptions } from "../run/policy.ts";
import { paintFor } from "../../ui/terminal/style.ts";
import { GitStorage } from "../../runtime/git-storage.ts";
import type { CommandContext } from "../context.ts";
import { renderSettings, renderStatus } from "./render.ts";
import { type StatusReport, taskStatus } from "./report.ts";

export interface StatusRequest {
  scope: Scope;
  json: boolean;
  /** Set for a dry run, which also shows what the run would work with. */
  dryRunOf?: SinglePromptOptions;
}

/** Observes and routes as a run does, and prints the result in place of acting on it. */
export async function showStatus(context: CommandContext, request: StatusRequest): Promise<StatusReport> {
  const report = await readStatus(context, request);
  const { project, io } = context;
  const paint = paintFor(io.stdout, io.env);
  const { secrets, config } = project;
  const settings = request.dryRunOf ? renderSettings(config, paint) : [];
  const text = request.json
    ? JSON.stringify(report, secrets.replacer, 2)
    : secrets.redact([...renderStatus(report, paint), ...settings].join("\n"));
  io.stdout.write(`${text}\n`);
  return report;
}

async function readStatus(context: CommandContext, { scope, dryRunOf = {} }: StatusRequest): Promise<StatusReport> {
  const { project, io, clock } = context;
  await requireGitVersion(project.env);
  const storage = new GitStorage(project, clock);
  const { git, repository } = storage;
  const store = readOnly(storage.store, "load", "keys");
  const { source, refs, overview } = await openScopePorts(scope, io.cwd, { ...context, git, write: false });
  const policy = policyOf(project.config, scope, source, dryRunOf);
  const observer = new Observer({ source, store, repository, policy, clock });
  const observations = await observer.observeAll();

  const claims = await storage.claims(refs).list();
  const held = claims.filter(({ kind, state }) => kind === "task" && state === "held");
  const holders = new Map(held.map(({ name, by }) => [name, by]));
  const { feature, proposal } = source;
  const exists = (await feature?.read())?.head !== undefined;
  const { plans, problems, skipped } = (await overview?.()) ?? {};
  return {
    version: 1,
    scope: source.scope,
    target: source.target,
    health: observer.target.view(observer.target.route(observations)),
    tasks: observations.map((observation) =>
      taskStatus(observation, holders.get(observation.task.key), policy.review !== "comments"),
    ),
    feature: feature && { branch: feature.branch, exists, pull: exists ? await proposal?.find() : undefined },
    plans,
    problems,
    skipped,
  };
}
