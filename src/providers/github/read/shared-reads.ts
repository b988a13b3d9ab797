import pLimit from "p-limit";

/** With two, the read that precedes a merge need not wait for the one that follows the last merge. */
const AT_ONCE = 2;

/**
 * Returns a function that reads one key. The keys that are asked for while other reads are under way share the next
 * request. Each request starts after all of its keys were asked for, so no answer is older than its question.
 */
export function sharedReads<Key, Value>(
  readAll: (keys: Key[]) => Promise<Map<Key, Value>>,
): (key: Key) => Promise<Value | undefined> {
  const limit = pLimit(AT_ONCE);
  const waiting = new Set<Key>();
  let next: Promise<Map<Key, Value>> | undefined;

  function readWaiting(): Promise<Map<Key, Value>> {
    const keys = [...waiting];
    waiting.clear();
    next = undefined;
    return readAll(keys);
  }

  return async (key) => {
    waiting.add(key);
    return (await (next ??= limit(readWaiting))).get(key);
  };
}
