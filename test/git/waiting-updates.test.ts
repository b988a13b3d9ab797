import { once } from "node:events";
import { setImmediate } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { systemClock } from "../../src/clock.ts";
import { WaitingUpdates } from "../../src/git/waiting-updates.ts";

const stoppedClock = { ...systemClock, sleep: (_ms, signal) => once(signal, "abort") };

async function collectGarbage() {
  setFlagsFromString("--expose-gc");
  await setImmediate();
  runInNewContext("gc")();
}

// `util.aborted` on Node 20 forgets all but the last waiter on an object at a collection, which hung a run at its end.
test.each(["a push", "hurry"])("%s ends every wait, also after a garbage collection", async (cause) => {
  const [waiting, hurry] = [new WaitingUpdates(stoppedClock), new AbortController()];
  let ended = 0;
  for (let n = 0; n < 3; n++) void waiting.wait(hurry.signal).then(() => ended++);
  await collectGarbage();
  expect(ended).toBe(0);

  if (cause === "hurry") hurry.abort();
  await (cause === "hurry" ? setImmediate() : waiting.join());
  expect(ended).toBe(3);
});
