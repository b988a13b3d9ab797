import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../src/errors.ts";

/** How long GitHub gets to show a write. */
const LAG_MS = 30_000;

/** Tries assumptions one after another. One that does not hold is printed with the reason, and the rest still run. */
export class Report {
  held = 0;
  broken = 0;

  constructor(private readonly print: (line: string) => void) {}

  heading(text: string) {
    this.print(`\n${text}`);
  }

  async assume(assumption: string, check: () => unknown) {
    try {
      await check();
      this.held++;
      this.print(`  ✓ ${assumption}`);
    } catch (error) {
      this.broken++;
      this.print(`  ✗ ${assumption}\n${messageOf(error).replace(/^/gm, "      ")}`);
    }
  }

  /** For what GitHub does in the background, or shows late. */
  assumeSoon(assumption: string, check: () => unknown) {
    return this.assume(assumption, async () => {
      for (const deadline = performance.now() + LAG_MS; performance.now() < deadline; await sleep(2000)) {
        try {
          return await check();
        } catch {
          // The last try, below, gives the reason.
        }
      }
      return check();
    });
  }
}
