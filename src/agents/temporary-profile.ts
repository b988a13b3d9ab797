/**
 * Gives a CLI the user's login and settings for one process in the sandbox. A new profile each time means that neither
 * an author nor the project's tests can leave a hook or an instruction for the reviewer.
 */
import { existsSync } from "node:fs";
import { mkdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { parse as parseJsonc } from "jsonc-parser";
import * as toml from "smol-toml";
import { homeOf } from "../config/folders.ts";
import type { Project } from "../config/project.ts";
import { messageOf, UserError } from "../errors.ts";
import { readOrEmpty } from "../files.ts";
import { secretsIn } from "../text/find-secrets.ts";
import { isTable, type Table } from "../text/parse.ts";
import type { Adapter, CliInputs } from "./adapter.ts";
import { writePrivateFile } from "./call-folder.ts";
import { LoginCopy } from "./stored-login.ts";

export interface TemporaryProfile {
  env: Record<string, string>;
  /** Saves renewed tokens in the user's own login. Returns whether another process has renewed it meanwhile. */
  close(): Promise<boolean>;
}

type ProfileFile = { from: string; to: string; omit: readonly string[] };

function withoutKeys(settings: unknown, omit: readonly string[]): Table {
  const kept = Object.entries(isTable(settings) ? settings : {}).filter(([key]) => !omit.includes(key));
  return Object.fromEntries(
    kept.map(([key, value]) => {
      const within = omit.filter((path) => path.startsWith(`${key}.`)).map((path) => path.slice(key.length + 1));
      return [key, within.length > 0 ? withoutKeys(value, within) : value];
    }),
  );
}

const formatOf = (path: string): { parse(text: string): unknown; stringify(value: unknown): string } =>
  path.endsWith(".toml") ? toml : { parse: parseJsonc, stringify: JSON.stringify };

async function parseFile(from: string): Promise<unknown> {
  try {
    return formatOf(from).parse(new TextDecoder().decode(await readFile(from)));
  } catch (cause) {
    throw new UserError(`Cannot read ${from}: ${messageOf(cause).split("\n")[0]}`, "Mend or remove that file.", {
      cause,
    });
  }
}

/** The user's files of one kind that exist. `to` is where the copy goes within the temporary profile. */
function filesOf({ profile }: Adapter, env: NodeJS.ProcessEnv, kind: "login" | "settings"): ProfileFile[] {
  return profile
    .flatMap(({ variable, inHome, subfolder = "", omit = [], [kind]: names = [] }) => {
      const folder = env[variable] || join(homeOf(env), inHome);
      return [names].flat().map((name) => ({ from: join(folder, name), to: join(subfolder, name), omit }));
    })
    .filter(({ from }) => existsSync(from));
}

export async function inputsOf(adapter: Adapter, env: NodeJS.ProcessEnv): Promise<CliInputs> {
  const parseAll = (files: ProfileFile[]): Promise<unknown[]> => Promise.all(files.map(({ from }) => parseFile(from)));
  const settings = await parseAll(filesOf(adapter, env, "settings"));
  return { env, settings, logins: await parseAll(filesOf(adapter, env, "login")) };
}

/** Makes the tokens and keys in the CLI's files known to the leak check and to redaction. */
export function rememberStoredSecrets(adapter: Adapter, { env, secrets }: Project): void {
  const files = [...filesOf(adapter, env, "login"), ...filesOf(adapter, env, "settings")];
  for (const { from } of files) for (const secret of secretsIn(readOrEmpty(from))) secrets.add(secret);
}

export async function createProfile(
  adapter: Adapter,
  { env, secrets }: Project,
  folder: string,
): Promise<TemporaryProfile> {
  await mkdir(folder);
  for (const { from, to, omit } of filesOf(adapter, env, "settings")) {
    await writePrivateFile(join(folder, to), formatOf(from).stringify(withoutKeys(await parseFile(from), omit)));
  }
  const logins = filesOf(adapter, env, "login").map(({ from, to }) => new LoginCopy(from, join(folder, to), secrets));
  return {
    env: Object.fromEntries(adapter.profile.map(({ variable, subfolder = "" }) => [variable, join(folder, subfolder)])),
    close: async () => (await Promise.all(logins.map((login) => login.close()))).includes(true),
  };
}
