import { UserError } from "../errors.ts";
import type { Outcome } from "../model/ports.ts";
import type { Job } from "../sandbox/sandbox.ts";
import { bound } from "../text/bound.ts";
import { printable } from "../text/inert.ts";
import { formatDuration } from "../text/units.ts";
import type { Site } from "./context.ts";

const OUTPUT_LIMIT = 20_000;
/** Without it, test runners wait for changes and installers ask questions. */
export const GATE_ENV = { CI: "true" };

export interface ProjectCommand extends Pick<Job, "argv" | "cwd" | "env" | "read"> {
  /** How a failure names it. */
  name: string;
}

export const shellCommand = (role: string, line: string): Pick<ProjectCommand, "name" | "argv"> => ({
  name: `The ${role} command \`${line}\``,
  argv: ["sh", "-c", line],
});

/** Runs one of the project's own commands, which run the agent's code, in the sandbox. */
export async function runCommand(
  { sandbox, project }: Pick<Site, "sandbox" | "project">,
  { name, env, ...job }: ProjectCommand,
  signal: AbortSignal,
): Promise<Outcome> {
  signal.throwIfAborted();
  const timeoutMs = project.config.gateTimeout;
  const { how, exitCode, output } = await sandbox.run({ ...job, env: { ...GATE_ENV, ...env } }, { signal, timeoutMs });
  signal.throwIfAborted();
  if (how === "exited" && exitCode === 0) return { passed: true };

  const tell = (ending: string): string =>
    bound(project.secrets.redact(printable(`${name} ${ending}.\n\n${output}`)).trimEnd(), OUTPUT_LIMIT);
  if (how === "not-started")
    throw new UserError(tell("could not be started"), "Run `ralph doctor` to see what is missing.");
  if (how !== "exited")
    return { passed: false, output: tell(`was stopped after ${formatDuration(timeoutMs)} (gate_timeout)`) };
  return { passed: false, output: tell(exitCode === undefined ? "was killed" : `failed with exit code ${exitCode}`) };
}
