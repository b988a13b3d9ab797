/**
 * Gives a CLI the user's login and settings for one process in the sandbox. A new profile each time means that neither
 * an author nor the project's tests can leave a hook or an instruction for the reviewer.
 */
import { existsSync } from "node:fs";
import { mkdir, readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { parse as parseJsonc } from "jsonc-parser";
import * as toml from "smol-toml";
import type { Project } from "../config/project.ts";
import { isTable, type Table } from "../config/toml.ts";
import { messageOf, UserError } from "../errors.ts";
import { readOrEmpty } from "../process/process-list.ts";
import { secretsIn } from "../text/find-secrets.ts";
import type { CliInputs, Profile, ProfileFile } from "./adapter.ts";
import { writePrivateFile } from "./call-folder.ts";
import { LoginCopy } from "./stored-login.ts";

export interface TemporaryProfile {
  env: Record<string, string>;
  /** Saves renewed tokens in the user's own login. Returns whether another process has renewed it meanwhile. */
  close(): Promise<boolean>;
}

/** Settings without the named keys. `a.b` is the key `b` of the table `a`. */
function without(settings: unknown, omit: readonly string[]): Table {
  const kept = Object.entries(isTable(settings) ? settings : {}).filter(([key]) => !omit.includes(key));
  return Object.fromEntries(
    kept.map(([key, value]) => {
      const within = omit.filter((path) => path.startsWith(`${key}.`)).map((path) => path.slice(key.length + 1));
      return [key, within.length > 0 ? without(value, within) : value];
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

const filesOf = (profile: Profile, env: NodeJS.ProcessEnv): ProfileFile[] =>
  profile.files(env, env.HOME ?? homedir()).filter(({ from }) => existsSync(from));

export async function inputsOf(profile: Profile, env: NodeJS.ProcessEnv): Promise<CliInputs> {
  const parseAll = (kind: ProfileFile["kind"]): Promise<unknown[]> =>
    Promise.all(filesOf(profile, env).flatMap((file) => (file.kind === kind ? parseFile(file.from) : [])));
  return { env, settings: await parseAll("settings"), logins: await parseAll("login") };
}

/** Makes the tokens and keys in the CLI's files known to the leak check and to redaction. */
export function rememberStoredSecrets(profile: Profile, { env, secrets }: Project): void {
  for (const { from } of filesOf(profile, env)) for (const secret of secretsIn(readOrEmpty(from))) secrets.add(secret);
}

export async function createProfile(profile: Profile, project: Project, folder: string): Promise<TemporaryProfile> {
  const files = filesOf(profile, project.env);
  await mkdir(folder);
  for (const file of files) {
    if (file.kind === "login") continue;
    const settings = without(await parseFile(file.from), file.omit);
    await writePrivateFile(join(folder, file.to), formatOf(file.from).stringify(settings));
  }
  const logins = files
    .filter(({ kind }) => kind === "login")
    .map(({ from, to }) => new LoginCopy(from, join(folder, to), project.secrets));
  return {
    env: profile.redirect(folder),
    close: async () => (await Promise.all(logins.map((login) => login.close()))).includes(true),
  };
}
