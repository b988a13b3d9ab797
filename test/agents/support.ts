import { createAgent } from "../../src/agents/agent.ts";
import type { SystemPrompt } from "../../src/agents/adapter.ts";
import type { Clock } from "../../src/clock.ts";
import type { Project } from "../../src/config/project.ts";
import type { Action, Event, Usage } from "../../src/journal/events.ts";
import type { AgentCall } from "../../src/loop/ports.ts";
import type { Sandbox } from "../../src/sandbox/sandbox.ts";

/** A clock that starts at 0 and jumps over every wait. */
export function jumpingClock() {
  const clock = {
    time: 0,
    now: () => clock.time,
    async sleep(ms: number, signal: AbortSignal) {
      signal.throwIfAborted();
      clock.time += ms;
    },
  };
  return clock satisfies Clock;
}

/** A call, with what was reported during it. */
export function observedCall(changes: Partial<AgentCall> = {}) {
  const actions: Action[] = [];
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

export function agentFor(project: Project, sandbox: Sandbox, systemPrompt?: SystemPrompt) {
  const events: Event[] = [];
  const clock = jumpingClock();
  const agent = createAgent({ project, sandbox, systemPrompt, clock, emit: (event) => events.push(event) });
  return { agent, events, clock };
}
