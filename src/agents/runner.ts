/** Runs one process of one agent in the sandbox. */
import { join } from "node:path";
import type { Project } from "../config/project.ts";
import type { AgentCall } from "../model/ports.ts";
import { withSignals } from "../signals.ts";
import type { ProcessResult, Supervision } from "../process/command.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import { formatDuration } from "../text/units.ts";
import type { Adapter, Launch, CliRequest, SystemPrompt } from "./adapter.ts";
import { crash, type AgentFailure } from "./failure.ts";
import { writePrivateFile, readUntrustedJson, withCallFolder } from "./call-folder.ts";
import { createProfile } from "./temporary-profile.ts";
import { type ConfiguredAgent, commandOf } from "./registry.ts";
import { type AgentResult, Transcript } from "./transcript.ts";

export interface AgentContext {
  project: Project;
  sandbox: Sandbox;
  systemPrompt?: SystemPrompt;
}

export type BuiltInAgent = ConfiguredAgent & { adapter: Adapter };

/** Some CLIs run a prompt that starts with a slash as a command of their own. */
const OPENING = "Your instructions follow.\n\n";
/** Copilot loads every file that is named like this from a folder. The other CLIs take any path. */
const SYSTEM_PROMPT_FILE = "instructions/ralph.instructions.md";
/** A shell's exit codes for a program that it cannot run or find. */
const CANNOT_START = [126, 127];

const isSandboxed = ({ config }: Project): boolean => config.sandbox !== "off";
const callEnv = (call: AgentCall): Record<string, string> => ({ RALPH_MODE: call.mode, RALPH_TASK: call.task });

export const requestFor = (
  { project, systemPrompt }: AgentContext,
  { model, args }: ConfiguredAgent,
  job: Pick<CliRequest, "folder" | "cwd" | "readOnly" | "maxDollars">,
): CliRequest => ({
  ...job,
  sandboxed: isSandboxed(project),
  env: project.env,
  systemPrompt: systemPrompt && { ...systemPrompt, file: join(job.folder, SYSTEM_PROMPT_FILE) },
  model,
  args,
});

/** Runs a built-in CLI with its login, and with nothing else of the user's. */
export async function runCli(
  { project, sandbox }: AgentContext,
  agent: BuiltInAgent,
  { folder, cwd, readOnly, sandboxed, systemPrompt }: CliRequest,
  launch: Launch,
  supervision: Supervision,
): Promise<ProcessResult> {
  const { argv, read } = commandOf(agent, project);
  const profile = sandboxed
    ? await createProfile(agent.adapter.profile, project.env, join(folder, "profile"))
    : undefined;
  if (systemPrompt) await writePrivateFile(systemPrompt.file, systemPrompt.text);
  const access = { read, write: [folder, ...(profile?.write ?? [])], env: agent.adapter.variables };
  try {
    const env = { ...profile?.env, ...launch.env };
    return await sandbox.run({ argv: [...argv, ...launch.args], cwd, readOnly, env, agent: access }, supervision);
  } finally {
    await profile?.saveRenewedLogins();
  }
}

/** The failure of a process that never ran, or that did not end by itself. */
export function processFailure(ended: ProcessResult, { config }: Project): AgentFailure | undefined {
  if (ended.how === "timed-out") {
    return { kind: "timeout", why: `it timed out after ${formatDuration(config.agentTimeout)} (agent_timeout)` };
  }
  if (ended.how === "silent") {
    return {
      kind: "timeout",
      why: `it printed nothing for ${formatDuration(config.silenceTimeout)} (silence_timeout)`,
    };
  }
  if (ended.how === "not-started") return { kind: "start", why: ended.output.trim() };
  return CANNOT_START.includes(ended.exitCode ?? 0) ? { kind: "start", why: crash(ended).why } : undefined;
}

async function runBuiltIn(
  context: AgentContext,
  agent: BuiltInAgent,
  call: AgentCall,
  folder: string,
): Promise<AgentResult> {
  const { adapter } = agent;
  const { config } = context.project;
  const { cwd, readOnly, maxDollars } = call;
  const request = requestFor(context, agent, { folder, cwd, readOnly, maxDollars });
  const launch = adapter.launch(request);
  const env = { ...launch.env, ...callEnv(call) };
  const transcript = new Transcript(adapter, call);
  const supervision: Omit<Supervision, "signal"> = {
    input: OPENING + (adapter.input?.(call.prompt, request) ?? call.prompt),
    timeoutMs: config.agentTimeout,
    silenceMs: config.silenceTimeout,
    onLine: (line) => transcript.readLine(line),
    onErrorLine: (line) => transcript.readLogLine(line),
  };
  const ended = await withSignals([call.signal, transcript.signal], (signal) =>
    runCli(context, agent, request, { ...launch, env }, { ...supervision, signal }),
  );
  const usage = adapter.usageFile?.read(await readUntrustedJson(join(folder, adapter.usageFile.name)));
  if (usage) transcript.record({ kind: "usage", usage, total: true });
  if (ended.how !== "not-started") call.onUsage(agent.name, transcript.usage);
  return transcript.result(ended, processFailure(ended, context.project));
}

/** A custom command may print nothing until it is done, so silence_timeout does not apply to it. */
async function runCommand(
  { project, sandbox, systemPrompt }: AgentContext,
  agent: ConfiguredAgent,
  call: AgentCall,
): Promise<AgentResult> {
  const { argv, read } = commandOf(agent, project);
  const env = { ...callEnv(call), ...(agent.model && { RALPH_MODEL: agent.model }) };
  const ended = await sandbox.run(
    { argv, cwd: call.cwd, env, agent: { read, write: [], env: [] } },
    {
      input: systemPrompt ? `${systemPrompt.text}\n\n${call.prompt}` : call.prompt,
      signal: call.signal,
      timeoutMs: project.config.agentTimeout,
      onLine: (text) => call.onAction({ kind: "text", text }),
    },
  );
  if (ended.how !== "not-started") call.onUsage(agent.name, {});
  return (
    processFailure(ended, project) ??
    (ended.exitCode === 0 ? { kind: "answered", message: ended.stdout } : crash(ended))
  );
}

export function runAgent(context: AgentContext, agent: ConfiguredAgent, call: AgentCall): Promise<AgentResult> {
  const { adapter } = agent;
  if (!adapter) return runCommand(context, agent, call);
  return withCallFolder(context.project, (folder) => runBuiltIn(context, { ...agent, adapter }, call, folder));
}
