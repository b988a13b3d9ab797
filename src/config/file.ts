import { readFile, stat } from "node:fs/promises";
import { messageOf, UserError } from "../errors.ts";
import { readLayer } from "./layer.ts";
import type { Layer } from "./settings.ts";
import { lineOf, parseToml } from "./toml.ts";

export const PROJECT_FILE = "ralph.toml";
const LARGEST_FILE = 256 * 1024;

export interface SettingsFile {
  /** The file's name in error messages. */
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
