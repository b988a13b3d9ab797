/**
 * The bare target is the target branch with no change on top of it.
 *
 * The target's own commands are the maintainers' code, so they may reach the public internet, and the sandbox then opens
 * the hosts that they used to the same commands on a change. They run like that only after a refusal, in a worktree that
 * no change has ever been in.
 */
import pLimit from "p-limit";
import type { Project } from "../config/project.ts";
import { UserError } from "../errors.ts";
import type { Emit } from "../events.ts";
import type { Outcome, Worktree } from "../model/ports/workspace.ts";
import type { Commit } from "../model/task.ts";
import { targetHosts } from "../sandbox/network/open-hosts.ts";
import { isPublicEntry } from "../sandbox/network/policy.ts";
import type { CommandRole, JobResult } from "../sandbox/sandbox.ts";
import { howToAllow, isMetadataService } from "../text/refused-hosts.ts";

export class BareTarget {
  /** Until this is set, commands get only the hosts that are open already. */
  head: Commit | undefined;

  readonly #oneRunAtATime = pLimit(1);
  /** The head on which each command last passed, and so used all the hosts that it needs. */
  readonly #passedOn = new Map<CommandRole, Commit>();

  constructor(
    private readonly project: Project,
    private readonly emit: Emit,
    private readonly checkout: (head: Commit) => Promise<Worktree>,
  ) {}

  /**
   * Whether a host that a command was refused is one that the target uses too, so that the command is worth another run.
   * Throws if the target also fails for want of such a host, since no change can mend that.
   */
  async opensHosts(role: CommandRole, { refusedHosts, exitCode }: JobResult, signal: AbortSignal): Promise<boolean> {
    // A command that passed has missed something only if the target could have reached it.
    const hosts = refusedHosts.filter((host) => (exitCode === 0 ? isPublicEntry(host) : !isMetadataService(host)));
    if (hosts.length === 0) return false;
    await this.#oneRunAtATime(() => this.#tryOnTarget(role, hosts, signal));
    return targetHosts(this.project, role).some((host) => hosts.includes(host));
  }

  async #tryOnTarget(role: CommandRole, hosts: readonly string[], signal: AbortSignal): Promise<void> {
    const { head } = this;
    if (head === undefined || this.#passedOn.get(role) === head) return;
    this.emit({
      type: "notice",
      level: "info",
      text: `Checking whether the target itself uses ${hosts.join(", ")} (${role}).`,
    });
    const outcome = await runUpTo(role, await this.checkout(head), signal);
    if (outcome.passed) return void this.#passedOn.set(role, head);

    const needed = hosts.filter((host) => outcome.refusedHosts?.includes(host));
    if (needed.length === 0) return;
    throw new UserError(
      `The target branch itself needs ${needed.join(", ")}, so this is no task's fault.\n${outcome.output}`,
      howToAllow(needed),
    );
  }
}

async function runUpTo(role: CommandRole, worktree: Worktree, signal: AbortSignal): Promise<Outcome> {
  const setup = await worktree.prepare(signal);
  if (!setup.passed || role === "setup") return setup;
  return role === "hooks" ? worktree.runHooks("chore: try the hooks", signal) : worktree.gate(signal);
}
