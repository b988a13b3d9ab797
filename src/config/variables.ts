import { readLayer } from "./layer.ts";
import { type Layer, SETTINGS, variableOf } from "./settings.ts";
import { tryToml } from "./toml.ts";

/** Whole tables can be set too: `RALPH_NOTIFY='{ command = "say done" }'`. */
const TABLES = ["sandbox_allow", "notify", "agents"];

/** A list or a table is written as in a file. A value that only starts like one, such as `[ -f x ] && make`, stays text. */
function valueOf(text: string): unknown {
  const written = text.trim();
  if (written.toLowerCase() === "false") return false;
  return (/^[[{]/.test(written) ? tryToml(`value = ${written}`)?.value : undefined) ?? written;
}

/** The keys whose `RALPH_<KEY>` variable is set, the more specific ones last. */
const keysSet = (env: NodeJS.ProcessEnv): string[] =>
  [...TABLES, ...Object.keys(SETTINGS)].filter((key) => env[variableOf(key)]);

export const variablesSet = (env: NodeJS.ProcessEnv): string[] => keysSet(env).map(variableOf);

/** One layer for each variable that is set. */
export const readVariables = (env: NodeJS.ProcessEnv): Layer[] =>
  keysSet(env).map((key) => readLayer({ [key]: valueOf(env[variableOf(key)] ?? "") }, () => variableOf(key)));
