import { requireGitVersion } from "../../config/git-version.ts";
import type { RunLimits } from "../../engine/budget.ts";
import type { RunPorts } from "../../engine/engine.ts";
import { Observer } from "../../engine/observe/observer.ts";
import { type RunEnding, runBacklog } from "../../engine/run.ts";
import { COMPLETE } from "../../model/answer.ts";
import { keepAwake } from "../../process/keep-awake.ts";
import { openModes } from "../../prompts/modes.ts";
import { openPrompts } from "../../prompts/prompts.ts";
import { openScopePorts, type ScopePorts } from "../../providers/open.ts";
import type { Scope } from "../../providers/scope.ts";
import { terminalAsker } from "../../ui/ask.ts";
import type { CommandContext } from "../context.ts";
import { confirmCopies, confirmFirstRun } from "./consent.ts";
import { limitsOf, policyOf, type SinglePromptOptions } from "./policy.ts";
import { enginePorts, EXIT_CODES, isQuiet, type Session, type SessionOptions, withSession } from "./session.ts";
import { describeEarlierSpending, SpendingFile } from "./spending.ts";
import { showFirstReading, withOmissions } from "./task-file-notes.ts";

export interface RunRequest extends Omit<SessionOptions, "needsCost"> {
  scope: Scope;
  promptOptions: SinglePromptOptions;
  limits: RunLimits;
  watch: boolean;
  yes: boolean;
}

/** Assembles the engine's ports, runs the backlog, and returns the exit code. */
export async function run(context: CommandContext, request: RunRequest): Promise<number> {
  const options = { ...request, needsCost: request.limits.dollars !== undefined };
  const { outcome } = await withSession(context, options, (session) => askAndRun(session, request));
  if (outcome === "complete" && !request.report.json) context.print(`<promise>${COMPLETE}</promise>`);
  return EXIT_CODES[outcome];
}

async function askAndRun(session: Session, request: RunRequest): Promise<RunEnding> {
  const { project, io, emit, signal, finish } = session;
  const { scope, promptOptions, watch, yes } = request;
  const asker = terminalAsker(io, signal);
  // With --yes nothing is asked, and the files that need consent are not copied, since the user has not seen them.
  if (!yes) await confirmCopies(session.runtime, asker);
  const { ports, overview } = await openPorts(session, request);
  const { source, policy } = ports;
  if (scope.kind === "issues" && !scope.label && !scope.issues && !yes) {
    await confirmFirstRun({ project, source, asker, observeAll: () => new Observer(ports).observeAll() });
  }
  if (overview && asker.interactive && !isQuiet(request)) await showFirstReading(project, await overview(), asker);

  const limits = limitsOf(scope, promptOptions, request.limits);
  // Two commands share a budget if these are the same. They may differ in their output, agents and lanes.
  const spending =
    limits.dollars === undefined ? undefined : new SpendingFile(project.stateDir, [scope, limits.dollars, watch]);
  const options = { limits, watch, spending, keepAwake: () => keepAwake(project.env, emit), finish, signal };
  let endedByItself = false;
  const running = session.withJournal({ scope: source.scope, target: source.target, lanes: policy.lanes }, async () => {
    if (spending?.before) emit({ type: "notice", level: "info", text: describeEarlierSpending(spending.before) });
    const ending = await runBacklog(ports, options);
    const explained = overview ? withOmissions(ending, await overview()) : ending;
    endedByItself = true;
    return explained;
  });
  return running.finally(() => spending?.close({ endedByItself }));
}

/** Checks the agent, the modes and git first, because opening the backlog may commit task files. */
async function openPorts(
  session: Session,
  { scope, promptOptions }: RunRequest,
): Promise<{ ports: RunPorts } & Pick<ScopePorts, "overview">> {
  const { project, git, io, runtime } = session;
  const [agent, modes] = await Promise.all([runtime.agent(), openModes(project.root), requireGitVersion(project.env)]);
  const opened = await openScopePorts(scope, io.cwd, session);
  const { source, overview } = opened;
  await opened.requireMergeable?.();
  const policy = policyOf(project.config, scope, source, promptOptions);
  const prompts = await openPrompts({ project, git, modes, source, promise: policy.promise });
  return { ports: { ...(await enginePorts(session, opened, policy)), agent, prompts }, overview };
}
