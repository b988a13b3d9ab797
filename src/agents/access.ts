/** What an agent's job may reach in the sandbox. */
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import type { Project } from "../config/project.ts";
import type { AgentCall } from "../model/ports/agent.ts";
import { storeOf } from "../sandbox/home.ts";
import type { AgentAccess, Sandbox } from "../sandbox/sandbox.ts";
import type { Adapter } from "./adapter.ts";
import type { LocatedCommand } from "./locate-command.ts";
import { providersWithKeys } from "./providers.ts";
import { inputsOf } from "./temporary-profile.ts";

const UNPACK_TIMEOUT_MS = 5 * 60_000;

/** A reviewer starts in an empty home, so that no other call can leave anything for it. */
export const freshHomeFor = (role: AgentCall["role"], folder: string): Pick<AgentAccess, "freshHome"> =>
  role === "reviewer" ? { freshHome: join(folder, "home") } : {};

/**
 * The variables and providers of a built-in CLI, or without an adapter, of a custom command. A common provider's key in
 * `sandbox_allow.env` opens that provider too, and is kept from the agent like its own.
 */
export async function providerAccess(
  { env, config }: Project,
  adapter?: Adapter,
): Promise<Pick<AgentAccess, "env" | "providers">> {
  if (config.sandbox === "off") return { env: adapter?.variables ?? [] };
  const own = adapter?.providers(await inputsOf(adapter, env)) ?? [];
  const ownKeys = new Set(own.flatMap(({ keys }) => keys));
  const others = providersWithKeys(env, config.sandboxAllow.env).filter(
    ({ keys }) => !keys.some((key) => ownKeys.has(key)),
  );
  return { env: adapter?.variables ?? [], providers: [...own, ...others] };
}

/**
 * Some CLIs unpack their program as they start, which every reviewer would repeat in its empty home. So a job with no
 * prompt unpacks it into a shared folder that calls can only read. Returns what a call needs to use that folder.
 */
export async function unpackProgram(
  { project, sandbox }: { project: Project; sandbox: Sandbox },
  { program, unpacks }: Adapter,
  { argv, read }: LocatedCommand,
  callFolder: string,
  signal: AbortSignal,
): Promise<{ read: string[]; env: Record<string, string> } | undefined> {
  if (!unpacks) return undefined;
  const folder = join(storeOf(project), "programs", program);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const env = { [unpacks.variable]: folder };
  const agent = { read, write: [folder], env: [], freshHome: join(callFolder, "unpacking") };
  const job = { argv: [...argv, ...unpacks.args], cwd: callFolder, env, agent };
  const { exitCode } = await sandbox.run(job, { signal, timeoutMs: UNPACK_TIMEOUT_MS });
  // The call itself reports why the CLI cannot start.
  return exitCode === 0 ? { read: [folder], env } : undefined;
}
