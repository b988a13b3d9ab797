import { readLayer } from "./layer.ts";
import { type Layer, SETTINGS, variableOf } from "./settings.ts";
import { tryToml } from "./toml.ts";

/** Whole tables can be set too: `RALPH_NOTIFY='{ command = "say done" }'`. */
const TABLES = ["sandbox_allow", "notify", "agents"];

/** A list or a table is written as in a file. What only starts like one, such as `[ -f x ] && make`, stays text. */
function valueOf(text: string): unknown {
  const written = text.trim();
  if (written.toLowerCase() === "false") return false;
  return (/^[[{]/.test(written) ? tryToml(`value = ${written}`)?.value : undefined) ?? written;
}

/** One layer for each `RALPH_<KEY>` variable that is set, the more specific ones last. */
export const readVariables = (env: NodeJS.ProcessEnv): Layer[] =>
  [...TABLES, ...Object.keys(SETTINGS)].flatMap((key) => {
    const text = env[variableOf(key)];
    return text ? [readLayer({ [key]: valueOf(text) }, () => variableOf(key))] : [];
  });
