import { type Edit, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { withLineFeeds } from "../../../text/parse.ts";
import type { Field } from "./field.ts";
import { Lines } from "./lines.ts";
import { MalformedFile } from "./plan.ts";

/** Comments and trailing commas are allowed. A number is read as it is written, so that the id `1.10` is not `1.1`. */
export function readJson(text: string): Field {
  const lines = new Lines(text);
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (error) {
    const reason = printParseErrorCode(error.error).replace(/\B(?=[A-Z])/g, " ");
    throw new MalformedFile(lines.at(error.offset), `This is not valid JSON: ${reason.toLowerCase()}.`, "Correct it.");
  }

  function convert(node: Node | undefined): Field {
    const line = lines.at(node?.offset ?? 0);
    if (node?.type === "array") return { line, kind: "list", items: (node.children ?? []).map(convert) };
    if (node?.type === "object") {
      const entries = (node.children ?? []).map((pair): [string, Field] => [nameOf(pair), convert(pair.children?.[1])]);
      return { line, kind: "map", entries, set: (name, value) => set(text, node, name, value) };
    }
    if (!node || node.type === "null") return { line, kind: "scalar", text: "" };
    const written = node.type === "string" ? String(node.value) : text.slice(node.offset, node.offset + node.length);
    return { line, kind: "scalar", text: withLineFeeds(written) };
  }
  return convert(root);
}

const nameOf = (pair: Node): string => String(pair.children?.[0]?.value);

/** jsonc-parser's own `modify` lays out the lines around a new entry afresh. This copies the layout that is there. */
function set(text: string, object: Node, name: string, value: unknown): Edit {
  const pairs = object.children ?? [];
  const old = pairs.find((pair) => nameOf(pair) === name)?.children?.[1];
  if (old) {
    const content = JSON.stringify(old.type === "string" ? String(value) : value);
    return { offset: old.offset, length: old.length, content };
  }
  const last = pairs.at(-1) ?? { offset: object.offset + 1, length: 0 };
  const before = text.slice(text.lastIndexOf("\n", last.offset) + 1, last.offset);
  const gap = before.trim() ? " " : `\n${before}`;
  const entry = `${JSON.stringify(name)}: ${JSON.stringify(value)}`;
  return { offset: last.offset + last.length, length: 0, content: `,${gap}${entry}` };
}
