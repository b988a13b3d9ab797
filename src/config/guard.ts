/** A ralph.toml that git tracks may be someone else's, so it cannot widen the sandbox or act outside it. */
import { realpathSync, statSync } from "node:fs";
import { resolve, sep } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { UserError } from "../errors.ts";
import type { Checkout } from "./checkout.ts";
import type { SettingsFile } from "./file.ts";
import { expandHome, userFileOf } from "./folders.ts";
import { type Layer, type Setting, SETTINGS, variableOf } from "./settings.ts";
import { lineOf } from "./toml.ts";

/** The first setting that only a file of the user's own may hold. */
export function personalKey({ values }: Layer): string | undefined {
  const set: Record<string, unknown> = values;
  const reachesOut = ([key, setting]: [string, Setting]): boolean =>
    setting.personal === true && Boolean(set[key]) && !isDeepStrictEqual(set[key], setting.default);
  return Object.entries<Setting>(SETTINGS).find(reachesOut)?.[0];
}

function isOutsideFile(word: string, { root, env }: Checkout): boolean {
  try {
    const path = realpathSync(resolve(root, expandHome(word, env)));
    return statSync(path).isFile() && !path.startsWith(root + sep);
  } catch {
    return false;
  }
}

/** A script among an agent's arguments is made readable in the sandbox, as `sandbox_allow` would make it. */
function outsideScript({ agents }: Layer, checkout: Checkout): string[] | undefined {
  for (const [name, { command = [], args = [] }] of agents) {
    if (command.slice(1).some((word) => isOutsideFile(word, checkout))) return ["agents", name, "command"];
    if (args.some((word) => isOutsideFile(word, checkout))) return ["agents", name, "args"];
  }
  return undefined;
}

/** With `confined` false the user has switched the sandbox off, and an agent's command has nothing left to widen. */
export async function guardTracked(file: SettingsFile, checkout: Checkout, confined: boolean): Promise<void> {
  const key = personalKey(file.layer);
  const path = key?.split(".") ?? (confined ? outsideScript(file.layer, checkout) : undefined);
  if (!path || !(await checkout.tracks(file.name))) return;
  const what = key ? "be set" : "name a file outside the checkout";
  throw new UserError(
    `${file.name}:${lineOf(file.text, path)}: ${path.join(".")} cannot ${what} in a file that git tracks. ` +
      "Such a file may be someone else's, so it cannot change the sandbox or act outside it.",
    `Move it to ${userFileOf(checkout.env)}${key ? ` or to the variable ${variableOf(key)}` : ""}. ` +
      `Or make the file your own: git rm --cached ${file.name}, and ignore it.`,
  );
}
