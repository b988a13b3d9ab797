/** Runs one process of one agent in the sandbox. */
import { join } from "node:path";
import type { Project } from "../config/project.ts";
import type { AgentCall } from "../model/ports.ts";
import { withSignals } from "../signals.ts";
import type { Ended, Supervision } from "../process/command.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import { formatDuration } from "../text/units.ts";
import type { Adapter, Launch, Request, SystemPrompt } from "./adapter.ts";
import { crash, type Failure } from "./failure.ts";
import { put, readBack, withFolder } from "./call-folder.ts";
import { lend } from "./temporary-profile.ts";
import { type Member, programOf } from "./registry.ts";
import { type Result, Transcript } from "./transcript.ts";

export interface Host {
  project: Project;
  sandbox: Sandbox;
  systemPrompt?: SystemPrompt;
}

export type BuiltIn = Member & { adapter: Adapter };

/** Some CLIs run a prompt that starts with a slash as a command of their own. */
const OPENING = "Your instructions follow.\n\n";
/** A shell's codes for a program that it cannot run or find. */
const CANNOT_START = [126, 127];

const isConfined = ({ config }: Project): boolean => config.sandbox !== "off";
const callEnv = (call: AgentCall): Record<string, string> => ({ RALPH_MODE: call.mode, RALPH_TASK: call.task });

export const requestFor = (
  { project, systemPrompt }: Host,
  { model, args }: Member,
  job: Pick<Request, "folder" | "cwd" | "readOnly" | "maxDollars">,
): Request => ({ ...job, confined: isConfined(project), env: project.env, systemPrompt, model, args });

/** Runs a built-in CLI with its login, and with nothing else of the user's. */
export async function runCli(
  { project, sandbox }: Host,
  member: BuiltIn,
  { folder, cwd, readOnly, confined }: Request,
  launch: Launch,
  supervision: Supervision,
): Promise<Ended> {
  const { argv, read } = programOf(member, project);
  const loan = confined ? await lend(member.adapter.profile, project.env, join(folder, "profile")) : undefined;
  for (const [path, text] of Object.entries(launch.files ?? {})) await put(join(folder, path), text);
  const grant = { read, write: [folder, ...(loan?.write ?? [])], env: member.adapter.variables };
  try {
    const env = { ...loan?.env, ...launch.env };
    return await sandbox.run({ argv: [...argv, ...launch.args], cwd, readOnly, env, grant }, supervision);
  } finally {
    await loan?.settle();
  }
}

/** The failure of a process that never ran, or that did not end by itself. */
export function cutShort(ended: Ended, { config }: Project): Failure | undefined {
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

async function runBuiltIn(host: Host, member: BuiltIn, call: AgentCall, folder: string): Promise<Result> {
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
    onLine: (line) => transcript.hear(line),
    onErrorLine: (line) => transcript.hearLog(line),
  };
  const ended = await withSignals([call.signal, transcript.signal], (signal) =>
    runCli(host, member, request, { ...launch, env }, { ...supervision, signal }),
  );
  const usage = adapter.usageFile?.read(await readBack(join(folder, adapter.usageFile.name)));
  if (usage) transcript.take({ kind: "usage", usage, total: true });
  if (ended.how !== "not-started") call.onUsage(member.name, transcript.usage);
  return transcript.result(ended, cutShort(ended, host.project));
}

/** A program of the user's may print nothing until it is done, so silence means nothing here. */
async function runCommand({ project, sandbox, systemPrompt }: Host, member: Member, call: AgentCall): Promise<Result> {
  const { argv, read } = programOf(member, project);
  const env = { ...callEnv(call), ...(member.model && { RALPH_MODEL: member.model }) };
  const ended = await sandbox.run(
    { argv, cwd: call.cwd, env, grant: { read, write: [], env: [] } },
    {
      input: systemPrompt ? `${systemPrompt.text}\n\n${call.prompt}` : call.prompt,
      signal: call.signal,
      timeoutMs: project.config.agentTimeout,
      onLine: (text) => call.onAction({ kind: "text", text }),
    },
  );
  if (ended.how !== "not-started") call.onUsage(member.name, {});
  return (
    cutShort(ended, project) ?? (ended.exitCode === 0 ? { kind: "answered", message: ended.stdout } : crash(ended))
  );
}

export function runMember(host: Host, member: Member, call: AgentCall): Promise<Result> {
  const { adapter } = member;
  if (!adapter) return runCommand(host, member, call);
  return withFolder(host.project, (folder) => runBuiltIn(host, { ...member, adapter }, call, folder));
}
