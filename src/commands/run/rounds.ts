/** How many rounds of planning and development a prompt gets, and how many of review and fix. */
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

/** Undefined if no argument is given. A count that is left out comes from the preset. */
export function roundsOf(preset?: Preset, development?: number, review?: number): Rounds | undefined {
  if (preset === undefined && development === undefined && review === undefined) return undefined;
  const base = PRESETS[preset ?? "standard"];
  return { development: development ?? base.development, review: review ?? base.review };
}
