import { type Document, isAlias, isMap, isScalar, isSeq, type ParsedNode, parseDocument } from "yaml";
import { withLineFeeds } from "../../../text/parse.ts";
import type { Field } from "./field.ts";
import { Lines } from "./lines.ts";
import { MalformedFile } from "./plan.ts";
import { customTags, setEntry } from "./yaml-edit.ts";

export const parseYaml = (text: string): Document.Parsed =>
  parseDocument(text, { customTags, prettyErrors: false, uniqueKeys: false });

export function readYaml(text: string): Field {
  const lines = new Lines(text);
  const { contents, errors } = parseYaml(text);
  const [error] = errors;
  if (error) {
    const fix = "Correct it. Indent with spaces, and put quotes around text that holds a colon.";
    throw new MalformedFile(lines.at(error.pos[0]), `The front matter is not valid YAML: ${error.message}.`, fix);
  }

  function convert(node: ParsedNode | null): Field {
    const line = lines.at(node?.range[0] ?? 0);
    if (isAlias(node)) return { line, kind: "alias" };
    if (isSeq(node)) return { line, kind: "list", items: node.items.map(convert) };
    if (isMap(node)) {
      const entries = node.items.map(({ key, value }): [string, Field] => [textOf(key), convert(value)]);
      return { line, kind: "map", entries, set: (name, value) => setEntry(text, node, name, value) };
    }
    return { line, kind: "scalar", text: textOf(node) };
  }
  return convert(contents);
}

function textOf(node: ParsedNode | null): string {
  if (!isScalar(node) || (node.type === "PLAIN" && /^(~|null)$/i.test(node.source))) return "";
  return withLineFeeds(node.source);
}
