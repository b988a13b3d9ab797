/** What every planning command works with. */
import type { Clock } from "../clock.ts";
import type { Project } from "../config/project.ts";
import { UserError } from "../errors.ts";
import { Git } from "../git/git.ts";
import { lazy } from "../git/memo.ts";
import type { Io } from "../io.ts";
import { joined, price } from "../journal/wording.ts";
import { PRD_FOLDER } from "../providers/local/backlog/catalog.ts";
import { constitutionOf } from "../prompts/constitution.ts";
import { openModes } from "../prompts/modes.ts";
import { projectValues } from "../prompts/variables.ts";
import { count } from "../text/units.ts";
import type { Asker } from "../ui/ask.ts";
import { Advisor } from "./agent/structured-call.ts";
import { deliberate } from "./discard-type-ahead.ts";
import { LocalFeatures } from "../providers/local/planning/features.ts";
import { LocalTracker } from "../providers/local/planning/tracker.ts";
import type { Features, Tracker } from "../model/prd.ts";
import { Screen } from "./output.ts";
import { type Surroundings, Workshop } from "./runtime.ts";

interface Manner {
  local: boolean;
  yes: boolean;
  dryRun: boolean;
  /** Forget what the same command left unfinished. */
  fresh: boolean;
}

export interface Desk extends Manner {
  project: Project;
  git: Git;
  /** What a file's name is relative to. */
  cwd: string;
  /** Where the backlog is: `acme/app` or `ralph/prds`. */
  place: string;
  /** GitHub is reached only by a command that asks for one of these. */
  tracker: () => Promise<Tracker>;
  features: () => Promise<Features>;
  advisor: Advisor;
  workshop: Workshop;
  screen: Screen;
  asker: Asker;
  /** Somebody is there, and wants to be asked. */
  attended: boolean;
  signal: AbortSignal;
}

export interface Setting extends Manner {
  io: Io;
  asker: Asker;
  clock: Clock;
  signal: AbortSignal;
}

async function openBacklog(
  project: Project,
  { local, dryRun }: Pick<Manner, "local" | "dryRun">,
  surroundings: Surroundings,
): Promise<{ tracker: Tracker; features: Features }> {
  if (local) return { tracker: new LocalTracker(project, surroundings), features: new LocalFeatures(project) };
  const { openPlanning } = await import("../providers/github/planning/open.ts");
  return openPlanning(project, surroundings, { write: !dryRun });
}

export async function atDesk<T>(project: Project, setting: Setting, work: (desk: Desk) => Promise<T>): Promise<T> {
  const { io, asker, clock, signal, yes, dryRun, fresh } = setting;
  const { root, config, secrets } = project;
  const repo = setting.local ? undefined : config.repo;
  const git = new Git(project);
  const screen = new Screen(io, secrets, clock);
  const surroundings = { clock, signal, emit: screen.emit };
  const backlog = lazy(() => openBacklog(project, { local: !repo, dryRun }, surroundings));
  const workshop = new Workshop(project, git, surroundings);
  const values = { ...projectValues(config), CONSTITUTION: await constitutionOf(root) };
  const advisor = new Advisor({ project, modes: await openModes(root), values, workshop, screen, signal });
  try {
    return await work({
      project,
      git,
      cwd: io.cwd,
      place: repo ?? PRD_FOLDER,
      tracker: async () => (await backlog()).tracker,
      features: async () => (await backlog()).features,
      advisor,
      workshop,
      screen,
      asker: deliberate(asker, io.stdin),
      attended: asker.interactive && !yes,
      signal,
      local: !repo,
      yes,
      dryRun,
      fresh,
    });
  } finally {
    await workshop.close();
    if (advisor.cost.calls > 0) screen.notice(joined(count(advisor.cost.calls, "agent call"), price(advisor.cost)));
  }
}

/** Before any money is spent on something that nobody could agree to. */
export function requireConsent({ attended, yes, dryRun }: Desk): void {
  if (attended || yes || dryRun) return;
  throw new UserError(
    "There is no terminal to ask on, and Ralph changes nothing that you have not agreed to.",
    "Run this in a terminal, or pass --dry-run to only look, or --yes to agree beforehand.",
  );
}
