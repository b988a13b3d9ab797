import type { Emit } from "../../events.ts";
import { printable } from "../../text/inert.ts";
import type { Secrets } from "../../text/secrets.ts";

/** Prints notices when there is no journal to take them: before a run has started, and in `ralph status`. */
export const printNotices =
  (stderr: NodeJS.WritableStream, secrets: Secrets, { quiet = false } = {}): Emit =>
  (event) => {
    if (event.type !== "notice" || event.level === "debug" || (quiet && event.level === "info")) return;
    stderr.write(`${secrets.redact(printable(event.text))}\n`);
  };
