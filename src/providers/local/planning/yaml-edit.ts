/** Changes to YAML that people wrote. Writing a parsed document back would lay all of it out afresh. */
import { Document, isMap, isScalar, isSeq, type ParsedNode, parseDocument, type Tags, visit, type YAMLMap } from "yaml";
import { normalKey } from "../formats/field.ts";

type Mapping = YAMLMap.Parsed;
type Pair = Mapping["items"][number];

/** So that the ids `010` and `1.10` stay as they are written. */
const customTags = (tags: Tags): Tags =>
  tags.filter((tag) => typeof tag !== "object" || !/:(int|float)$/.test(tag.tag));

export const rootOf = (yaml: string): Mapping =>
  parseDocument(yaml, { customTags, uniqueKeys: false }).contents as Mapping;

/** The entry with the first of these names that the map has, however it is spelled. */
export const pairIn = (map: Mapping, names: readonly string[]): Pair | undefined =>
  names.flatMap((name) => map.items.filter(({ key }) => isScalar(key) && normalKey(key.source) === normalKey(name)))[0];

/** Replaces the value of an entry of `map`, which was parsed from `yaml`, or adds the entry. */
export function put(yaml: string, map: Mapping, names: readonly string[], value: unknown): string {
  const pair = pairIn(map, names);
  const column = columnOf(yaml, map);
  const end = pair ? endOf(yaml, pair.value ?? pair.key) : endOfLast(yaml, map);
  const written = render({ key: value }, column, !map.flow && canHoldBlock(yaml, end, column)).slice("key".length);
  if (pair) return yaml.slice(0, pair.key.range[1]) + written + yaml.slice(end);
  return `${yaml.slice(0, end)}${map.flow ? ", " : `\n${" ".repeat(column)}`}${names[0]}${written}${yaml.slice(end)}`;
}

/** Adds maps to the list that is called `name`. */
export function append(yaml: string, map: Mapping, name: string, items: readonly object[]): string {
  const list = pairIn(map, [name])?.value;
  if (!isSeq(list) || list.flow) return put(yaml, map, [name], [...itemsOf(list), ...items]);
  const [column, end] = [columnOf(yaml, list), endOfLast(yaml, list)];
  const written = render(items, column, canHoldBlock(yaml, end, column + 2));
  return `${yaml.slice(0, end)}\n${" ".repeat(column)}${written}${yaml.slice(end)}`;
}

/** A lone map counts as a list of one. */
export const itemsOf = (list: ParsedNode | null | undefined): Mapping[] =>
  (isSeq(list) ? list.items : [list]).filter((item): item is Mapping => isMap(item));

/** Lists of words go on one line. Without `blocks`, so does every text. */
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
  return text.trimEnd().replace(/\n(?=[^\n])/g, `\n${" ".repeat(column)}`);
}

/** A block of text would swallow a comment that follows it on its last line, or further in than `column`. */
const canHoldBlock = (yaml: string, end: number, column: number): boolean =>
  !new RegExp(`^([ \\t]*|\\s*\\n {${column + 1},})#`).test(yaml.slice(end));

const columnOf = (yaml: string, { range }: ParsedNode): number => range[0] - yaml.lastIndexOf("\n", range[0]) - 1;

function endOf(yaml: string, node: ParsedNode): number {
  const last = lastIn(node);
  if (last && !("flow" in node && node.flow)) return endOf(yaml, last);
  return yaml.slice(0, node.range[1]).trimEnd().length;
}

/** Where an item can be added: after the last, and after a comment on its line. */
function endOfLast(yaml: string, node: ParsedNode): number {
  const end = endOf(yaml, lastIn(node) ?? node);
  return "flow" in node && node.flow ? end : yaml.indexOf("\n", end);
}

function lastIn(node: ParsedNode): ParsedNode | undefined {
  if (isSeq(node)) return node.items.at(-1);
  const pair = isMap(node) ? node.items.at(-1) : undefined;
  return pair?.value ?? pair?.key;
}
