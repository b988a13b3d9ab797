/** Runs one process of one agent in the sandbox. */
import { join } from "node:path";
import type { Project } from "../config/project.ts";
import type { Emit } from "../events.ts";
import type { AgentCall } from "../model/ports/agent.ts";
import { withSignals } from "../signals.ts";
import type { ProcessResult, Supervision } from "../process/command.ts";
import type { JobResult, Sandbox } from "../sandbox/sandbox.ts";
import { describeRefusal } from "../text/refused-hosts.ts";
import { formatDuration } from "../text/units.ts";
import { freshHomeFor, providerAccess, unpackProgram } from "./access.ts";
import type { Adapter, Launch, CliRequest, SystemPrompt } from "./adapter.ts";
import { type PreparedCall, withAttachmentFiles } from "./attachments.ts";
import { totalUsage } from "./cli-events.ts";
import { crash, type AgentFailure } from "./failure.ts";
import { writePrivateFile, readUntrustedJson, withCallFolder } from "./call-folder.ts";
import { createProfile, rememberStoredSecrets } from "./temporary-profile.ts";
import { type ConfiguredAgent, commandOf } from "./registry.ts";
import { type AgentResult, Transcript } from "./transcript.ts";

export interface AgentContext {
  project: Project;
  sandbox: Sandbox;
  systemPrompt?: SystemPrompt;
  emit?: Emit;
}

export type BuiltInAgent = ConfiguredAgent & { adapter: Adapter };

/** Goes before every prompt, since some CLIs run a prompt that starts with a slash as a command of their own. */
const PROMPT_PREFIX = "Your instructions follow.\n\n";
/** Copilot loads every file that is named like this from a folder. The other CLIs take any path. */
const SYSTEM_PROMPT_FILE = "instructions/ralph.instructions.md";
/** A shell's exit codes for a program that it cannot run or find. */
const CANNOT_START = [126, 127];

const callEnv = (call: AgentCall): Record<string, string> => ({ RALPH_MODE: call.mode, RALPH_TASK: call.task });

export const requestFor = (
  { project, systemPrompt }: AgentContext,
  { model, args }: ConfiguredAgent,
  job: Pick<CliRequest, "folder" | "cwd" | "readOnly" | "role" | "maxDollars" | "attachmentFolder">,
): CliRequest => ({
  ...job,
  sandboxed: project.config.sandbox !== "off",
  env: project.env,
  systemPrompt: systemPrompt && { ...systemPrompt, file: join(job.folder, SYSTEM_PROMPT_FILE) },
  model,
  args,
});

/** Runs a built-in CLI with its login, and with nothing else of the user's. */
export async function runCli(
  context: AgentContext,
  agent: BuiltInAgent,
  { folder, cwd, readOnly, sandboxed, systemPrompt, role }: CliRequest,
  launch: Launch,
  supervision: Supervision,
): Promise<JobResult & { loginRenewedElsewhere: boolean }> {
  const { project, sandbox } = context;
  const { adapter } = agent;
  const command = commandOf(agent, project);
  const unpacked = sandboxed ? await unpackProgram(context, adapter, command, folder, supervision.signal) : undefined;
  const read = [...command.read, ...(unpacked?.read ?? [])];
  const access = { read, write: [folder], ...freshHomeFor(role, folder), ...(await providerAccess(project, adapter)) };
  if (systemPrompt) await writePrivateFile(systemPrompt.file, systemPrompt.text);
  const profile = sandboxed ? await createProfile(adapter, project, join(folder, "profile")) : undefined;
  const env = { ...profile?.env, ...unpacked?.env, ...launch.env };
  const job = { argv: [...command.argv, ...launch.args], cwd, readOnly, env, agent: access };
  let loginRenewedElsewhere = false;
  const result = await sandbox.run(job, supervision).finally(async () => {
    loginRenewedElsewhere = (await profile?.close()) ?? false;
    // Without the sandbox, the CLI renews the user's own files.
    rememberStoredSecrets(adapter, project);
  });
  const refusedHosts = result.refusedHosts.filter((host) => !adapter.optionalHosts?.includes(host));
  return { ...result, refusedHosts, loginRenewedElsewhere };
}

/** Reports the hosts that the agent was refused, and names them in its failure. */
function withRefusals(result: AgentResult, hosts: string[], call: PreparedCall, { emit }: AgentContext): AgentResult {
  if (hosts.length === 0) return result;
  if (call.onRefusedHosts) call.onRefusedHosts(hosts);
  else emit?.({ type: "hosts-refused", hosts, by: "the agent" });
  return result.kind === "answered" ? result : { ...result, why: `${describeRefusal(hosts)}\n${result.why}` };
}

/** The failure of a process that never ran, or that did not end by itself. */
export function processFailure(ended: ProcessResult, { config }: Project): AgentFailure | undefined {
  const [timeLimit, silenceLimit] = [config.agentTimeout, config.silenceTimeout].map(formatDuration);
  if (ended.how === "timed-out") return { kind: "timeout", why: `it timed out after ${timeLimit} (agent_timeout)` };
  if (ended.how === "silent")
    return { kind: "timeout", why: `it printed nothing for ${silenceLimit} (silence_timeout)` };
  if (ended.how === "not-started") return { kind: "start", why: ended.output.trim() };
  return CANNOT_START.includes(ended.exitCode ?? 0) ? { kind: "start", why: crash(ended).why } : undefined;
}

async function runBuiltIn(
  context: AgentContext,
  agent: BuiltInAgent,
  call: PreparedCall,
  folder: string,
): Promise<AgentResult> {
  const { adapter } = agent;
  const { config } = context.project;
  const request = requestFor(context, agent, { ...call, folder });
  const launch = adapter.launch(request);
  const env = { ...launch.env, ...callEnv(call) };
  const transcript = new Transcript(adapter, call);
  const supervision: Omit<Supervision, "signal"> = {
    input: PROMPT_PREFIX + (adapter.input?.(call.prompt, request) ?? call.prompt),
    timeoutMs: config.agentTimeout,
    silenceMs: config.silenceTimeout,
    onLine: (line) => transcript.readLine(line),
    onErrorLine: (line) => transcript.readLogLine(line),
  };
  const ended = await withSignals([call.signal, transcript.signal], (signal) =>
    runCli(context, agent, request, { ...launch, env }, { ...supervision, signal }),
  );
  const usage = adapter.usageFile?.read(await readUntrustedJson(join(folder, adapter.usageFile.name)));
  if (usage) transcript.record(totalUsage(usage));
  if (ended.how !== "not-started") call.onUsage(agent.name, transcript.usage);
  const result = transcript.result(ended, processFailure(ended, context.project));
  // A refresh token works once, so of two lanes that renew a login together, one is refused and must try again.
  if (result.kind === "login" && ended.loginRenewedElsewhere)
    return { kind: "transient", why: "another call had just renewed its login" };
  return withRefusals(result, ended.refusedHosts, call, context);
}

/** A custom command may print nothing until it is done, so silence_timeout does not apply to it. */
async function runCustomCommand(
  context: AgentContext,
  agent: ConfiguredAgent,
  call: PreparedCall,
  folder: string,
): Promise<AgentResult> {
  const { project, sandbox, systemPrompt } = context;
  const { argv, read: ownFiles } = commandOf(agent, project);
  const read = [...ownFiles, ...(call.attachmentFolder ? [call.attachmentFolder] : [])];
  const env = { ...callEnv(call), ...(agent.model && { RALPH_MODEL: agent.model }) };
  const access = { read, write: [], ...freshHomeFor(call.role, folder), ...(await providerAccess(project)) };
  const ended = await sandbox.run(
    { argv, cwd: call.cwd, env, agent: access },
    {
      input: systemPrompt ? `${systemPrompt.text}\n\n${call.prompt}` : call.prompt,
      signal: call.signal,
      timeoutMs: project.config.agentTimeout,
      onLine: (text) => call.onAction({ kind: "text", text }),
    },
  );
  if (ended.how !== "not-started") call.onUsage(agent.name, {});
  const outcome: AgentResult = ended.exitCode === 0 ? { kind: "answered", message: ended.stdout } : crash(ended);
  return withRefusals(processFailure(ended, project) ?? outcome, ended.refusedHosts, call, context);
}

export function runAgent(context: AgentContext, agent: ConfiguredAgent, call: AgentCall): Promise<AgentResult> {
  const { adapter } = agent;
  return withCallFolder(context.project, async (folder) => {
    const prepared = await withAttachmentFiles(call, folder);
    return adapter
      ? runBuiltIn(context, { ...agent, adapter }, prepared, folder)
      : runCustomCommand(context, agent, prepared, folder);
  });
}
