/** Finds the part of a job's log that tells why it failed. */
import { messageOf } from "../../../errors.ts";
import { printable } from "../../../text/inert.ts";
import { BrokenReply } from "../client/faults.ts";

/** Clean-up steps follow the failure, so more is kept than is shown. */
const KEPT = 1_000_000;
const SHOWN = 10_000;
const ERROR = "##[error]";

/** The end of a log of any size. */
export async function tailOf(body: ReadableStream<Uint8Array<ArrayBuffer>>): Promise<string> {
  let tail = "";
  try {
    for await (const text of body.pipeThrough(new TextDecoderStream())) tail = (tail + text).slice(-KEPT);
  } catch (error) {
    throw new BrokenReply(messageOf(error));
  }
  return tail;
}

export function excerpt(log: string): string {
  const lines = printable(log)
    .split("\n")
    .map((line) => line.replace(/^\d{4}-\d\d-\d\dT[\d:.]+Z ?/, ""))
    .filter((line) => line !== "##[endgroup]");
  const last = lines.findLastIndex((line) => line.startsWith(ERROR));
  const text = lines
    .slice(0, last < 0 ? undefined : last + 1)
    .join("\n")
    .trim();
  return text.length > SHOWN ? `[…]\n${text.slice(-SHOWN)}` : text;
}
