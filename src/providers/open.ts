/** Opens the backlog and the forge for a scope. Each kind is loaded on demand: a local run needs no GitHub client. */
import { resolve } from "node:path";
import type { Clock } from "../clock.ts";
import type { Project } from "../config/project.ts";
import type { Git } from "../git/git.ts";
import { LocalRefs } from "../git/local-refs.ts";
import type { Refs } from "../git/refs.ts";
import type { Emit } from "../events.ts";
import type { Overview } from "./local/backlog/overview.ts";
import type { Source } from "../model/ports.ts";
import type { Features, Tracker } from "../model/prd.ts";
import type { GitHubProvider } from "./github/provider.ts";
import type { Scope } from "./scope.ts";

export interface Access {
  project: Project;
  git: Git;
  /** What a file's name is relative to. */
  cwd: string;
  /** False for a look, which changes nothing. */
  write: boolean;
  clock: Clock;
  emit: Emit;
  signal: AbortSignal;
}

export interface Opened {
  source: Source;
  /** Where the runners of this backlog keep their claims. */
  refs: Refs;
  /** Task files only. */
  overview?: () => Promise<Overview>;
}

export function openScope(scope: Scope, access: Access): Promise<Opened> {
  switch (scope.kind) {
    case "issues":
      return openIssues(scope, access);
    case "files":
      return openFiles(scope, access);
    case "prompt":
      return openOnePrompt(scope, access);
  }
}

type Of<Kind extends Scope["kind"]> = Extract<Scope, { kind: Kind }>;

/** A person waits for a planning command, and what they have said is kept, so it gives up on an outage early. */
const PLANNING_PATIENCE_MS = 60_000;

async function openGitHub(access: Access & { patienceMs?: number }): Promise<GitHubProvider> {
  return (await import("./github/provider.ts")).openGitHub(access.project, access, access);
}

async function openIssues({ label, issue }: Of<"issues">, access: Access): Promise<Opened> {
  const github = await openGitHub(access);
  return { source: await github.source({ label, issue }), refs: github.refs };
}

async function openFiles({ file, label, task, pr }: Of<"files">, access: Access): Promise<Opened> {
  const { project, git, cwd, write, emit } = access;
  const { openTaskFiles } = await import("./local/provider.ts");
  const files = await openTaskFiles(project, { file: file && resolve(cwd, file), label, task, write, emit });
  const overview = (): Promise<Overview> => files.overview();
  if (!pr || label === undefined) return { source: files, refs: new LocalRefs(git), overview };

  const outline = async (): Promise<Overview["outline"]> => (await overview()).outline;
  const proposal = await (await openGitHub(access)).localFeatureProposal({ label, outline });
  // One task does not finish a feature.
  return { source: task === undefined ? { ...files, proposal } : files, refs: new LocalRefs(git), overview };
}

async function openOnePrompt(scope: Of<"prompt">, { project, git, cwd, write, emit }: Access): Promise<Opened> {
  const { openPrompt } = await import("./local/provider.ts");
  return { source: await openPrompt(project, { ...scope, cwd, write, emit }), refs: new LocalRefs(git) };
}

export interface PlanningProvider {
  tracker: Tracker;
  features: Features;
  /** Where the runners of this backlog keep their claims. */
  refs: Refs;
}

export async function openPlanningProvider(name: "github" | "local", access: Access): Promise<PlanningProvider> {
  const { project, git } = access;
  if (name === "github") return (await openGitHub({ ...access, patienceMs: PLANNING_PATIENCE_MS })).planning();
  const { openLocalPlanning } = await import("./local/provider.ts");
  return { ...openLocalPlanning(project, access.clock), refs: new LocalRefs(git) };
}
