import type { Clock } from "../clock.ts";
import type { Project } from "../config/project.ts";
import { UserError } from "../errors.ts";
import { writeDocument } from "../files.ts";
import type { Git } from "../git/git.ts";
import { lazy } from "../cache.ts";
import type { Io } from "../io.ts";
import { joined, price } from "../journal/wording.ts";
import type { Claims } from "../model/ports/state.ts";
import type { Features, Tracker } from "../model/prd.ts";
import { readOnly } from "../model/read-only.ts";
import { openModes } from "../prompts/modes.ts";
import { constitutionOf, projectValues } from "../prompts/variables.ts";
import { PRD_FOLDER } from "../providers/local/backlog/location.ts";
import { openPlanningPorts } from "../providers/open.ts";
import { Runtime } from "../runtime/runtime.ts";
import { count } from "../text/units.ts";
import type { Asker } from "../ui/ask.ts";
import { StructuredAgent } from "./agent/structured-call.ts";
import { discardingTypeAhead } from "./discard-type-ahead.ts";
import { PlanningOutput } from "./output.ts";

interface PlanningFlags {
  local: boolean;
  yes: boolean;
  dryRun: boolean;
  /** Forget the answers and the draft that the same command saved before. */
  fresh: boolean;
}

export interface PlanningOptions extends PlanningFlags {
  io: Io;
  asker: Asker;
  clock: Clock;
  signal: AbortSignal;
}

/** What every planning command works with. */
export interface PlanningContext extends PlanningFlags {
  project: Project;
  git: Git;
  /** The folder that file names on the command line are relative to. */
  cwd: string;
  /** Where the backlog is: `acme/app` or `ralph/prds`. */
  place: string;
  /** These three open the provider on first use, so a command that needs none of them never reaches GitHub. */
  tracker: () => Promise<Tracker>;
  features: () => Promise<Features>;
  claims: () => Promise<Claims>;
  /** Writes a file of the user's checkout. Like the other ports, it throws in a dry run. */
  documents: { write(path: string, text: string): Promise<void> };
  agent: StructuredAgent;
  runtime: Runtime;
  output: PlanningOutput;
  asker: Asker;
  /** There is a terminal, and no `--yes`, so the user can be asked. */
  attended: boolean;
  signal: AbortSignal;
}

export async function withPlanningContext<T>(
  project: Project,
  { io, asker, clock, signal, ...flags }: PlanningOptions,
  work: (context: PlanningContext) => Promise<T>,
): Promise<T> {
  const { root, config, secrets } = project;
  const repo = flags.local ? undefined : config.repo;
  const output = new PlanningOutput(io, secrets, clock);
  const { emit } = output;
  const runtime = new Runtime(project, { clock, signal, emit });
  const { git } = runtime;
  const write = !flags.dryRun;
  const ports = lazy(() => openPlanningPorts(!repo, { project, git, write, clock, emit, signal }));
  const documents = { write: (path: string, text: string) => writeDocument(root, path, text) };
  const values = { ...projectValues(config), CONSTITUTION: await constitutionOf(root) };
  const agent = new StructuredAgent({ project, modes: await openModes(root), values, runtime, output, signal });
  try {
    return await work({
      ...flags,
      local: !repo,
      project,
      git,
      cwd: io.cwd,
      place: repo ?? PRD_FOLDER,
      tracker: async () => (await ports()).tracker,
      features: async () => (await ports()).features,
      claims: lazy(async () => runtime.claims((await ports()).refs)),
      documents: write ? documents : readOnly(documents),
      agent,
      runtime,
      output,
      asker: discardingTypeAhead(asker, io.stdin),
      attended: asker.interactive && !flags.yes,
      signal,
    });
  } finally {
    await runtime.close();
    if (agent.cost.calls > 0) output.notice(joined(count(agent.cost.calls, "agent call"), price(agent.cost)));
  }
}

/** Call this before the first agent call, so that no money is spent on a result that nobody could agree to. */
export function requireConsent({ attended, yes, dryRun }: PlanningContext): void {
  if (attended || yes || dryRun) return;
  throw new UserError(
    "There is no terminal to ask on, and Ralph changes nothing that you have not agreed to.",
    "Run this in a terminal, or pass --dry-run to only look, or --yes to agree beforehand.",
  );
}
