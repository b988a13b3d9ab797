/** The coding agent. */
import type { AgentAction, Usage } from "../../events.ts";
import type { Attachment } from "../task.ts";

export interface AgentCall {
  mode: string;
  /** `RALPH_TASK`. */
  task: string;
  role: "author" | "reviewer";
  readOnly: boolean;
  prompt: string;
  /** The agent gets these as files outside `cwd`, and is told where. */
  attachments?: readonly Attachment[];
  cwd: string;
  /** This call's part of `--max-cost`, for a CLI that can hold itself to it. */
  maxDollars?: number;
  /** The agents that have crashed or timed out on this task, oldest first. The others of the chain go before them. */
  failedAgents?: readonly string[];
  signal: AbortSignal;
  onAction(activity: AgentAction): void;
  /** Gets the hosts that the sandbox refused to the agent. Without it, they are emitted as belonging to no task. */
  onRefusedHosts?(hosts: string[]): void;
  /** What each process used, however it ended. One call may run several, along the fallback chain. */
  onUsage(agent: string, usage: Usage): void;
}

/** `by` names the agent that answered, and its model. */
export type AgentAnswer =
  | { kind: "answered"; message: string; by?: string }
  | { kind: "failed"; cause: "crash" | "timeout"; why: string; agent?: string };

export interface Agent {
  /**
   * Waits out rate limits and retries passing faults by itself. Throws a `UserError` for an agent that cannot work at
   * all, and the signal's reason once it is aborted and every process has ended.
   */
  call(call: AgentCall): Promise<AgentAnswer>;
}
