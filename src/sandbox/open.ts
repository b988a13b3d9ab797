import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { isatty } from "node:tty";
import type { Project } from "../config/project.ts";
import { UserError } from "../errors.ts";
import type { ProcessSpec } from "../process/command.ts";
import { attach, supervise } from "../process/supervise.ts";
import { oneLine } from "../text/bound.ts";
import { bubblewrap } from "./bubblewrap.ts";
import { type SandboxBackend, HOW_TO_TURN_OFF } from "./backend.ts";
import { container } from "./container.ts";
import { unsandboxedEnvironment } from "./environment.ts";
import type { Job, Sandbox } from "./sandbox.ts";
import { seatbelt } from "./seatbelt.ts";
import { writeSettings } from "./settings.ts";

/** The first job in a container may have to fetch the image. */
const FIRST_START_MS = 15 * 60_000;

/** The sandbox that the settings ask for, once it has run a job. Throws a `UserError` if it cannot. */
export async function openSandbox(project: Project, signal = new AbortController().signal): Promise<Sandbox> {
  if (project.config.sandbox === "off") return noSandbox(project);
  const backend = await backendFor(project);
  const sandbox = sandboxWith(backend);

  const cwd = join(project.stateDir, "sandbox", "empty");
  mkdirSync(cwd, { recursive: true, mode: 0o700 });
  writeSettings(project);
  const job = { argv: ["/bin/sh", "-c", "true"], cwd, readOnly: true };
  const { how, exitCode, output } = await sandbox.run(job, { signal, timeoutMs: FIRST_START_MS });
  signal.throwIfAborted();
  if (how === "exited" && exitCode === 0) return sandbox;
  const why = oneLine(output.slice(-500), 500) || `a trial command ended with ${exitCode ?? how}`;
  throw new UserError(`The sandbox cannot start: ${why}`, backend.remedy);
}

async function backendFor(project: Project): Promise<SandboxBackend> {
  if (project.config.sandbox === "container") return container(project);
  if (process.platform === "linux") return bubblewrap(project);
  if (process.platform === "darwin") return seatbelt(project);
  throw new UserError(
    `Ralph has no sandbox for ${process.platform}.`,
    `On Windows, run it in WSL 2.\n${HOW_TO_TURN_OFF}`,
  );
}

function noSandbox(project: Project): Sandbox {
  const commandFor = (job: Job): ProcessSpec => ({
    argv: job.argv,
    cwd: job.cwd,
    env: unsandboxedEnvironment(project, job),
  });
  return {
    run: (job, supervision) => supervise(commandFor(job), supervision),
    attach: (job, signal) => attach(commandFor(job), signal),
  };
}

function sandboxWith(backend: SandboxBackend): Sandbox {
  return {
    async run(job, supervision) {
      const { command, failedToStart, cleanUp } = await backend.wrap(job, false);
      const ended = await supervise(command, supervision).finally(cleanUp);
      return ended.how === "exited" && failedToStart?.(ended)
        ? { ...ended, how: "not-started", exitCode: undefined }
        : ended;
    },
    async attach(job, signal) {
      const { command, cleanUp } = await backend.wrap(job, isatty(0) && isatty(1));
      return attach(command, signal).finally(cleanUp);
    },
  };
}
