import type { DEFAULTS, Key, SettingValues } from "./settings.ts";

type CamelCase<Name> = Name extends `${infer First}_${infer Rest}` ? `${First}${Capitalize<CamelCase<Rest>>}` : Name;

/** A text that is set to `false` becomes undefined. */
type WithoutCleared<Value> = true extends Value ? Value : Exclude<Value, false>;

/** Each key that is in no table, in camel case: `max_fix_rounds` is `maxFixRounds`. One with a default is always set. */
export type TopLevelSettings = {
  [K in Exclude<Key, `${string}.${string}`> as CamelCase<K>]: K extends keyof typeof DEFAULTS
    ? (typeof DEFAULTS)[K]
    : WithoutCleared<SettingValues[K]>;
};

/** The settings in force, after flags, variables, files and inference. Durations are in milliseconds. */
export interface Config extends TopLevelSettings {
  /** A fallback chain that is never empty, like `agent`. */
  reviewer: string[];
  /** Paths are absolute. */
  sandboxAllow: { read: string[]; write: string[]; env: string[]; hosts: string[] };
  notify: { command?: string; webhook?: string };
  /** An entry with `command` defines the user's own agent. One without it adjusts a built-in agent. */
  agents: Record<string, { command?: string[]; args: string[]; model?: string }>;
}

export const MOST_LANES = 64;
