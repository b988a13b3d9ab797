/** Picks, from the user's package managers' settings, where packages come from. Nothing else in them is copied. */
import { join, resolve } from "node:path";
import { stringify } from "smol-toml";
import * as z from "zod";
import { tryToml } from "../config/toml.ts";
import { readOrEmpty } from "../files.ts";
import { hasUrlCredentials } from "./environment.ts";

const linesLike =
  (wanted: RegExp) =>
  (text: string): string[] =>
    text
      .split("\n")
      .map((line) => line.trim())
      .filter((line) => wanted.test(line));

const table = (...keys: string[]): z.ZodType =>
  z.object(Object.fromEntries(keys.map((key) => [key, z.string().optional()])));

/** The keys that are not named here are dropped, tokens among them. */
const CargoSources = z
  .object({
    source: z.record(z.string(), table("replace-with", "registry", "local-registry", "directory")),
    registries: z.record(z.string(), table("index")),
    http: table("cainfo"),
  })
  .partial();

/** A broken Cargo config yields no sources, since it must not stop a project in another language. */
const cargoSources = (text: string): string[] =>
  stringify(CargoSources.safeParse(tryToml(text)).data ?? {}).split("\n");

const SETTINGS_FILES = {
  ".npmrc": linesLike(/^(registry|@[\w.-]+:registry|cafile|strict-ssl|ignore-scripts)\s*=/),
  ".config/pip/pip.conf": linesLike(
    /^(\[(global|install)\]|(index-url|extra-index-url|trusted-host|cert)\s*[=:]\s*\S)/,
  ),
  ".config/go/env": linesLike(/^(GOPROXY|GOPRIVATE|GONOPROXY|GOSUMDB|GONOSUMDB)=/),
  ".cargo/config.toml": cargoSources,
};

/** The user's choice of registries, without logins, by the name of each file in a home. */
export const registrySettings = (home: string): [name: string, lines: string[]][] =>
  Object.entries(SETTINGS_FILES).map(([name, pick]) => [
    name,
    pick(readOrEmpty(join(home, name))).filter((line) => !hasUrlCredentials(line)),
  ]);

const NAMES_A_FILE = /^(?:cafile|cert|cainfo|directory|local-registry)\s*[=:]\s*"?([^"]+)/;

/** The certificates and vendored packages that those settings name, which have to be readable inside. */
export const registryFiles = (home: string): string[] =>
  registrySettings(home)
    .flatMap(([, lines]) => lines.flatMap((line) => NAMES_A_FILE.exec(line)?.[1] ?? []))
    .map((path) => resolve(home, path));

const REGISTRY_VARIABLE =
  /^(npm_config_registry|\w+_NPM_REGISTRY(_SERVER)?|GOPROXY|GOSUMDB|PIP_(EXTRA_)?INDEX_URL|UV_(INDEX_URL|DEFAULT_INDEX))$/i;
/** Settings that are not copied, as they are mostly logins. A user who opens one to the sandbox needs its hosts too. */
const OTHER_SETTINGS_FILES = {
  ".yarnrc.yml": linesLike(/^npmRegistryServer:/),
  ".m2/settings.xml": linesLike(/^<url>/),
};

/** The addresses of the registries that the user's settings and variables name. */
export function registryUrls(home: string, env: NodeJS.ProcessEnv): string[] {
  const files = Object.entries({ ...SETTINGS_FILES, ...OTHER_SETTINGS_FILES });
  const lines = files.flatMap(([name, pick]) => pick(readOrEmpty(join(home, name))));
  const values = Object.entries(env).flatMap(([name, value = ""]) => (REGISTRY_VARIABLE.test(name) ? value : []));
  return [...lines, ...values].flatMap((text) => text.match(/https?:\/\/[^\s"',|<]+/g) ?? []);
}
