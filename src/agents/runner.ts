/** Runs one process of one agent in the sandbox. */
import { join } from "node:path";
import type { Project } from "../config/project.ts";
import type { Usage } from "../journal/events.ts";
import type { AgentCall } from "../loop/ports.ts";
import type { Ended, Supervision } from "../process/command.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import { formatDuration } from "../text/units.ts";
import type { Adapter, Launch, Request, SystemPrompt } from "./adapter.ts";
import type { Failure } from "./failure.ts";
import { put, readBack, withFolder } from "./folder.ts";
import { lend } from "./profile.ts";
import { type Member, programOf } from "./roster.ts";
import { crash, type Result, Transcript } from "./transcript.ts";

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

export const requestFor = ({ project, systemPrompt }: Host, { model, args }: Member, folder: string): Request => ({
  readOnly: true,
  confined: isConfined(project),
  env: project.env,
  systemPrompt,
  model,
  args,
  folder,
});

/** Runs a built-in CLI with its login, and with nothing else of the user's. */
export async function runCli(
  { project, sandbox }: Host,
  member: BuiltIn,
  job: Launch & { folder: string; cwd: string; readOnly: boolean },
  supervision: Supervision,
): Promise<Ended> {
  const { argv, read } = programOf(member, project);
  const { folder, cwd, readOnly } = job;
  const loan = isConfined(project)
    ? await lend(member.adapter.profile, project.env, join(folder, "profile"))
    : undefined;
  for (const [path, text] of Object.entries(job.files ?? {})) await put(join(folder, path), text);
  const grant = { read, write: [folder, ...(loan?.write ?? [])], env: member.adapter.variables };
  try {
    const env = { ...loan?.env, ...job.env };
    return await sandbox.run({ argv: [...argv, ...job.args], cwd, readOnly, env, grant }, supervision);
  } finally {
    await loan?.settle();
  }
}

/** The failure of a process that never ran, or that did not end by itself. */
export function cutShort(ended: Ended, { config }: Project): Failure | undefined {
  if (ended.how === "timed-out") {
    return { kind: "timeout", why: `timed out after ${formatDuration(config.agentTimeout)} (agent_timeout)` };
  }
  if (ended.how === "silent") {
    return { kind: "timeout", why: `printed nothing for ${formatDuration(config.silenceTimeout)} (silence_timeout)` };
  }
  if (ended.how === "not-started") return { kind: "start", why: ended.output.trim() };
  return CANNOT_START.includes(ended.exitCode ?? 0) ? { kind: "start", why: crash(ended).why } : undefined;
}

async function runBuiltIn(host: Host, member: BuiltIn, call: AgentCall, folder: string): Promise<Result> {
  const { adapter } = member;
  const { config } = host.project;
  const request = { ...requestFor(host, member, folder), readOnly: call.readOnly, maxDollars: call.maxDollars };
  const launch = adapter.launch(request);
  const transcript = new Transcript(adapter, (action) => call.onAction(action));
  const stop = new AbortController();
  const ended = await runCli(
    host,
    member,
    { ...launch, folder, cwd: call.cwd, readOnly: call.readOnly, env: { ...launch.env, ...callEnv(call) } },
    {
      input: OPENING + (adapter.input?.(call.prompt, request) ?? call.prompt),
      signal: AbortSignal.any([call.signal, stop.signal]),
      timeoutMs: config.agentTimeout,
      silenceMs: config.silenceTimeout,
      onLine(line) {
        transcript.hear(line);
        if (transcript.hopeless) stop.abort();
      },
    },
  );
  const totals: Usage | undefined = adapter.usageFile?.read(await readBack(join(folder, adapter.usageFile.name)));
  if (ended.how !== "not-started") call.onUsage(member.name, { ...transcript.usage, ...totals });
  return cutShort(ended, host.project) ?? transcript.result(ended);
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
