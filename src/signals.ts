import { setMaxListeners } from "node:events";

/**
 * Runs `work` with a signal that follows all of `signals`. Unlike `AbortSignal.any` on Node 20, it leaves nothing
 * attached to them, which matters in a run that lasts for weeks.
 */
export async function withSignals<T>(
  signals: readonly AbortSignal[],
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const joint = new AbortController();
  // Each task under way listens to the run's signal, and Node warns of a leak from the eleventh on.
  setMaxListeners(0, joint.signal);
  const follow = (): void => {
    for (const signal of signals) if (signal.aborted) joint.abort(signal.reason);
  };
  follow();
  for (const signal of signals) signal.addEventListener("abort", follow);
  try {
    return await work(joint.signal);
  } finally {
    for (const signal of signals) signal.removeEventListener("abort", follow);
  }
}
