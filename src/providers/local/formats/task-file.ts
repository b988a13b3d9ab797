/** Recognises a task file by its content, and changes it in place. */
import { applyEdits, type Edit } from "jsonc-parser";
import { readChecklist } from "./checklist/checklist.ts";
import { readFeatures } from "./features.ts";
import { Fields } from "./field.ts";
import { appendHistory, type HistoryEntry } from "./history.ts";
import { readJson } from "./json.ts";
import { newlineOf } from "../../../text/parse.ts";
import { lookalikeFormat } from "./other-formats.ts";
import { type FilePlans, type PlanItem, tooDeep, type WrittenStatus } from "./plan.ts";
import { readPrd } from "./prd.ts";
import { readStories } from "./stories.ts";

export interface TaskFile extends FilePlans {
  /** Without its byte order mark. Edits count from the start of this. */
  text: string;
  /** The whole file after the edits, which get its line endings. */
  edited(edits: readonly Edit[]): string;
}

const LOOKS_LIKE_JSON = /^\s*(\{|\[\s*(\{|\[\s*\[|\/[/*])|\/[/*])/;

/** Undefined if the text is no kind of task file. Throws `MalformedFile` if it is a broken one. */
export function parseTaskFile(whole: string, path = ""): TaskFile | undefined {
  const written = whole.replace(/^\uFEFF/, "");
  // YAML's parser takes a lone carriage return for text. A line feed in its place keeps every offset.
  const text = written.replace(/\r(?!\n)/g, "\n");
  const edited = (edits: readonly Edit[]): string => {
    const newline = newlineOf(written);
    const fitted = edits.map((edit) => ({ ...edit, content: edit.content.replaceAll("\n", newline) }));
    return whole.slice(0, whole.length - written.length) + applyEdits(written, fitted);
  };
  const contents = readContents(text, path);
  return contents && { ...contents, text, edited };
}

function readContents(text: string, path: string): FilePlans | undefined {
  if (lookalikeFormat(text)) return undefined;
  try {
    if (!LOOKS_LIKE_JSON.test(text)) return readPrd(text) ?? readChecklist(text, path);
    const root = readJson(text);
    if (root.kind === "scalar") return undefined;
    return (root.kind === "map" ? readFeatures(new Fields(root, "The file")) : undefined) ?? readStories(root);
  } catch (error) {
    // The parsers recurse, so extreme nesting overflows the stack before Ralph's own limit is checked.
    throw error instanceof RangeError ? tooDeep(1) : error;
  }
}

/** The whole file with the item's new status and, in a PRD, its History. Undefined if it cannot hold that status. */
export function withStatus(
  file: TaskFile,
  item: PlanItem,
  status: WrittenStatus,
  history: readonly HistoryEntry[],
): string | undefined {
  const edits = item.mark(status);
  return edits && file.edited([...edits, ...(file.format === "prd" ? appendHistory(file.text, history) : [])]);
}
