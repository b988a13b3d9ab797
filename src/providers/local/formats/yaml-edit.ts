/** Edits to YAML that people wrote. Writing a parsed document back would change its whole layout. */
import type { Edit } from "jsonc-parser";
import { Document, isMap, isScalar, isSeq, type ParsedNode, type Tags, visit, type YAMLMap } from "yaml";

type Pair = YAMLMap.Parsed["items"][number];

/** Numbers are read and written as text, so that the ids `010` and `1.10` stay as they are. */
export const customTags = (tags: Tags): Tags =>
  tags.filter((tag) => typeof tag !== "object" || !/:(int|float)$/.test(tag.tag));

const pairCalled = (map: YAMLMap.Parsed, name: string): Pair | undefined =>
  map.items.find(({ key }) => isScalar(key) && key.source === name);

/** Replaces the value of an entry of `map`, which was parsed from `yaml`, or adds the entry. */
export function setEntry(yaml: string, map: YAMLMap.Parsed, name: string, value: unknown): Edit {
  const pair = pairCalled(map, name);
  const column = columnOf(yaml, map);
  const end = pair ? endOf(yaml, pair.value ?? pair.key) : placeForEntry(yaml, map);
  const written = render({ key: value }, column, !map.flow && canHoldBlock(yaml, end, column)).slice("key".length);
  if (!pair) return { offset: end, length: 0, content: `${map.flow ? ", " : newLineAt(column)}${name}${written}` };

  // One word replaces another within the quotes and the spacing that are there.
  const old = isScalar(pair.value) && pair.value.source ? pair.value.range[0] : undefined;
  if (old !== undefined && /^: [\w-]+$/.test(written)) {
    const quote = /["']/.exec(yaml.charAt(old))?.[0] ?? "";
    return { offset: old, length: end - old, content: `${quote}${String(value)}${quote}` };
  }
  return { offset: pair.key.range[1], length: end - pair.key.range[1], content: written };
}

/** Adds maps to the list that is called `name`. A lone map counts as a list of one. */
export function appendToList(yaml: string, map: YAMLMap.Parsed, name: string, items: readonly object[]): Edit {
  const list = pairCalled(map, name)?.value;
  if (!isSeq(list) || list.flow) {
    return setEntry(yaml, map, name, [...(isSeq(list) ? list.items : [list]).filter(isMap), ...items]);
  }
  const column = columnOf(yaml, list);
  const offset = yaml.indexOf("\n", endOf(yaml, list));
  const written = render(items, column, canHoldBlock(yaml, offset, column + 2));
  return { offset, length: 0, content: newLineAt(column) + written };
}

/** After the last entry that fits on one line, because a line after a longer entry could become part of its value. */
function placeForEntry(yaml: string, map: YAMLMap.Parsed): number {
  const isOneLine = ({ key, value }: Pair): boolean =>
    isScalar(value) && !yaml.slice(key.range[0], value.range[1]).includes("\n");
  const last = map.items.findLast(isOneLine) ?? map.items.at(-1);
  const end = endOf(yaml, last?.value ?? last?.key ?? map);
  return map.flow ? end : end + yaml.slice(end).search(/\r?\n|$/);
}

/** A list of scalars goes on one line. So does every text, unless `blocks` allows block scalars. */
function render(value: unknown, column: number, blocks: boolean): string {
  const document = new Document(value, { customTags, aliasDuplicateObjects: false });
  visit(document, {
    Seq(_key, list) {
      list.flow = list.items.every((item) => isScalar(item));
    },
    Scalar(_key, scalar) {
      if (!blocks && /[\n,[\]{}]/.test(String(scalar.value))) scalar.type = "QUOTE_DOUBLE";
    },
  });
  const text = document.toString({ lineWidth: 0, flowCollectionPadding: false, doubleQuotedAsJSON: true });
  return text.trimEnd().replace(/\n(?=[^\n])/g, newLineAt(column));
}

const newLineAt = (column: number): string => `\n${" ".repeat(column)}`;

/** A block scalar would swallow a comment that follows on the same line, or that is indented beyond `column`. */
const canHoldBlock = (yaml: string, end: number, column: number): boolean =>
  !new RegExp(`^([ \\t]*|\\s*\\n {${column + 1},})#`).test(yaml.slice(end));

const columnOf = (yaml: string, { range }: ParsedNode): number => range[0] - yaml.lastIndexOf("\n", range[0]) - 1;

/** Where the node's last value ends, before any comment or blank line that follows it. */
function endOf(yaml: string, node: ParsedNode): number {
  const pair = isMap(node) && !node.flow ? node.items.at(-1) : undefined;
  const last = isSeq(node) && !node.flow ? node.items.at(-1) : (pair?.value ?? pair?.key);
  return last ? endOf(yaml, last) : yaml.slice(0, node.range[1]).trimEnd().length;
}
