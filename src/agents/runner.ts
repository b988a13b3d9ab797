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
/** A shell's codes for a program that it cannot run or find. */
const CANNOT_START = [126, 127];

const isConfined = ({ config }: Project): boolean => config.sandbox !== "off";
const callEnv = (call: AgentCall): Record<string, string> => ({ RALPH_MODE: call.mode, RALPH_TASK: call.task });

export const requestFor = (
  { project, systemPrompt }: AgentContext,
  { model, args }: ConfiguredAgent,
  job: Pick<CliRequest, "folder" | "cwd" | "readOnly" | "maxDollars">,
): CliRequest => ({ ...job, sandboxed: isConfined(project), env: project.env, systemPrompt, model, args });

/** Runs a built-in CLI with its login, and with nothing else of the user's. */
export async function runCli(
  { project, sandbox }: AgentContext,
  member: BuiltInAgent,
  { folder, cwd, readOnly, sandboxed }: CliRequest,
  launch: Launch,
  supervision: Supervision,
): Promise<ProcessResult> {
  const { argv, read } = commandOf(member, project);
  const loan = sandboxed
    ? await createProfile(member.adapter.profile, project.env, join(folder, "profile"))
    : undefined;
  for (const [path, text] of Object.entries(launch.files ?? {})) await writePrivateFile(join(folder, path), text);
  const agent = { read, write: [folder, ...(loan?.write ?? [])], env: member.adapter.variables };
  try {
    const env = { ...loan?.env, ...launch.env };
    return await sandbox.run({ argv: [...argv, ...launch.args], cwd, readOnly, env, agent }, supervision);
  } finally {
    await loan?.saveRenewedLogins();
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
  host: AgentContext,
  member: BuiltInAgent,
  call: AgentCall,
  folder: string,
): Promise<AgentResult> {
  const { adapter } = member;
  const { config } = host.project;
  const { cwd, readOnly, maxDollars } = call;
  const request = requestFor(host, member, { folder, cwd, readOnly, maxDollars });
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
    runCli(host, member, request, { ...launch, env }, { ...supervision, signal }),
  );
  const usage = adapter.usageFile?.read(await readUntrustedJson(join(folder, adapter.usageFile.name)));
  if (usage) transcript.record({ kind: "usage", usage, total: true });
  if (ended.how !== "not-started") call.onUsage(member.name, transcript.usage);
  return transcript.result(ended, processFailure(ended, host.project));
}

/** A program of the user's may print nothing until it is done, so silence means nothing here. */
async function runCommand(
  { project, sandbox, systemPrompt }: AgentContext,
  member: ConfiguredAgent,
  call: AgentCall,
): Promise<AgentResult> {
  const { argv, read } = commandOf(member, project);
  const env = { ...callEnv(call), ...(member.model && { RALPH_MODEL: member.model }) };
  const ended = await sandbox.run(
    { argv, cwd: call.cwd, env, agent: { read, write: [], env: [] } },
    {
      input: systemPrompt ? `${systemPrompt.text}\n\n${call.prompt}` : call.prompt,
      signal: call.signal,
      timeoutMs: project.config.agentTimeout,
      onLine: (text) => call.onAction({ kind: "text", text }),
    },
  );
  if (ended.how !== "not-started") call.onUsage(member.name, {});
  return (
    processFailure(ended, project) ??
    (ended.exitCode === 0 ? { kind: "answered", message: ended.stdout } : crash(ended))
  );
}

export function runAgent(host: AgentContext, member: ConfiguredAgent, call: AgentCall): Promise<AgentResult> {
  const { adapter } = member;
  if (!adapter) return runCommand(host, member, call);
  return withCallFolder(host.project, (folder) => runBuiltIn(host, { ...member, adapter }, call, folder));
}
