import { type Document, isAlias, isMap, isScalar, isSeq, type ParsedNode, parseDocument } from "yaml";
import { withLineFeeds } from "../../../text/parse.ts";
import { DEPTH_LIMIT, type Field } from "./field.ts";
import { refuseInvisibleInYaml, visibleName } from "./invisible.ts";
import { Lines } from "./lines.ts";
import { MalformedFile, tooDeep } from "./plan.ts";
import { customTags, setEntry } from "./yaml-edit.ts";

export const parseYaml = (text: string): Document.Parsed =>
  parseDocument(text, { customTags, prettyErrors: false, uniqueKeys: false });

export function readYaml(text: string): Field {
  const lines = new Lines(text);
  const { contents, errors } = parseYaml(text);
  const [error] = errors;
  if (error) {
    if (error.code === "RESOURCE_EXHAUSTION") throw tooDeep(lines.at(error.pos[0]));
    refuseInvisibleInYaml(text);
    const fix = "Correct it. Indent with spaces, and put quotes around text that holds a colon.";
    throw new MalformedFile(lines.at(error.pos[0]), `The front matter is not valid YAML: ${error.message}.`, fix);
  }

  function convert(node: ParsedNode | null, depth: number): Field {
    const line = lines.at(node?.range[0] ?? 0);
    if (depth > DEPTH_LIMIT) throw tooDeep(line);
    if (isAlias(node)) return { line, kind: "alias" };
    if (isSeq(node)) return { line, kind: "list", items: node.items.map((item) => convert(item, depth + 1)) };
    if (isMap(node)) {
      const entries = node.items.map(({ key, value }): [string, Field] => [
        visibleName(textOf(key), lines.at(key.range[0])),
        convert(value, depth + 1),
      ]);
      return { line, kind: "map", entries, set: (name, value) => setEntry(text, node, name, value) };
    }
    return { line, kind: "scalar", text: textOf(node) };
  }
  return convert(contents, 0);
}

function textOf(node: ParsedNode | null): string {
  if (!isScalar(node) || (node.type === "PLAIN" && /^(~|null)$/i.test(node.source))) return "";
  return withLineFeeds(node.source);
}
