import type { Topic } from "../model/issue.ts";
import type { Repository } from "../model/repository.ts";
import { found, Refusal, type Site } from "../model/site.ts";
import type { Reply, Request } from "../request.ts";

export type Context = Request & { repo: Repository; by: string };

/** By method and path below `/repos/{owner}/{repo}`. `:name` is one segment, and `*name` is all that is left. */
export type Routes = Record<string, (context: Context, ...params: string[]) => Reply>;

export const ok = (body: Reply["body"]): Reply => ({ status: 200, body });
export const created = (body: object): Reply => ({ status: 201, body });

export function needWriter({ repo, by }: Context) {
  if (!repo.canWrite(by)) throw new Refusal(403, "Must have push access to this repository.");
}

export function thingOf<T>(site: Site, id: string | number, kind: abstract new (...args: any[]) => T) {
  const thing = site.things[Number(id)];
  return found(thing instanceof kind ? thing : undefined);
}

export function topicOf<T extends Topic>({ repo }: Context, number: string, kind: abstract new (...args: any[]) => T) {
  return thingOf(repo.site, found(repo.topics[Number(number) - 1]).id, kind);
}

/** One page of a list, with a link to the next. Some lists come wrapped in an object, under `key`. */
export function paged<T>({ repo, path, query }: Context, items: T[], shape: (item: T) => object, key?: string): Reply {
  const size = Math.min(Number(query.get("per_page") ?? 30), 100);
  const page = Number(query.get("page") ?? 1);
  const shapes = items.slice((page - 1) * size, page * size).map(shape);
  const next = new URLSearchParams({ ...Object.fromEntries(query), page: String(page + 1) });
  return {
    status: 200,
    headers: page * size < items.length ? { link: `<${repo.site.url}${path}?${next.toString()}>; rel="next"` } : {},
    body: key ? { total_count: items.length, [key]: shapes } : shapes,
  };
}

/** Filters and sorts as the lists of issues and of pull requests do. Several labels mean all of them. */
export function selected<T extends Topic>({ repo, query }: Context, topics: T[]) {
  const { state = "open", labels, since, sort, direction = "desc", creator } = Object.fromEntries(query);
  const matching = topics.filter(
    (topic) =>
      (state === "all" || (state === "open") === (topic.state === "open")) &&
      (!labels || labels.split(",").every((name) => topic.labels.includes(repo.findLabel(name)?.name ?? ""))) &&
      (!creator || topic.author === creator) &&
      (!since || Date.parse(topic.updatedAt) >= Date.parse(since)),
  );
  if (sort === "updated") matching.sort((a, b) => Date.parse(a.updatedAt) - Date.parse(b.updatedAt));
  return direction === "desc" ? matching.reverse() : matching;
}
