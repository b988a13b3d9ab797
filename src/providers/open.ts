/** Chooses the provider, for runs and for planning. Each is loaded on demand, so local work loads no GitHub client. */
import { resolve } from "node:path";
import type { Clock } from "../clock.ts";
import type { Project } from "../config/project.ts";
import type { Emit } from "../events.ts";
import type { Git } from "../git/git.ts";
import { LocalRefs } from "../git/local-refs.ts";
import { readOnlyRefs, type Refs } from "../git/refs.ts";
import type { Source } from "../model/ports/source.ts";
import type { Features, Tracker } from "../model/prd.ts";
import { readOnly, readOnlySource } from "../model/read-only.ts";
import type { TaskControl } from "../model/task-control.ts";
import type { GitHubProvider } from "./github/provider.ts";
import type { Overview } from "./local/backlog/overview.ts";
import type { Scope, TaskName } from "./scope.ts";

export interface ProviderOptions {
  project: Project;
  git: Git;
  /** False for `ralph status` and dry runs, whose ports then throw on any write. */
  write: boolean;
  clock: Clock;
  emit: Emit;
  signal: AbortSignal;
}

export interface ScopePorts {
  source: Source;
  /** Where the runners of this backlog keep their claims. */
  refs: Refs;
  /** Throws if no task could merge. Only a forge that has rules has it. */
  requireMergeable?: () => Promise<void>;
  /** Only task files have one. */
  overview?: () => Promise<Overview>;
}

export interface PlanningPorts {
  tracker: Tracker;
  features: Features;
  refs: Refs;
}

/** A command that a person waits for gives up on an outage early. */
const INTERACTIVE_PATIENCE_MS = 60_000;

export async function openGitHub(options: ProviderOptions & { patienceMs?: number }): Promise<GitHubProvider> {
  return (await import("./github/provider.ts")).openGitHub(options.project, options, options);
}

/** File names in the scope are relative to `cwd`. */
export async function openScopePorts(scope: Scope, cwd: string, options: ProviderOptions): Promise<ScopePorts> {
  const ports = await openProviderFor(scope, cwd, options);
  return options.write ? ports : { ...ports, source: readOnlySource(ports.source), refs: readOnlyRefs(ports.refs) };
}

async function openProviderFor(scope: Scope, cwd: string, options: ProviderOptions): Promise<ScopePorts> {
  if (scope.kind === "issues") {
    const github = await openGitHub(options);
    const source = await github.source(scope);
    return { source, refs: github.refs, requireMergeable: () => github.requireMergeable(source.target) };
  }
  const { project, git, write, emit } = options;
  const { openPrompt, openTaskFiles } = await import("./local/provider.ts");
  const refs = new LocalRefs(git);
  if (scope.kind === "prompt") return { source: await openPrompt(project, { ...scope, cwd, write, emit }), refs };

  const { file, label, tasks, pr } = scope;
  const files = await openTaskFiles(project, { file: file && resolve(cwd, file), label, tasks, write, emit });
  const overview = (): Promise<Overview> => files.overview();
  if (!pr || label === undefined) return { source: files, refs, overview };

  const outline = async (): Promise<Overview["outline"]> => (await overview()).outline;
  const proposal = await (await openGitHub(options)).localFeatureProposal({ label, outline });
  // A run on named tasks does not finish the feature, so it opens no pull request.
  return { source: tasks ? files : { ...files, proposal }, refs, overview };
}

export async function openTaskControl(name: TaskName, cwd: string, options: ProviderOptions): Promise<TaskControl> {
  if (name.kind === "issue")
    return (await openGitHub({ ...options, patienceMs: INTERACTIVE_PATIENCE_MS })).control(name.issue);
  const local = await import("./local/provider.ts");
  const file = name.file && resolve(cwd, name.file);
  return local.openTaskControl(options.project, { ...name, file, emit: options.emit });
}

export async function openPlanningPorts(local: boolean, options: ProviderOptions): Promise<PlanningPorts> {
  const { project, git, clock, write } = options;
  const ports = local
    ? { ...(await import("./local/provider.ts")).openLocalPlanning(project, clock), refs: new LocalRefs(git) }
    : (await openGitHub({ ...options, patienceMs: INTERACTIVE_PATIENCE_MS })).planning();
  if (write) return ports;
  const { tracker, features, refs } = ports;
  return {
    tracker: readOnly(tracker, "list", "find", "objections"),
    features: { waiting: () => features.waiting(), read: async (label) => readOnly(await features.read(label)) },
    refs: readOnlyRefs(refs),
  };
}
