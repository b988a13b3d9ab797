import type { Writing } from "../model/issue.ts";
import { found, type Site, Unsupported } from "../model/site.ts";

export const nodeId = ({ id }: { id: number }) => `N_${id}`;

export function lookUp<T>(site: Site, id: string, kind: abstract new (...args: any[]) => T) {
  const thing = site.things[Number(id.slice(2))];
  return found(thing instanceof kind ? thing : undefined, `Could not resolve to a node with the global id of '${id}'`);
}

/** Fails on an argument that would otherwise be ignored in silence. */
export function refuseOthers(others: object) {
  const [name] = Object.entries(others).find(([, value]) => value !== null && value !== undefined) ?? [];
  if (name) throw new Unsupported(`the argument "${name}"`);
}

/** One page of a list. A cursor is a position in it. */
export function connection<T>(items: readonly T[], { first, last, after }: any, view: (item: T) => object) {
  const size = first ?? last;
  const start = first ? Number(atob(after ?? "")) : Math.max(0, items.length - size);
  const end = Math.min(start + size, items.length);
  return {
    totalCount: items.length,
    nodes() {
      if (!(size >= 1 && size <= 100)) throw new Error("A connection needs `first` or `last`, from 1 to 100.");
      return items.slice(start, end).map(view);
    },
    pageInfo: { hasNextPage: end < items.length, hasPreviousPage: start > 0, endCursor: btoa(String(end)) },
  };
}

/** GraphQL drops the `[bot]` that REST shows. */
export function actor(login: string | undefined) {
  if (login === undefined) return null;
  return { __typename: login.endsWith("[bot]") ? "Bot" : "User", login: login.replace("[bot]", "") };
}

export const writingView = (writing: Writing) => ({
  id: nodeId(writing),
  databaseId: writing.id,
  fullDatabaseId: String(writing.id),
  body: writing.body,
  createdAt: writing.createdAt,
  updatedAt: writing.updatedAt,
  author: actor(writing.author),
  editor: actor(writing.edits.at(-1)?.editor),
  lastEditedAt: writing.edits.at(-1)?.at,
  viewerDidAuthor: (_: object, viewer: string) => viewer === writing.author,
  // Newest first, and once there is an edit the first version is listed too.
  userContentEdits(args: object) {
    const versions =
      writing.edits.length > 0 ? [{ editor: writing.author, at: writing.createdAt }, ...writing.edits] : [];
    return connection(versions.toReversed(), args, ({ editor, at }) => ({ editor: actor(editor), editedAt: at }));
  },
});
