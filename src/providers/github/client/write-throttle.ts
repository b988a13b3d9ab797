import { HOUR } from "../../../text/units.ts";

/** GitHub's secondary limits on requests that create content. */
const LIMITS = [
  { writes: 80, perMs: 60_000 },
  { writes: 500, perMs: HOUR },
];

/** Remembers the last hour's writes, so that the next one waits only when a limit is in reach. */
export class WriteThrottle {
  #sent: number[] = [];

  waitMs(now: number): number {
    return Math.max(0, ...LIMITS.map(({ writes, perMs }) => (this.#sent.at(-writes) ?? -Infinity) + perMs - now));
  }

  record(now: number): void {
    this.#sent = [...this.#sent.filter((at) => at > now - HOUR), now];
  }
}
