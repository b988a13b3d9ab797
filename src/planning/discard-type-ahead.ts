import { setTimeout } from "node:timers/promises";
import type { Asker } from "../ui/ask.ts";

/** Long enough for the terminal to deliver the input that it has buffered. */
const DRAIN_MS = 30;

/** Drops what was typed before a question was shown. An impatient Enter during a long call must not agree to anything. */
export function discardingTypeAhead(asker: Asker, stdin: NodeJS.ReadStream): Asker {
  if (!asker.interactive) return asker;
  async function drained(): Promise<Asker> {
    // A terminal delivers an unfinished line only in raw mode.
    stdin.setRawMode(true).resume();
    await setTimeout(DRAIN_MS);
    stdin.pause().setRawMode(false);
    return asker;
  }
  return {
    ...asker,
    text: async (question) => (await drained()).text(question),
    confirm: async (question) => (await drained()).confirm(question),
    select: async (question) => (await drained()).select(question),
  };
}
