import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import * as z from "zod";
import { type JournalEntry, Event } from "../events.ts";
import { ifMissing } from "../files.ts";
import { parseJson } from "../text/parse.ts";
import { Checkpoint } from "./state.ts";

const Stamp = z.object({ version: z.literal(1), at: z.number() });
const Content = z.discriminatedUnion("type", [...Event.options, Checkpoint]);

/** Reads a JSON Lines file as it grows. It skips a line that was cut off, or that a later release wrote. */
export class JournalFileReader {
  #offset = 0;

  constructor(private readonly path: string) {}

  /** What has been added since the last call. */
  async read(): Promise<(JournalEntry | Checkpoint)[]> {
    const bytes = await buffer(createReadStream(this.path, { start: this.#offset })).catch(ifMissing);
    if (!bytes) return [];
    const lines = new TextDecoder().decode(bytes).split("\n").map(parseJson);
    // The last line may be half written, and is then read again.
    this.#offset += lines.at(-1) === undefined ? bytes.lastIndexOf("\n") + 1 : bytes.length;
    return lines.flatMap((line) => {
      const stamp = Stamp.safeParse(line).data;
      // A stored `call-started` entry lacks its prompt, which is kept in a file of its own.
      const content = stamp && Content.safeParse(Object.assign({ prompt: "" }, line)).data;
      return content ? [{ ...stamp, ...content }] : [];
    });
  }
}
