import pLimit from "p-limit";

/**
 * Returns a function that reads one key. The keys that are asked for while a read is under way share the next
 * request. Each request starts after all of its keys were asked for, so no answer is older than its question.
 */
export function sharedReads<Key, Value>(
  readAll: (keys: Key[]) => Promise<Map<Key, Value>>,
): (key: Key) => Promise<Value | undefined> {
  const oneAtATime = pLimit(1);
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
    return (await (next ??= oneAtATime(readWaiting))).get(key);
  };
}
