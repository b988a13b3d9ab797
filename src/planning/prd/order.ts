/** The items, each after those that it needs and otherwise as given, and the members of a cycle if there is one. */
export function inOrder<Item>(
  items: readonly Item[],
  nameOf: (item: Item) => string,
  needsOf: (item: Item) => readonly string[],
): { ordered: Item[]; cycle?: string[] } {
  const unseen = new Map(items.map((item) => [nameOf(item), item]));
  const ordered: Item[] = [];
  const path: string[] = [];
  let cycle: string[] | undefined;

  function visit(name: string): void {
    if (path.includes(name)) cycle ??= [...path.slice(path.indexOf(name)), name];
    const item = unseen.get(name);
    if (item === undefined) return;
    unseen.delete(name);
    path.push(name);
    needsOf(item).forEach(visit);
    path.pop();
    ordered.push(item);
  }

  for (const item of items) visit(nameOf(item));
  return { ordered, cycle };
}
