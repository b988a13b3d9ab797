import { readFile, stat } from "node:fs/promises";
import { isDeepStrictEqual } from "node:util";
import { messageOf, UserError } from "../errors.ts";
import { readLayer } from "./layer.ts";
import { type Layer, type Setting, SETTINGS, variableOf } from "./settings.ts";
import { lineOf, parseToml } from "./toml.ts";

export const PROJECT_FILE = "ralph.toml";
const LARGEST_FILE = 256 * 1024;

export interface SettingsFile {
  /** What messages call it. */
  name: string;
  /** Empty where there is no file. */
  text: string;
  layer: Layer;
}

async function readText(path: string, name: string): Promise<string> {
  try {
    const found = await stat(path);
    if (!found.isFile() || found.size > LARGEST_FILE) throw new Error("it is not a file of at most 256 KB");
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(await readFile(path));
  } catch (error) {
    if (error instanceof Error && "code" in error && error.code === "ENOENT") return "";
    throw new UserError(`Cannot read ${name}: ${messageOf(error)}.`, "Save it as a readable UTF-8 file, or remove it.");
  }
}

export const parseSettings = (text: string, name: string): SettingsFile => ({
  name,
  text,
  layer: readLayer(parseToml(text, name), (path) => `${name}:${lineOf(text, path)}`),
});

export const readSettings = async (path: string, name: string): Promise<SettingsFile> =>
  parseSettings(await readText(path, name), name);

/** The first setting that only a file of the user's own may hold. */
export function personalKey({ values }: Layer): string | undefined {
  const set: Record<string, unknown> = values;
  const reachesOut = ([key, setting]: [string, Setting]): boolean =>
    setting.personal === true && Boolean(set[key]) && !isDeepStrictEqual(set[key], setting.default);
  return Object.entries<Setting>(SETTINGS).find(reachesOut)?.[0];
}

export const refusePersonal = (file: SettingsFile, key: string, userFile: string): UserError =>
  new UserError(
    `${file.name}:${lineOf(file.text, key.split("."))}: ${key} cannot be set in a file that git tracks. ` +
      "Such a file may be someone else's, and this setting changes the sandbox or acts outside it.",
    `Move it to ${userFile} or to the variable ${variableOf(key)}. ` +
      `Or make the file your own: git rm --cached ${file.name}, and ignore it.`,
  );
