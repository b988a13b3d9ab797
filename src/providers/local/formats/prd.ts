import { readItems, tasksIn } from "./task-fields.ts";
import { Fields } from "./field.ts";
import { planWaits } from "./field-relations.ts";
import { EVERY_INVISIBLE, refuseInvisibleInYaml } from "./invisible.ts";
import { splitHistory } from "./history.ts";
import { splitFrontMatter } from "./markdown.ts";
import { Lines } from "./lines.ts";
import { MalformedFile, type FilePlans, type Plan, type PlanStatus } from "./plan.ts";
import { readYaml } from "./yaml.ts";

const STATUS: Record<string, PlanStatus> = { draft: "draft", active: "active", done: "done", parked: "parked" };
/** Tells a PRD's front matter from a blog's or an editor's, and from text between two rules. */
const PRD_FIELD = /^[ \t]*["']?(tasks["']?[ \t]*:|id["']?[ \t]*:[ \t]*["']?prd-)/im;
/** The agent is told every other field. */
const NOT_IN_BODY = ["id", "title", "status", "label", "owner", "created", "updated", "tags", "depends_on", "tasks"];

/** The fields of a Markdown PRD. Undefined if the text is no PRD. */
export function frontMatter(text: string): Fields | undefined {
  const { yaml } = splitFrontMatter(text);
  if (yaml !== undefined && PRD_FIELD.test(yaml)) return new Fields(readYaml(yaml), "The front matter");
  const withoutInvisible = splitFrontMatter(text.replace(EVERY_INVISIBLE, "")).yaml;
  if (PRD_FIELD.test(withoutInvisible ?? "")) refuseInvisibleInYaml(text);
  if (yaml !== undefined) return undefined;
  if (!/^\s*---/.test(text) || !PRD_FIELD.test(text)) return undefined;
  const line = new Lines(text).at(text.indexOf("---"));
  throw new MalformedFile(line, "The front matter that starts here never ends.", "End it with a line of just ---.");
}

export function readPrd(text: string): FilePlans | undefined {
  const prd = frontMatter(text);
  if (!prd) return undefined;
  const id = prd.required("This PRD", "id");
  const { dependsOn, hold } = planWaits(prd);
  const status = prd.word("status", STATUS) ?? "draft";
  const { prose, entriesOf } = splitHistory(text);
  const items = readItems(tasksIn(prd.list("tasks")), "status", { needsIds: true }).map((item) => ({
    ...item,
    ...(status === "active" && item.status === "todo" && hold),
    history: entriesOf(item.id),
  }));
  const plan: Plan = {
    id,
    line: prd.lineOf("id"),
    title: prd.text("title") || id,
    body: `${prose}\n\n${prd.describeExcept(...NOT_IN_BODY)}`.trim(),
    status,
    label: prd.text("label"),
    tags: prd.list("tags").flatMap((tag) => (tag.kind === "scalar" ? [tag.text.trim()] : [])),
    dependsOn,
    items,
  };
  return { format: "prd", plans: [plan] };
}
