import { chmodSync } from "node:fs";
import { join } from "node:path";
import { checkAgent } from "../../src/agents/check.ts";
import { chainOf } from "../../src/agents/registry.ts";
import { type AgentContext, runAgent } from "../../src/agents/runner.ts";
import type { Clock } from "../../src/clock.ts";
import type { Config } from "../../src/config/config.ts";
import type { Project } from "../../src/config/project.ts";
import type { AgentAction, Usage } from "../../src/events.ts";
import type { AgentCall } from "../../src/model/ports/agent.ts";
import { Secrets } from "../../src/text/secrets.ts";
import { scratch, writeFiles } from "../support/scratch.ts";

/** A clock that starts at 0 and jumps over every wait. */
export function jumpingClock() {
  const clock = {
    time: 0,
    /** How far the wall time is ahead, as after a sleep. */
    jump: 0,
    now: () => clock.time,
    wallTime: () => clock.time + clock.jump,
    async sleep(ms: number, signal: AbortSignal) {
      signal.throwIfAborted();
      clock.time += ms;
    },
  };
  return clock satisfies Clock;
}

/** A call, with what was reported during it. */
export function observedCall(changes: Partial<AgentCall> = {}) {
  const actions: AgentAction[] = [];
  const used: (Usage & { agent: string })[] = [];
  const call: AgentCall = {
    mode: "implement",
    task: "7",
    role: "author",
    readOnly: false,
    prompt: "Add a greeting.",
    cwd: "/",
    signal: new AbortController().signal,
    onAction: (action) => actions.push(action),
    onUsage: (agent, usage) => used.push({ agent, ...usage }),
    ...changes,
  };
  return { call, actions, used };
}

/** Runs one process of the project's first agent. */
export async function runOnce(host: AgentContext, changes: Partial<AgentCall> = {}) {
  const { call, ...observed } = observedCall(changes);
  return { result: await runAgent(host, chainOf(host.project.config, "author")[0]!, call), ...observed };
}

export const checkFirstAgent = (host: AgentContext) => checkAgent(host, chainOf(host.project.config, "author")[0]!);

/** A project without a sandbox, whose PATH starts with these shell scripts. */
export function projectWith(config: Partial<Config>, programs: Record<string, string> = {}): Project {
  const root = scratch();
  for (const [name, script] of Object.entries(programs)) {
    writeFiles(root, { [`bin/${name}`]: `#!/bin/sh\n${script}\n` });
    chmodSync(join(root, "bin", name), 0o755);
  }
  const env = { HOME: root, PATH: `${root}/bin:/usr/bin:/bin` };
  const usual = {
    reviewer: config.agent,
    agents: {},
    agentTimeout: 100_000,
    silenceTimeout: 100_000,
    sandbox: "off",
    sandboxAllow: { read: [], write: [], env: [], hosts: [] },
  };
  return {
    root,
    gitDir: join(root, ".git"),
    stateDir: join(root, "state"),
    config: { ...usual, ...config } as Config,
    env,
    secrets: new Secrets(env),
  };
}
