import { type Edit, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { withLineFeeds } from "../../../text/parse.ts";
import { DEPTH_LIMIT, type Field } from "./field.ts";
import { EVERY_INVISIBLE, invisibleCharacter, visibleName } from "./invisible.ts";
import { Lines } from "./lines.ts";
import { MalformedFile, tooDeep } from "./plan.ts";

/** Comments and trailing commas are allowed. A number is read as it is written, so that the id `1.10` is not `1.1`. */
export function readJson(text: string): Field {
  const lines = new Lines(text);
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (error) {
    const [hidden] = text.slice(error.offset, error.offset + error.length).match(EVERY_INVISIBLE) ?? [];
    if (hidden) throw invisibleCharacter(hidden, lines.at(error.offset));
    const reason = printParseErrorCode(error.error).replace(/\B(?=[A-Z])/g, " ");
    throw new MalformedFile(lines.at(error.offset), `This is not valid JSON: ${reason.toLowerCase()}.`, "Correct it.");
  }

  function convert(node: Node | undefined, depth: number): Field {
    const line = lines.at(node?.offset ?? 0);
    if (depth > DEPTH_LIMIT) throw tooDeep(line);
    if (node?.type === "array")
      return { line, kind: "list", items: (node.children ?? []).map((item) => convert(item, depth + 1)) };
    if (node?.type === "object") {
      const entries = (node.children ?? []).map((pair): [string, Field] => [
        visibleName(nameOf(pair), lines.at(pair.offset)),
        convert(pair.children?.[1], depth + 1),
      ]);
      return { line, kind: "map", entries, set: (name, value) => set(text, node, name, value) };
    }
    if (!node || node.type === "null") return { line, kind: "scalar", text: "" };
    const written = node.type === "string" ? String(node.value) : text.slice(node.offset, node.offset + node.length);
    return { line, kind: "scalar", text: withLineFeeds(written) };
  }
  return convert(root, 0);
}

const nameOf = (pair: Node): string => String(pair.children?.[0]?.value);

/** jsonc-parser's own `modify` lays out the lines around a new entry afresh. This copies the layout that is there. */
function set(text: string, object: Node, name: string, value: unknown): Edit {
  const pairs = object.children ?? [];
  const old = pairs.find((pair) => nameOf(pair) === name)?.children?.[1];
  if (old) {
    // A flag that is written as "false" stays in quotes.
    const content = JSON.stringify(old.value === "false" ? String(value) : value);
    return { offset: old.offset, length: old.length, content };
  }
  const last = pairs.at(-1) ?? { offset: object.offset + 1, length: 0 };
  const before = text.slice(text.lastIndexOf("\n", last.offset) + 1, last.offset);
  const gap = before.trim() ? " " : `\n${before}`;
  const entry = `${JSON.stringify(name)}: ${JSON.stringify(value)}`;
  return { offset: last.offset + last.length, length: 0, content: `,${gap}${entry}` };
}
