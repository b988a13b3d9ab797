import { basename } from "node:path";
import type { SystemPrompt } from "../../agents/adapter.ts";
import type { Io } from "../../io.ts";
import { AwakeTimeout, systemClock as clock } from "../../clock.ts";
import { requireGitVersion } from "../../config/git-version.ts";
import type { Project } from "../../config/project.ts";
import { Interrupted, messageOf, UserError } from "../../errors.ts";
import type { Emit, Event } from "../../events.ts";
import { LimitReached, type RunLimits } from "../../engine/budget.ts";
import { COMPLETE } from "../../model/answer.ts";
import type { RunPorts } from "../../engine/engine.ts";
import { Observer } from "../../engine/observe/observer.ts";
import { type RunEnding, runBacklog } from "../../engine/run.ts";
import { onStopRequest } from "../../journal/stop-request.ts";
import { withSignals } from "../../signals.ts";
import { keepAwake } from "../../process/keep-awake.ts";
import { openModes } from "../../prompts/modes.ts";
import { openPrompts } from "../../prompts/prompts.ts";
import { formatDuration } from "../../text/units.ts";
import { terminalAsker } from "../../ui/ask.ts";
import { openReporter, type ReporterOptions } from "../../ui/reporter.ts";
import { confirmCopies, confirmFirstRun } from "./consent.ts";
import { showFirstReading, withOmissions } from "./task-file-notes.ts";
import { printNotices } from "./notices.ts";
import { openScopePorts, type ScopePorts } from "../../providers/open.ts";
import type { Scope } from "../../providers/scope.ts";
import { type Runtime, withRuntime } from "../../runtime/runtime.ts";
import { limitsOf, policyOf, type SinglePromptOptions } from "./policy.ts";
import { describeEarlierSpending, SpendingFile } from "./spending.ts";

export interface RunRequest {
  scope: Scope;
  /** The folder that file names on the command line are relative to. */
  cwd: string;
  promptOptions: SinglePromptOptions;
  limits: RunLimits;
  timeout?: number;
  watch: boolean;
  yes: boolean;
  systemPrompt?: SystemPrompt;
  report: Omit<ReporterOptions, "clock">;
}

const STOPPED = "Stopped by `ralph stop`.";

export const EXIT_CODES: Record<RunEnding["outcome"], number> = { complete: 0, limit: 2, "needs-person": 3 };

/** Assembles the engine's parts, runs the backlog, and returns the exit code. */
export async function run(project: Project, request: RunRequest, io: Io, interruption: AbortSignal): Promise<number> {
  const { scope, promptOptions, watch } = request;
  const quiet = request.report.level === "warn" || request.report.level === "error";
  // The journal and the notifier open only once the run starts, so a run that cannot start just prints its error.
  let listener = printNotices(io.stderr, project.secrets, { quiet });
  const emit: Emit = (event) => listener(event);

  const deadline = new AbortController();
  const ending = await withSignals([interruption, deadline.signal], (signal) => {
    const { systemPrompt, limits } = request;
    const options = { clock, emit, signal, systemPrompt, needsCost: limits.dollars !== undefined };
    return withRuntime(project, options, async (runtime) => {
      const asker = terminalAsker(io);
      // --yes was given without seeing the list, so it agrees to no file.
      if (!request.yes) await confirmCopies(runtime, asker);
      const { parts, overview } = await assemble(runtime, request, emit, signal);
      const { source, policy } = parts;
      if (scope.kind === "issues" && !scope.label && !scope.issues && !request.yes) {
        await confirmFirstRun({
          project,
          source,
          asker,
          observeAll: () => new Observer(parts).observeAll(),
        });
      }
      if (overview && asker.interactive && !quiet) await showFirstReading(project, await overview(), asker);
      // Flags that only change the output, the agents or the lanes leave it the same command.
      const spending =
        limits.dollars === undefined ? undefined : new SpendingFile(project.stateDir, [scope, limits.dollars, watch]);
      const report = await openReporter(project, io, { ...request.report, clock });
      listener = report.emit;
      emit({
        type: "run-started",
        project: project.config.repo ?? basename(project.root),
        scope: source.scope,
        target: source.target,
        lanes: policy.lanes,
      });
      if (spending?.before) emit({ type: "notice", level: "info", text: describeEarlierSpending(spending.before) });
      const timer = abortAfter(request.timeout, deadline);
      const finish = new AbortController();
      const stopLooking = onStopRequest(report.folder, {
        "after-calls"() {
          emit({ type: "notice", level: "info", text: "Stopping once the calls under way have answered." });
          finish.abort(new LimitReached(STOPPED));
        },
        now: () => deadline.abort(new LimitReached(STOPPED)),
      });
      const [result] = await Promise.allSettled([
        runBacklog(parts, {
          limits: limitsOf(scope, promptOptions, limits),
          watch,
          spending,
          keepAwake: () => keepAwake(project.env, emit),
          finish: finish.signal,
          signal,
        }).then(async (ending) => (overview ? withOmissions(ending, await overview()) : ending)),
      ]);
      timer?.cancel();
      stopLooking();
      emit({ type: "run-ended", ...(result.status === "fulfilled" ? result.value : endingOfError(result.reason)) });
      await report.close();
      spending?.close({ endedByItself: result.status === "fulfilled" });
      if (result.status === "rejected") throw result.reason;
      return result.value;
    });
  });
  if (ending.outcome === "complete" && !request.report.json) io.stdout.write(`<promise>${COMPLETE}</promise>\n`);
  return EXIT_CODES[ending.outcome];
}

/** Checks the agent, the modes and git first, because opening the backlog may commit task files. */
async function assemble(
  runtime: Runtime,
  request: RunRequest,
  emit: Emit,
  signal: AbortSignal,
): Promise<{ parts: RunPorts } & Pick<ScopePorts, "overview">> {
  const { project, git, store, repository } = runtime;
  const { scope, cwd, promptOptions } = request;
  const [agent, modes] = await Promise.all([runtime.agent(), openModes(project.root), requireGitVersion(project.env)]);
  const { source, refs, overview, requireMergeable } = await openScopePorts(scope, cwd, {
    project,
    git,
    write: true,
    clock,
    emit,
    signal,
  });
  await requireMergeable?.();
  const policy = policyOf(project.config, scope, source, promptOptions);
  const prompts = await openPrompts({ project, git, modes, source, promise: policy.promise });
  const workspace = await runtime.workspace(source.reserved);
  const claims = runtime.claims(refs, (draft, message) => workspace.findLeak(draft, message));
  return { parts: { source, claims, store, repository, workspace, agent, prompts, policy, clock, emit }, overview };
}

function abortAfter(ms: number | undefined, deadline: AbortController): AwakeTimeout | undefined {
  if (ms === undefined) return undefined;
  return new AwakeTimeout(ms, () =>
    deadline.abort(new LimitReached(`Reached the time limit of ${formatDuration(ms)}.`)),
  );
}

export function endingOfError(error: unknown): Omit<Extract<Event, { type: "run-ended" }>, "type"> {
  const why = messageOf(error);
  if (error instanceof Interrupted)
    return { outcome: "interrupted", why, next: "Run the same command again to carry on." };
  return { outcome: "error", why, next: error instanceof UserError ? error.fix : undefined };
}
