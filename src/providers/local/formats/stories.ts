import { readItems } from "./task-fields.ts";
import type { Fields } from "./field.ts";
import type { Plan } from "./plan.ts";

const LISTS = ["userStories", "stories", "tasks"];

/** A prd.json with a list of stories. Undefined if it has none. */
export function readStories(root: Fields): Plan[] | undefined {
  if (!root.get(...LISTS)) return undefined;
  const branch = root.text("branchName");
  const title = root.get("project", "title", "name");
  return [
    {
      // People keep the file, and start again at US-001 with a new branch name.
      edition: branch,
      line: root.line,
      title: title?.kind === "scalar" ? title.text : "",
      body: root.describeExcept(...LISTS, "branchName"),
      status: "active",
      label: branch.slice(branch.lastIndexOf("/") + 1),
      tags: [],
      dependsOn: [],
      items: readItems(root.list(...LISTS), "passes"),
    },
  ];
}
