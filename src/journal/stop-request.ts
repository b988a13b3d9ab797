/** `ralph stop` leaves a file in a run's folder. Unlike a signal, that also reaches a run in another container. */
import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";

export type StopKind = "after-calls" | "now";

const POLL_MS = 250;

const requestFile = (folder: string, kind: StopKind): string => join(folder, `stop-${kind}`);

export const requestStop = (folder: string, kind: StopKind): Promise<void> => writeFile(requestFile(folder, kind), "");

/** Calls each handler once, when its kind of stop is requested. Returns the function that stops looking. */
export function onStopRequest(folder: string, handlers: Record<StopKind, () => void>): () => void {
  const awaited = new Set<StopKind>(["after-calls", "now"]);
  const timer = setInterval(() => {
    for (const kind of awaited) {
      if (!existsSync(requestFile(folder, kind))) continue;
      awaited.delete(kind);
      handlers[kind]();
    }
  }, POLL_MS).unref();
  return () => clearInterval(timer);
}
