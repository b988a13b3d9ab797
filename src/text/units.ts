export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const UNITS: Record<string, number> = { ms: 1, s: 1000, m: MINUTE, h: HOUR, d: DAY };
const PART = /(\d+(?:\.\d+)?)\s*(ms|s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?)\s*/gy;

/** Milliseconds, from the likes of `90s`, `1h30m` and `2 hours`. Undefined if the text is no duration. */
export function parseDuration(text: string): number | undefined {
  const written = text.trim().toLowerCase();
  const parts = [...written.matchAll(PART)];
  if (!written || parts.map(([whole]) => whole).join("") !== written) return undefined;
  return parts.reduce(
    (sum, [, amount, unit = ""]) => sum + Number(amount) * (UNITS[unit] ?? UNITS[unit.charAt(0)] ?? 0),
    0,
  );
}

/** The two largest units: `45s`, `3m 20s`, `2h 5m`. */
export function formatDuration(ms: number): string {
  const seconds = Math.round(ms / 1000);
  if (seconds < 60) return `${seconds}s`;
  const minutes = Math.floor(seconds / 60);
  const [large, small] =
    minutes < 60 ? [`${minutes}m`, `${seconds % 60}s`] : [`${Math.floor(minutes / 60)}h`, `${minutes % 60}m`];
  return small.startsWith("0") ? large : `${large} ${small}`;
}

/** `1 task`, `2 tasks`. */
export const count = (amount: number, noun: string): string => `${amount} ${noun}${amount === 1 ? "" : "s"}`;

export const shortCommit = (commit: string): string => commit.slice(0, 7);
