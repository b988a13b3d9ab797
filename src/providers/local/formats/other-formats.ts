/** Recognises the task files that Ralph does not read, so that it can say so and not call them broken. */
import { parseJson } from "../../../text/parse.ts";
import { splitFrontMatter } from "./markdown.ts";

export interface OtherFormat {
  /** Completes "This is …". */
  name: string;
  fix: string;
}

const CONVERT = "Write its tasks as `- [ ]` lines, or have them planned with `ralph plan FILE --local`.";
const AS_PROMPT = "To have it done as one job, run `ralph run FILE`.";

/** Formats that would otherwise be mistaken for broken JSON or for a checklist. */
export function lookalikeFormat(text: string): OtherFormat | undefined {
  const [first = "", second = ""] = text.trimStart().split("\n", 2);
  const record = first.startsWith("{") ? parseJson(first) : undefined;
  if (record instanceof Object && "issue_type" in record) return { name: "a Beads issue file", fix: CONVERT };
  if (/^\s*\[\s*\{[^{}]*"issue_type":/.test(text) && /"(created_at|depends_on_id)":/.test(text))
    return { name: "a list of Beads issues", fix: CONVERT };
  if (record && second.startsWith("{")) return { name: "a JSON Lines file", fix: CONVERT };
  const { yaml = "" } = splitFrontMatter(text);
  const has = (field: string): boolean => new RegExp(`^${field}:`, "m").test(yaml);
  if (has("tasks") || !has("id") || !has("status")) return undefined;
  if (has("created_date") || /^id:\W*task-\d/im.test(yaml) || /<!-- AC:BEGIN -->|criteria\s+- \[.\] #1 /i.test(text)) {
    return { name: "a Backlog.md task", fix: AS_PROMPT };
  }
  return undefined;
}

const FORMATS: [RegExp, string][] = [
  [/^# Task ID: \S+\s+# Title:/, "Task Master's copy of one task (its tasks.json has them all)"],
  [/^\s*---\r?\n[^]*?^todos:/m, "a Cursor plan"],
  [/^(tasks|stories|user_?stories|features|development_status):\s*$/im, "a YAML task list"],
  [/^\[\[(tasks?|stories)\]\]/m, "a TOML task list"],
  [/^\*+ (TODO|DONE) /m, "an Org mode task list"],
  [/^\|.{0,100}\b(task|story|id)\b.{0,200}\|\s*(status|done)\s*\|/im, "a table of tasks"],
  [/^[^\n]{0,200}\b(title|task|summary)\b[^\n]{0,200}[,;\t]"?status\b/i, "a spreadsheet of tasks"],
];

/** The format of a file in which no task was found, if it is a known one. */
export function otherFormat(text: string): OtherFormat | undefined {
  if (/^\s*```(json)?\s+[[{]/.test(text))
    return { name: "JSON in a Markdown code block", fix: "Remove the ``` lines." };
  const name = FORMATS.find(([pattern]) => pattern.test(text.slice(0, 100_000)))?.[1];
  return lookalikeFormat(text) ?? (name ? { name, fix: CONVERT } : undefined);
}
