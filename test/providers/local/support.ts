import { expect } from "vitest";
import { ralph } from "../../support/cli.ts";
import type { User } from "../../support/world/user.ts";

export const PRD = "ralph/prds/PRD-0001-widget.md";

/** An active PRD. Each task is its fields beyond id and title, such as `priority: 1`. */
export function prd(tasks: string[], { id = "PRD-0001", fields = "" } = {}) {
  const list = tasks.map((rest, at) => {
    const status = rest.includes("status:") ? "" : "status: todo";
    const all = [`id: T-${at + 1}`, `title: Part ${at + 1}`, rest, status].filter(Boolean);
    return `- { ${all.join(", ")} }\n`;
  });
  return `---\nid: ${id}\ntitle: Widget\nstatus: active\n${fields}tasks:\n${list.join("")}---\n\nWidgets are round.\n`;
}

/** Runs the command in this process, which saves its start-up, and returns all that it printed. */
export async function exits(code: number, { root, env }: User, ...args: string[]) {
  const result = await ralph(args, { root, env });
  expect(result.code, result.stderr + result.stdout).toBe(code);
  return result.stderr + result.stdout;
}

/** Oldest first, after the first commit. */
export const subjects = (user: User, branch = "HEAD") =>
  user.git("log", "--reverse", "--format=%s", branch).split("\n").slice(1);

export const branches = (user: User) => user.git("branch", "--format=%(refname:short)").split("\n");

/** The headings of a PRD's History, without their times. */
export const history = (text = "") => [...text.matchAll(/^## .* — (.*) \(/gm)].map(([, entry]) => entry);
