import { UserError } from "../errors.ts";
import type { Emit } from "../events.ts";
import type { Outcome } from "../model/ports.ts";
import type { Job } from "../sandbox/sandbox.ts";
import { bound } from "../text/bound.ts";
import { printable } from "../text/inert.ts";
import { describeRefusal } from "../text/refused-hosts.ts";
import { formatDuration } from "../text/units.ts";
import type { WorkspaceContext } from "./context.ts";

const OUTPUT_LIMIT = 20_000;
/** Without `CI`, test runners watch for changes and installers ask questions. */
export const GATE_ENV = { CI: "true" };

export interface ProjectCommand extends Pick<Job, "argv" | "cwd" | "env" | "read"> {
  /** What a failure message calls the command. */
  name: string;
}

export const shellCommand = (role: string, line: string): Pick<ProjectCommand, "name" | "argv"> => ({
  name: `The ${role} command \`${line}\``,
  argv: ["sh", "-c", line],
});

/** Runs one of the project's commands. It runs in the sandbox, since it executes code that the agent wrote. */
export async function runCommand(
  { sandbox, project, emit }: Pick<WorkspaceContext, "sandbox" | "project"> & { emit?: Emit },
  { name, env, ...job }: ProjectCommand,
  signal: AbortSignal,
): Promise<Outcome> {
  signal.throwIfAborted();
  const timeoutMs = project.config.gateTimeout;
  const { how, exitCode, output, refusedHosts } = await sandbox.run(
    { ...job, env: { ...GATE_ENV, ...env } },
    { signal, timeoutMs },
  );
  signal.throwIfAborted();
  if (refusedHosts.length > 0) emit?.({ type: "hosts-refused", hosts: refusedHosts, by: "the project's commands" });
  if (how === "exited" && exitCode === 0) return { passed: true };

  const refusal = refusedHosts.length > 0 ? `\n${describeRefusal(refusedHosts)}` : "";
  const report = (ending: string): string =>
    bound(project.secrets.redact(printable(`${name} ${ending}.${refusal}\n\n${output}`)).trimEnd(), OUTPUT_LIMIT);
  if (how === "not-started")
    throw new UserError(report("could not be started"), "Run `ralph doctor` to see what is missing.");
  if (how !== "exited")
    return { passed: false, output: report(`was stopped after ${formatDuration(timeoutMs)} (gate_timeout)`) };
  return { passed: false, output: report(exitCode === undefined ? "was killed" : `failed with exit code ${exitCode}`) };
}

/** Runs the command lines that are set, by their role, until one fails. */
export async function runCommandLines(
  context: Pick<WorkspaceContext, "sandbox" | "project">,
  lines: Record<string, string | undefined>,
  cwd: string,
  signal: AbortSignal,
): Promise<Outcome> {
  for (const [role, line] of Object.entries(lines)) {
    if (!line) continue;
    const outcome = await runCommand(context, { ...shellCommand(role, line), cwd }, signal);
    if (!outcome.passed) return outcome;
  }
  return { passed: true };
}
