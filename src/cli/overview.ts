/** What `ralph --help` and `ralph --version` print. Loading the commands would double the time that they take. */
import { createRequire } from "node:module";
import type { Paint } from "../ui/terminal/style.ts";
import { page, type Row, wrap } from "./page.ts";

const GROUPS: Record<string, Record<string, string>> = {
  "Set up": {
    init: "Write ralph.toml, a workflow or a dev container",
    doctor: "Check that all is ready for a run",
    shell: "See what the agent sees in the sandbox",
  },
  "Write the backlog": {
    new: "Turn an idea into a PRD and its tasks",
    plan: "Cut a vision, a document or an issue into tasks",
    suggest: "Get proposals from the code",
    bootstrap: "Draft rules and first PRDs for an existing project",
    edit: "Have a PRD or a task revised",
  },
  Work: {
    status: "Show each task and its next step (also: ralph)",
    run: "Work through GitHub issues, task files or one prompt",
  },
  "Look back and tidy up": {
    review: "Look a finished feature over",
    log: "List past runs, or tell one task's story",
    ui: "Show runs on a web page",
    finalize: "Close a PRD whose tasks are done",
    clean: "Remove old logs, worktrees, branches and claims",
  },
  "About Ralph": {
    help: "Show a command's flags and examples: ralph help run",
    version: "Print the version",
  },
};

export function overview(paint: Paint): string {
  const groups = Object.entries(GROUPS).map(([title, commands]): Row => {
    const lines = Object.entries(commands).map(([name, about]) => `  ${name.padEnd(11)}${about}`);
    return [title, lines.join("\n")];
  });
  return page(
    wrap(
      "Ralph works through a backlog unattended: a coding agent implements each task, and Ralph tests, reviews and merges it.",
    ),
    [["Usage", "  ralph <command> [flags]"], ...groups, ["Examples", "  ralph init && ralph doctor && ralph run"]],
    paint,
  );
}

export function versionLine(): string {
  const { version } = createRequire(import.meta.url)("../../package.json") as { version: string };
  return `ralph ${version}\n`;
}
