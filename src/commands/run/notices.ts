import type { Emit } from "../../events.ts";
import { printable } from "../../text/inert.ts";
import type { Secrets } from "../../text/secrets.ts";

/** For the time in which there is no run to report to. */
export const printNotices =
  (stderr: NodeJS.WritableStream, secrets: Secrets, { quiet = false } = {}): Emit =>
  (event) => {
    if (event.type !== "notice" || event.level === "debug" || (quiet && event.level === "info")) return;
    stderr.write(`${secrets.redact(printable(event.text))}\n`);
  };
