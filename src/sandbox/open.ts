import { mkdirSync } from "node:fs";
import { join } from "node:path";
import pLimit from "p-limit";
import type { Project } from "../config/project.ts";
import { UserError } from "../errors.ts";
import type { ProcessSpec } from "../process/command.ts";
import { attach, supervise } from "../process/supervise.ts";
import { oneLine } from "../text/bound.ts";
import { HOW_TO_TURN_OFF, type SandboxBackend } from "./backend.ts";
import { bubblewrap } from "./bubblewrap.ts";
import { ClosedSandbox } from "./closed-sandbox.ts";
import { container } from "./container.ts";
import { jobEnvironment } from "./environment.ts";
import type { Job, Sandbox } from "./sandbox.ts";

/** The first job in a container may have to fetch the image. */
const FIRST_START_MS = 15 * 60_000;

/** The sandbox that the settings ask for, once it has run a job. Throws a `UserError` if it cannot. */
export async function openSandbox(project: Project, signal = new AbortController().signal): Promise<Sandbox> {
  if (project.config.sandbox === "off") return onSharedLoopback(project, noSandbox(project));
  const backend = await backendFor(project);
  const sandbox = new ClosedSandbox(project, backend);

  const cwd = join(project.stateDir, "sandbox", "empty");
  mkdirSync(cwd, { recursive: true, mode: 0o700 });
  const job = { argv: ["/bin/sh", "-c", "true"], cwd, readOnly: true };
  const { how, exitCode, output } = await sandbox.run(job, { signal, timeoutMs: FIRST_START_MS });
  signal.throwIfAborted();
  if (how === "exited" && exitCode === 0) return backend.privateLoopback ? sandbox : onSharedLoopback(project, sandbox);
  const why = oneLine(output.slice(-500), 500) || `a trial command ended with ${exitCode ?? how}`;
  throw new UserError(`The sandbox cannot start: ${why}`, backend.remedy);
}

async function backendFor(project: Project): Promise<SandboxBackend> {
  if (project.config.sandbox === "container") return container(project);
  if (process.platform === "linux") return bubblewrap(project);
  if (process.platform === "darwin") return (await import("./seatbelt.ts")).seatbelt(project);
  throw new UserError(
    `Ralph has no sandbox for ${process.platform}.`,
    `On Windows, run it in WSL 2.\n${HOW_TO_TURN_OFF}`,
  );
}

function noSandbox(project: Project): Sandbox {
  const commandFor = (job: Job): ProcessSpec => ({ argv: job.argv, cwd: job.cwd, env: jobEnvironment(project, job) });
  return {
    run: async (job, supervision) => ({ ...(await supervise(commandFor(job), supervision)), refusedHosts: [] }),
    attach: async (job, signal) => ({ exitCode: await attach(commandFor(job), signal), refusedHosts: [] }),
  };
}

/**
 * Gates also run outside the lanes, while changes land. Where jobs share the machine's ports, `parallel = 1` is how a
 * user keeps tests from clashing, so the project's commands then take turns.
 */
function onSharedLoopback({ config }: Project, sandbox: Sandbox): Sandbox {
  if (config.parallel !== 1) return sandbox;
  const oneAtATime = pLimit(1);
  return {
    run: (job, supervision) =>
      job.agent ? sandbox.run(job, supervision) : oneAtATime(() => sandbox.run(job, supervision)),
    attach: (job, signal) => sandbox.attach(job, signal),
  };
}
