import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import type { Project } from "../config/project.ts";
import { UserError } from "../errors.ts";
import { jobEnvironment } from "../sandbox/environment.ts";
import { oneLine } from "../text/bound.ts";
import { describeRefusal } from "../text/refused-hosts.ts";
import { providerAccess } from "./access.ts";
import { withCallFolder } from "./call-folder.ts";
import { inputsOf } from "./temporary-profile.ts";
import { findOnPath } from "./locate-command.ts";
import { setupError } from "./setup-errors.ts";
import { ADAPTERS, type ConfiguredAgent, configuredAgents, commandOf } from "./registry.ts";
import { type BuiltInAgent, processFailure, type AgentContext, requestFor, runCli } from "./runner.ts";

const PROBE_LIMITS = { input: "", signal: new AbortController().signal, timeoutMs: 90_000 };

/** The built-in agents whose programs are on the PATH, the default first. */
export const installedAgents = (env: NodeJS.ProcessEnv): string[] =>
  [...ADAPTERS].filter(([, { program }]) => findOnPath(program, env)).map(([name]) => name);

/** Throws unless every agent of both chains is known and installed. It starts no process. */
export function requireAgents(project: Project, { needsCost }: { needsCost: boolean }): void {
  for (const agent of configuredAgents(project.config)) {
    if (needsCost && !agent.adapter?.reportsDollars) {
      const reportingCost = [...ADAPTERS].filter(([, adapter]) => adapter.reportsDollars).map(([name]) => name);
      throw new UserError(
        `--max-cost cannot be kept to: the agent "${agent.name}" reports no cost in dollars.`,
        `Bound the run with --max-iterations or --timeout, or use only ${reportingCost.join(", ")}.`,
      );
    }
    commandOf(agent, project);
  }
}

async function probeLogin(context: AgentContext, agent: BuiltInAgent, folder: string): Promise<string> {
  const { project } = context;
  const { probe } = agent.adapter;
  const cwd = join(folder, "empty");
  await mkdir(cwd);
  const request = requestFor(context, agent, { folder, cwd, readOnly: false, role: "author" });
  const ended = await runCli(context, agent, request, probe.launch(request), PROBE_LIMITS);
  if (ended.how === "timed-out") throw setupError(agent, { kind: "start", why: "it did not answer" });
  const job = { argv: [], cwd, agent: { read: [], write: [], ...(await providerAccess(project, agent.adapter)) } };
  const inputs = { ...(await inputsOf(agent.adapter, project.env)), env: jobEnvironment(project, job) };
  const failure = processFailure(ended, project) ?? probe.read(ended, inputs);
  if (!failure) return "installed, and has a login";
  const why = oneLine(project.secrets.redact(failure.why), 300);
  const refusal = ended.refusedHosts.length > 0 ? `\n${describeRefusal(ended.refusedHosts)}` : "";
  throw setupError(agent, { ...failure, why: why + refusal });
}

/** A custom command cannot be asked about its login, and running it could cost money, so this only looks for it. */
async function probeCommand({ project, sandbox }: AgentContext, agent: ConfiguredAgent, cwd: string): Promise<string> {
  const { argv, read } = commandOf(agent, project);
  const lookUp = ["sh", "-c", 'test -x "$(command -v "$0")"', ...argv.slice(0, 1)];
  const ended = await sandbox.run({ argv: lookUp, cwd, agent: { read, write: [], env: [] } }, PROBE_LIMITS);
  if (ended.exitCode !== 0)
    throw setupError(agent, { kind: "start", why: `${argv[0]} is out of reach in the sandbox` });
  return `${argv[0]} can be run`;
}

/** Throws unless the agent is installed and logged in, as seen from inside the sandbox. No model is called. */
export function checkAgent(context: AgentContext, agent: ConfiguredAgent): Promise<string> {
  const { adapter } = agent;
  return withCallFolder(context.project, (folder) =>
    adapter ? probeLogin(context, { ...agent, adapter }, folder) : probeCommand(context, agent, folder),
  );
}
