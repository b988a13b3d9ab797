/** A ralph.toml that git tracks may be someone else's, so it cannot widen the sandbox or act outside it. */
import { realpathSync, statSync } from "node:fs";
import { delimiter, dirname, resolve, sep } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { UserError } from "../errors.ts";
import type { Checkout } from "./checkout.ts";
import type { SettingsFile } from "./file.ts";
import { expandHome, userFileOf } from "./folders.ts";
import { type Layer, type SettingDefinition, SETTINGS, type SettingValues, variableOf } from "./settings.ts";
import { lineOf } from "./toml.ts";

/** The first setting that only a file of the user's own may hold. */
export function personalKey({ values }: Layer): string | undefined {
  const set: Record<string, unknown> = values;
  const reachesOut = ([key, setting]: [string, SettingDefinition]): boolean =>
    setting.personal === true && Boolean(set[key]) && !isDeepStrictEqual(set[key], setting.default);
  return Object.entries<SettingDefinition>(SETTINGS).find(reachesOut)?.[0];
}

function isOutsideFile(word: string, { root, env }: Checkout): boolean {
  try {
    const path = realpathSync(resolve(root, expandHome(word, env)));
    return statSync(path).isFile() && !path.startsWith(root + sep);
  } catch {
    return false;
  }
}

/** A program in a folder on the PATH is allowed, since the user put it there. */
const isOutsideProgram = (word: string, checkout: Checkout): boolean =>
  isOutsideFile(word, checkout) &&
  !checkout.env.PATH?.split(delimiter).includes(dirname(expandHome(word, checkout.env)));

/**
 * The key of the first agent setting that names a file outside the checkout. The sandbox makes an agent's program
 * and scripts readable, so such a setting widens it as `sandbox_allow` does.
 */
function outsideScript({ agents }: Layer, checkout: Checkout): string[] | undefined {
  const isOutside = (word: string): boolean => isOutsideFile(word, checkout);
  for (const [name, { command: [program = "", ...words] = [], args = [] }] of agents) {
    if (isOutsideProgram(program, checkout) || words.some(isOutside)) return ["agents", name, "command"];
    if (args.some(isOutside)) return ["agents", name, "args"];
  }
  return undefined;
}

/**
 * Throws if git tracks `file` and it sets what only the user may. `own` is the sandbox that the user's own file and
 * variables ask for, and `inForce` is the one that would apply.
 */
export async function enforceTrackedFileLimits(
  file: SettingsFile,
  checkout: Checkout,
  { own, inForce }: Record<"own" | "inForce", SettingValues["sandbox"]>,
): Promise<void> {
  const key = own === "container" && inForce !== own ? "sandbox" : personalKey(file.layer);
  // With the sandbox off, the agent can read every file anyway.
  const path = key?.split(".") ?? (inForce === "off" ? undefined : outsideScript(file.layer, checkout));
  if (!path || !(await checkout.tracks(file.name))) return;
  const what = key ? "be set" : "name a file outside the checkout";
  throw new UserError(
    `${file.name}:${lineOf(file.text, path)}: ${path.join(".")} cannot ${what} in a file that git tracks. ` +
      "Such a file may be someone else's, so it cannot change the sandbox or act outside it.",
    `Move it to ${userFileOf(checkout.env)}${key ? ` or to the variable ${variableOf(key)}` : ""}. ` +
      `Or make the file your own: git rm --cached ${file.name}, and ignore it.`,
  );
}
