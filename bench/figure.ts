/** One row of the benchmark's table. */
export interface Figure {
  what: string;
  unit?: string;
  /** The same measure of the release, in the same run. */
  release?: number;
  measured: number;
  /** A figure without a target is there to explain another. */
  target?: { atMost: number } | { ofRelease: number; inWords: string };
}

export const HALF = { ofRelease: 1 / 2, inWords: "half of it" };
export const TWO_THIRDS = { ofRelease: 2 / 3, inWords: "two thirds of it" };

export function isMissed({ target, measured, release = NaN }: Figure): boolean {
  return target !== undefined && !(measured <= ("atMost" in target ? target.atMost : target.ofRelease * release));
}

export const tableRow = (cells: string[]): string => `| ${cells.join(" | ")} |`;

export function describe(figure: Figure): string {
  const { what, unit = "", release, measured, target } = figure;
  const amount = (value?: number) => (value === undefined ? "" : `${Number(value.toPrecision(3))} ${unit}`.trim());
  const wanted = target && ("atMost" in target ? `at most ${amount(target.atMost)}` : target.inWords);
  const verdict = wanted ? `${wanted}: ${isMissed(figure) ? "**missed**" : "met"}` : "";
  return tableRow([what, amount(release), amount(measured), verdict]);
}
