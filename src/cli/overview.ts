/** What `ralph --help` and `ralph --version` print. Loading clipanion and the commands would double their time. */
import { readFileSync } from "node:fs";
import { packageFile } from "../package-file.ts";

export const OVERVIEW = `Ralph works through a backlog unattended: a coding agent implements each task,
and Ralph tests, reviews and merges it.

Usage
  ralph <command> [flags]

Set up
  init       Write ralph.toml, a workflow or a dev container
  doctor     Check that all is ready for a run
  shell      See what the agent sees in the sandbox

Write the backlog
  new        Turn an idea into a PRD and its tasks
  plan       Cut a vision, a document or an issue into tasks
  suggest    Get proposals from the code
  bootstrap  Draft rules and first PRDs for an existing project
  edit       Have a PRD or a task revised

Work
  status     Show each task and its next step (also: ralph)
  run        Work through GitHub issues, task files or one prompt
  hold       Keep Ralph from a task until you resume it
  resume     Answer a task's question, and lift its hold
  revert     Undo a task's merge, and hold the task
  stop       End this checkout's run, with its work saved

Look back and tidy up
  review     Look a finished feature over
  log        List past runs, or tell one task's story
  ui         Show runs on a web page
  finalize   Close a PRD whose tasks are done
  clean      Remove old logs, worktrees, branches and claims

About Ralph
  help       Show a command's flags and examples: ralph help run
  version    Print the version

Examples
  ralph init && ralph doctor && ralph run
`;

export function versionLine(): string {
  const { version } = JSON.parse(readFileSync(packageFile("package.json"), "utf8")) as { version: string };
  return `ralph ${version}\n`;
}
