import type { Edit } from "jsonc-parser";
import { isAlias, isMap, isScalar, isSeq, type ParsedNode, parseDocument, type YAMLMap } from "yaml";
import { withLineFeeds } from "../../../text/parse.ts";
import type { Field } from "./field.ts";
import { Lines } from "./lines.ts";
import { MalformedFile } from "./plan.ts";

/** Every scalar is read as text, so that the ids `010` and `1.10` stay as they are written. */
export function readYaml(text: string): Field {
  const lines = new Lines(text);
  const { contents, errors } = parseDocument(text, { schema: "failsafe", prettyErrors: false, uniqueKeys: false });
  const [error] = errors;
  if (error) {
    const fix = "Mend it. Indent with spaces, and put quotes around text that holds a colon.";
    throw new MalformedFile(lines.at(error.pos[0]), `The front matter is not valid YAML: ${error.message}.`, fix);
  }

  function convert(node: ParsedNode | null): Field {
    const line = lines.at(node?.range[0] ?? 0);
    if (isAlias(node)) return { line, kind: "alias" };
    if (isSeq(node)) return { line, kind: "list", items: node.items.map(convert) };
    if (isMap(node)) {
      const entries = node.items.map(({ key, value }): [string, Field] => [textOf(key), convert(value)]);
      return { line, kind: "map", entries, set: (name, value) => set(text, node, name, String(value)) };
    }
    return { line, kind: "scalar", text: textOf(node) };
  }
  return convert(contents);
}

function textOf(node: ParsedNode | null): string {
  if (!isScalar(node) || (node.type === "PLAIN" && /^(~|null)$/i.test(node.source))) return "";
  return withLineFeeds(node.source);
}

function set(text: string, map: YAMLMap.Parsed, name: string, value: string): Edit {
  const old = map.items.find(({ key }) => textOf(key) === name)?.value;
  if (!old) return add(text, map, `${name}: ${value}`);
  const [offset, end] = old.range;
  if (offset === end) {
    const afterColon = text.lastIndexOf(":", offset) + 1;
    return { offset: afterColon, length: 0, content: ` ${value}` };
  }
  const written = text.slice(offset, end).trimEnd();
  const quote = /^["']/.exec(written)?.[0] ?? "";
  return { offset, length: written.length, content: quote + value + quote };
}

/** After the last entry that fits on one line, since a line after any other could become a part of its value. */
function add(text: string, map: YAMLMap.Parsed, entry: string): Edit {
  const last = map.items.findLast(
    ({ key, value }) => value && isScalar(value) && !text.slice(key.range[0], value.range[1]).includes("\n"),
  );
  const first = map.items[0]?.key.range[0] ?? map.range[0];
  const indent = " ".repeat(first - text.lastIndexOf("\n", first) - 1);
  if (!last?.value) return { offset: first, length: 0, content: map.flow ? `${entry}, ` : `${entry}\n${indent}` };
  const end = last.value.range[1];
  if (map.flow) return { offset: end, length: 0, content: `, ${entry}` };
  return { offset: end + text.slice(end).search(/\r?\n|$/), length: 0, content: `\n${indent}${entry}` };
}
