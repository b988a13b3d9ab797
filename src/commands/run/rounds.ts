/** Development rounds, each with a plan before it, and rounds of review and fix. */
export interface Rounds {
  development: number;
  review: number;
}

export const PRESETS = {
  quick: { development: 1, review: 1 },
  rapid: { development: 2, review: 1 },
  standard: { development: 5, review: 2 },
  thorough: { development: 10, review: 5 },
  long: { development: 15, review: 10 },
} satisfies Record<string, Rounds>;
export type Preset = keyof typeof PRESETS;

/** Undefined unless one of the three is given. A count that is not given is the preset's. */
export function roundsOf(preset?: Preset, development?: number, review?: number): Rounds | undefined {
  if (preset === undefined && development === undefined && review === undefined) return undefined;
  const base = PRESETS[preset ?? "standard"];
  return { development: development ?? base.development, review: review ?? base.review };
}
