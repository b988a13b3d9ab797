import { readItems, tasksIn } from "./task-fields.ts";
import { Fields, scalar } from "./field.ts";
import { holdInFields } from "./field-holds.ts";
import { dependenciesIn } from "./field-relations.ts";
import { EVERY_INVISIBLE, refuseInvisibleInYaml } from "./invisible.ts";
import { splitHistory } from "./history.ts";
import { splitFrontMatter } from "./markdown.ts";
import { Lines } from "./lines.ts";
import { MalformedFile, type FileContents, type Plan, type PlanStatus } from "./plan.ts";
import { readYaml } from "./yaml.ts";

const STATUS: Record<string, PlanStatus> = { draft: "draft", active: "active", done: "done", parked: "parked" };
/** Tells a PRD's front matter from a blog's or an editor's, and from text between two rules. */
const PRD_FIELD = /^[ \t]*["']?(tasks["']?[ \t]*:|id["']?[ \t]*:[ \t]*["']?prd-)/im;
const BOOKKEEPING = ["id", "title", "status", "label", "owner", "created", "updated", "tags", "depends_on", "tasks"];

/** The fields of a Markdown PRD. Undefined if the text is none. */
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

export function readPrd(text: string): FileContents | undefined {
  const prd = frontMatter(text);
  if (!prd) return undefined;
  const id = prd.required("This PRD", "id");
  const tags = prd.list("tags").filter(({ kind }) => kind === "scalar");
  const { dependsOn, hold } = dependenciesIn(prd);
  const held = holdInFields(undefined, [prd]) ?? hold;
  const status = prd.word("status", STATUS) ?? "draft";
  const { prose, entriesOf } = splitHistory(text);
  const items = readItems(tasksIn(prd.list("tasks")), "status", { needsIds: true }).map((item) => ({
    ...item,
    ...(status === "active" && item.status === "todo" && held),
    history: entriesOf(item.id),
  }));
  const plan: Plan = {
    id,
    line: prd.lineOf("id"),
    title: prd.text("title") || id,
    body: `${prose}\n\n${prd.describeExcept(...BOOKKEEPING)}`.trim(),
    status,
    label: prd.text("label"),
    tags: tags.map((tag) => scalar(tag, "a tag")),
    dependsOn,
    items,
  };
  return { format: "prd", plans: [plan] };
}
