/** A PRD may be someone else's, and its commands may deploy or be prose. So each runs only once the user agrees. */
import { UserError } from "../../errors.ts";
import type { AcceptanceTest } from "../../providers/local/formats/acceptance.ts";
import type { Outcome } from "../../model/ports/workspace.ts";
import type { Commit } from "../../model/task.ts";
import { oneLine } from "../../text/bound.ts";
import { printable } from "../../text/inert.ts";
import { count } from "../../text/units.ts";
import type { Asker } from "../../ui/ask.ts";
import { runCommand, shellCommand } from "../../workspace/commands.ts";
import { withRuntime } from "../../runtime/runtime.ts";
import type { CommandContext } from "../context.ts";

export type AcceptanceConsent = "ask" | "all" | "none";

/** The commands to run. Tests often share one, which is asked about and run once. */
export async function agreedCommands(
  tests: readonly AcceptanceTest[],
  consent: AcceptanceConsent,
  asker: Asker,
): Promise<string[]> {
  const offered = tests.filter(({ command, skipped }) => command && !skipped);
  // A command with a control character is left out, because the user could not see all that they agree to.
  const commands = [...new Set(offered.map(({ command }) => command))].filter((line) => printable(line) === line);
  if (consent === "none" || commands.length === 0) return [];
  if (consent === "all") return commands;
  if (!asker.interactive) {
    throw new UserError(
      [`The PRD has ${count(commands.length, "acceptance command")}:`, ...commands].join("\n").replaceAll("\n", "\n  "),
      "Pass --yes to run them or --skip-acceptance to run none, or choose in a terminal.",
    );
  }
  const agreed: string[] = [];
  for (const command of commands) {
    const names = offered.filter((test) => test.command === command).map(({ name }) => `- ${oneLine(name, 200)}`);
    asker.note(`${command}\n\n${names.join("\n")}`, "Acceptance command");
    if (await asker.confirm({ message: "Run it?", flag: "--yes", initial: false })) agreed.push(command);
  }
  return agreed;
}

/** Runs the commands in a sandboxed worktree of the commit, once it is set up and built. Throws if any fails. */
export async function runAcceptance(context: CommandContext, commands: string[], commit: Commit): Promise<void> {
  const { project, clock, signal, printProgress } = context;
  if (commands.length === 0) return;
  await withRuntime(project, { clock, signal }, async (runtime) => {
    const sandbox = await runtime.sandbox();
    (await runtime.workspace()).setTarget(commit);
    await runtime.inWorktree(commit, async (worktree) => {
      const run = async (role: string, line: string): Promise<void> => {
        printProgress(`Running ${oneLine(line, 100)}`);
        const command = { ...shellCommand(role, line), cwd: worktree.path };
        requirePassed(await runCommand({ sandbox, project }, command, signal));
      };
      requirePassed(await worktree.prepare(signal));
      if (project.config.build) await run("build", project.config.build);
      for (const line of commands) await run("acceptance", line);
    });
  });
}

function requirePassed(outcome: Outcome): void {
  if (outcome.passed) return;
  throw new UserError(
    outcome.output,
    "Nothing was changed. Commit a fix or add a task for it. To leave a test out, set its `uat_status: skipped`.",
  );
}
