import pLimit from "p-limit";
import { UserError } from "../../../errors.ts";

/**
 * Returns a function that reads one key. The keys that are asked for while a read is under way share the next
 * request. Each request starts after all of its keys were asked for, so no answer is older than its question.
 */
export function sharedReads<Key, Value>(
  readAll: (keys: Key[]) => Promise<Map<Key, Value>>,
): (key: Key) => Promise<Value | undefined> {
  const oneAtATime = pLimit(1);
  let next: { keys: Set<Key>; answers: Promise<Map<Key, Value>> } | undefined;

  function queueRequest(): NonNullable<typeof next> {
    const keys = new Set<Key>();
    const answers = oneAtATime(() => {
      next = undefined;
      return readAll([...keys]);
    });
    return { keys, answers };
  }

  return async (key) => {
    const { keys, answers } = (next ??= queueRequest());
    keys.add(key);
    try {
      return (await answers).get(key);
    } catch (error) {
      const concernsAll = error instanceof UserError && !error.concernsOneTask;
      if (concernsAll || keys.size === 1) throw error;
      // The fault may lie with another key, and one task's trouble must not hold the tasks that were read with it.
      return (await readAll([key])).get(key);
    }
  };
}
