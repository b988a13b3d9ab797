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

/**
 * Returns a function that reads any list of one node to its end. That takes the list's first page, its field, the
 * fragment for a page, and the field's further arguments. It costs a request only where the first page is not all.
 */
export const listsOf =
  (client: Client, type: string, id: string, pageSize = 100) =>
  <Item>(first: Page<Item> | null | undefined, field: string, fragment: string, filter = ""): Promise<Item[]> =>
    allPages(first, async (after) => {
      const page = `page: ${field}(first: ${pageSize}, after: $after ${filter}) { ...${fragment} }`;
      const more = operation<{ node: { page: Page<Item> } | null }, { id: string; after: string | null }>(
        `query More($id: ID!, $after: String) { node(id: $id) { ... on ${type} { ${page} } } }`,
      );
      return (await client.queryAllowingErrors(more, { id, after }, isDenial)).data.node?.page;
    });
