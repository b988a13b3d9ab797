import { LRUCache } from "lru-cache";

/**
 * Caches the latest `max` results of `load`, for results that never change. Ask it with `fetch` or `forceFetch`. Callers
 * share a load that is under way, and a failed load is not cached.
 */
export const loadingCache = <T extends {}>(max: number, load: (key: string) => Promise<T>): LRUCache<string, T> =>
  // Without `ignoreFetchAbort`, a load that is evicted before it ends would fail.
  new LRUCache<string, T>({ max, fetchMethod: (key) => load(key), ignoreFetchAbort: true });

/** Computes a value when it is first needed, and again only after a failure. */
export function lazy<T>(compute: () => Promise<T>): () => Promise<T> {
  let result: Promise<T> | undefined;
  return () =>
    (result ??= compute().catch((error: unknown) => {
      result = undefined;
      throw error;
    }));
}
