import type { Project } from "../config/project.ts";
import { UserError } from "../errors.ts";
import type { Outcome } from "../model/ports/workspace.ts";
import { unreachableHosts } from "../sandbox/network/direct-connections.ts";
import { COMMAND_ROLES, type CommandRole, type Job, type JobResult } from "../sandbox/sandbox.ts";
import { bound } from "../text/bound.ts";
import { printable } from "../text/inert.ts";
import { describeRefusal, describeUnreachable } from "../text/refused-hosts.ts";
import { formatDuration } from "../text/units.ts";
import type { WorkspaceContext } from "./context.ts";

const OUTPUT_LIMIT = 20_000;
/** Without `CI`, test runners watch for changes and installers ask questions. */
export const GATE_ENV = { CI: "true" };

export interface ProjectCommand extends Pick<Job, "argv" | "cwd" | "env" | "read"> {
  /** What a failure message calls the command. */
  name: string;
  /** Missing for an acceptance test, which the target does not run. It gets the hosts of `build` and `test`. */
  role?: CommandRole;
}

type CommandContext = Pick<WorkspaceContext, "sandbox" | "project"> &
  Partial<Pick<WorkspaceContext, "emit" | "bareTarget" | "isBareTarget">>;

export const shellCommand = (label: string, line: string): Pick<ProjectCommand, "name" | "argv" | "role"> => ({
  name: `The ${label} command \`${line}\``,
  argv: ["sh", "-c", line],
  role: COMMAND_ROLES.find((role) => role === label),
});

/** Runs one of the project's commands. It runs in the sandbox, since it executes code that the agent wrote. */
export async function runCommand(
  context: CommandContext,
  command: ProjectCommand,
  signal: AbortSignal,
): Promise<Outcome> {
  const { sandbox, project, emit, bareTarget, isBareTarget } = context;
  const { name, role, env, ...rest } = command;
  const roles: CommandRole[] = role ? [role] : ["build", "test"];
  const job = { ...rest, env: { ...GATE_ENV, ...env }, roles, bareTarget: isBareTarget };
  const run = async (): Promise<JobResult> => {
    signal.throwIfAborted();
    const result = await sandbox.run(job, { signal, timeoutMs: project.config.gateTimeout });
    signal.throwIfAborted();
    return result;
  };

  let result = await run();
  if (role && !isBareTarget && (await bareTarget?.opensHosts(role, result, signal))) result = await run();
  if (result.refusedHosts.length > 0) {
    emit?.({
      type: "hosts-refused",
      hosts: result.refusedHosts,
      by: role === "hooks" ? "a commit hook" : `the ${role ?? "acceptance"} command`,
    });
  }
  return outcomeOf(name, result, project);
}

function outcomeOf(name: string, { how, exitCode, output, refusedHosts }: JobResult, project: Project): Outcome {
  if (how === "exited" && exitCode === 0) return { passed: true };
  const refusal = refusedHosts.length > 0 ? `\n${describeRefusal(refusedHosts)}` : "";
  const unreachable = project.config.sandbox === "off" ? [] : unreachableHosts(output);
  const advice = unreachable.length > 0 ? `\n${describeUnreachable(unreachable)}` : "";
  const report = (ending: string): string =>
    bound(
      project.secrets.redact(printable(`${name} ${ending}.${refusal}${advice}\n\n${output}`)).trimEnd(),
      OUTPUT_LIMIT,
    );
  if (how === "not-started")
    throw new UserError(report("could not be started"), "Run `ralph doctor` to see what is missing.");
  const exit = exitCode === undefined ? "was killed" : `failed with exit code ${exitCode}`;
  const ending =
    how === "exited" ? exit : `was stopped after ${formatDuration(project.config.gateTimeout)} (gate_timeout)`;
  return { passed: false, output: report(ending), ...(refusal && { refusedHosts }) };
}

/** Runs the command lines that are set, by their role, until one fails. */
export async function runCommandLines(
  context: CommandContext,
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
