import type { Client } from "../client/client.ts";
import { UserError } from "../../../errors.ts";
import { isDenial } from "./denials.ts";
import type { CursorFragment } from "./generated/types.ts";
import { operation } from "./operation.ts";

export interface Page<Item> {
  nodes: (Item | null)[] | null;
  pageInfo: CursorFragment;
}

export type ItemOf<List extends Page<unknown>> = NonNullable<NonNullable<List["nodes"]>[number]>;

export const itemsOf = <Item>(list: Pick<Page<Item>, "nodes"> | null | undefined): Item[] =>
  list?.nodes?.filter((item) => item !== null) ?? [];

/** The items of `first` and of all pages after it. */
export async function allPages<Item>(
  first: Page<Item> | null | undefined,
  next: (after: string | null) => Promise<Page<Item> | null | undefined>,
): Promise<Item[]> {
  let page = first;
  const items = itemsOf(page);
  while (page?.pageInfo.hasNextPage) {
    page = await next(page.pageInfo.endCursor);
    if (!page) throw new UserError("A list vanished from GitHub while it was read.", "Run the same command again.");
    items.push(...itemsOf(page));
  }
  return items;
}

/** Locates a nested list: the type of its owner, the field with its arguments, and the fragment for a page. */
export type ListField = readonly [owner: string, field: string, fragment: string];

/** A nested list in full. It costs a request only where the first page is not all of it. */
export const readWholeList = <Item>(
  client: Client,
  id: string,
  [owner, field, fragment]: ListField,
  first: Page<Item> | null | undefined,
): Promise<Item[]> =>
  allPages(first, async (after) => {
    const more = operation<{ node: { page: Page<Item> } | null }, { id: string; after: string | null }>(
      `query More($id: ID!, $after: String) { node(id: $id) { ... on ${owner} { page: ${field} { ...${fragment} } } } }`,
    );
    return (await client.queryAllowingErrors(more, { id, after }, isDenial)).data.node?.page;
  });

/** A list's field with the arguments that read the page after `$after`. */
export const pagedField = (name: string, filter = "", size = 100): string =>
  `${name}(first: ${size}, after: $after${filter && `, ${filter}`})`;
