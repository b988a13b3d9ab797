/** What `ralph run` and `ralph revert` share: the engine's ports, a journal, and the ways to be stopped. */
import { basename } from "node:path";
import { AwakeTimeout } from "../../clock.ts";
import { LimitReached } from "../../engine/budget.ts";
import type { RunPorts } from "../../engine/engine.ts";
import type { RunEnding } from "../../engine/run.ts";
import { Interrupted, messageOf, UserError } from "../../errors.ts";
import type { Emit, Event } from "../../events.ts";
import { onStopRequest } from "../../journal/stop-request.ts";
import type { Policy } from "../../model/policy.ts";
import type { ProviderOptions, ScopePorts } from "../../providers/open.ts";
import { type Runtime, type RuntimeOptions, withRuntime } from "../../runtime/runtime.ts";
import { withSignals } from "../../signals.ts";
import { formatDuration } from "../../text/units.ts";
import { openReporter, type ReporterOptions } from "../../ui/reporter.ts";
import type { CommandContext } from "../context.ts";

export interface SessionOptions extends Pick<RuntimeOptions, "systemPrompt" | "needsCost"> {
  report: Omit<ReporterOptions, "clock">;
  /** In milliseconds, from the start of the journal. */
  timeout?: number;
}

/** A session's `signal` also aborts at the time limit, and on `ralph stop --now`. */
export interface Session extends CommandContext, ProviderOptions {
  runtime: Runtime;
  /** Aborts on `ralph stop`, which lets the calls under way answer first. */
  finish: AbortSignal;
  /** Records `work` as a run. Call it last, so that a command that cannot start leaves no journal, and just prints its error. */
  withJournal(
    about: { scope: string; target: string; lanes: number },
    work: () => Promise<RunEnding>,
  ): Promise<RunEnding>;
}

export const EXIT_CODES: Record<RunEnding["outcome"], number> = { complete: 0, limit: 2, "needs-person": 3 };

const STOPPED = "Stopped by `ralph stop`.";

export const isQuiet = ({ report }: SessionOptions): boolean => report.level === "warn" || report.level === "error";

export function withSession<T>(
  context: CommandContext,
  options: SessionOptions,
  use: (session: Session) => Promise<T>,
): Promise<T> {
  const { project, io, clock } = context;
  const { timeout } = options;
  const [stop, finish] = [new AbortController(), new AbortController()];
  let listener: Emit = (event) => {
    if (!(isQuiet(options) && event.type === "notice" && event.level === "info")) context.emit(event);
  };
  const emit: Emit = (event) => listener(event);

  const withJournal: Session["withJournal"] = async (about, work) => {
    const report = await openReporter(project, io, { ...options.report, clock });
    listener = report.emit;
    emit({ type: "run-started", project: project.config.repo ?? basename(project.root), ...about });
    const timer = timeout === undefined ? undefined : abortAfter(timeout, stop);
    const stopListening = onStopRequest(report.folder, {
      "after-calls"() {
        emit({ type: "notice", level: "info", text: "Stopping once the calls under way have answered." });
        finish.abort(new LimitReached(STOPPED));
      },
      now: () => stop.abort(new LimitReached(STOPPED)),
    });
    const [result] = await Promise.allSettled([work()]);
    timer?.cancel();
    stopListening();
    emit({ type: "run-ended", ...(result.status === "fulfilled" ? result.value : endingOfError(result.reason)) });
    await report.close();
    if (result.status === "rejected") throw result.reason;
    return result.value;
  };

  return withSignals([context.signal, stop.signal], (signal) =>
    withRuntime(project, { ...options, clock, emit, signal }, (runtime) =>
      use({ ...context, emit, signal, finish: finish.signal, runtime, git: runtime.git, write: true, withJournal }),
    ),
  );
}

/** The engine's ports, apart from the agent and its prompts. */
export async function enginePorts(
  { runtime, clock, emit }: Session,
  { source, refs }: ScopePorts,
  policy: Policy,
): Promise<Omit<RunPorts, "agent" | "prompts">> {
  const workspace = await runtime.workspace(source.reserved);
  const claims = runtime.claims(refs, (draft, message) => workspace.findLeak(draft, message));
  return { source, claims, store: runtime.store, repository: runtime.repository, workspace, policy, clock, emit };
}

const abortAfter = (ms: number, stop: AbortController): AwakeTimeout =>
  new AwakeTimeout(ms, () => stop.abort(new LimitReached(`Reached the time limit of ${formatDuration(ms)}.`)));

function endingOfError(error: unknown): Omit<Extract<Event, { type: "run-ended" }>, "type"> {
  const why = messageOf(error);
  if (error instanceof Interrupted)
    return { outcome: "interrupted", why, next: "Run the same command again to carry on." };
  return { outcome: "error", why, next: error instanceof UserError ? error.fix : undefined };
}
