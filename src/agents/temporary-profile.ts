/**
 * Gives a CLI the user's login and settings for one process in the sandbox. A new profile each time means that neither
 * an author nor the project's tests can leave a hook or an instruction for the reviewer.
 */
import { existsSync } from "node:fs";
import { mkdir, readFile, realpath, symlink, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parse as parseJsonc } from "jsonc-parser";
import * as toml from "smol-toml";
import { z } from "zod";
import { messageOf, UserError } from "../errors.ts";
import { parseJson } from "../text/parse.ts";
import type { Profile, ProfileFile } from "./adapter.ts";
import { writePrivateFile, readUntrustedJson } from "./call-folder.ts";

export interface TemporaryProfile {
  env: Record<string, string>;
  /** The user's files that the CLI may write to. */
  write: string[];
  /** Hands renewed tokens back to the user's own login, since the old ones no longer work. */
  saveRenewedLogins(): Promise<void>;
}

const Table = z.record(z.string(), z.unknown());
const RENEWABLE = /token|access|refresh|expir/i;

/** Settings without the named keys. `a.b` is the key `b` of the table `a`. */
function without(settings: unknown, omit: readonly string[]): Record<string, unknown> {
  const kept = Object.entries(Table.safeParse(settings).data ?? {}).filter(([key]) => !omit.includes(key));
  return Object.fromEntries(
    kept.map(([key, value]) => {
      const within = omit.filter((path) => path.startsWith(`${key}.`)).map((path) => path.slice(key.length + 1));
      return [key, within.length > 0 ? without(value, within) : value];
    }),
  );
}

/** `current`, with the tokens that changed between `original` and `returned`. Nothing is added, and nothing else changes. */
export function withRenewedTokens(current: unknown, original: unknown, returned: unknown, key = ""): unknown {
  const [now, before, after] = [current, original, returned].map((value) => Table.safeParse(value).data);
  if (now) {
    const entries = Object.entries(now);
    return Object.fromEntries(
      entries.map(([name, value]) => [name, withRenewedTokens(value, before?.[name], after?.[name], name)]),
    );
  }
  return RENEWABLE.test(key) && current === original && typeof returned === typeof current ? returned : current;
}

const formatOf = (path: string): { parse(text: string): unknown; stringify(value: unknown): string } =>
  path.endsWith(".toml") ? toml : { parse: parseJsonc, stringify: JSON.stringify };

async function parseSettings(from: string): Promise<unknown> {
  try {
    return formatOf(from).parse(new TextDecoder().decode(await readFile(from)));
  } catch (cause) {
    throw new UserError(`Cannot read ${from}: ${messageOf(cause).split("\n")[0]}`, "Mend or remove that file.", {
      cause,
    });
  }
}

async function copyLogin({ from, to, shared }: ProfileFile & { kind: "login" }): Promise<() => Promise<void>> {
  const original = await readFile(from, "utf8");
  await mkdir(dirname(to), { recursive: true });
  await (shared ? symlink(from, to) : writePrivateFile(to, original));
  return async () => {
    // A CLI that saves by renaming puts a file in the place of the link.
    const returned = await readUntrustedJson(to);
    if (returned === undefined || !existsSync(from)) return;
    const current = parseJson(await readFile(from, "utf8"));
    const renewed = withRenewedTokens(current, parseJson(original), returned);
    // In place, because other lanes have this very file mounted.
    if (!isDeepStrictEqual(renewed, current)) await writeFile(from, JSON.stringify(renewed, undefined, 2));
  };
}

const filesOf = (profile: Profile, env: NodeJS.ProcessEnv): ProfileFile[] =>
  profile.files(env, env.HOME ?? homedir()).filter(({ from }) => existsSync(from));

export const settingsOf = (profile: Profile, env: NodeJS.ProcessEnv): Promise<unknown[]> =>
  Promise.all(filesOf(profile, env).flatMap(({ kind, from }) => (kind === "settings" ? parseSettings(from) : [])));

export async function createProfile(
  profile: Profile,
  env: NodeJS.ProcessEnv,
  folder: string,
): Promise<TemporaryProfile> {
  const write: string[] = [];
  const savers: (() => Promise<void>)[] = [];
  await mkdir(folder);
  for (const file of filesOf(profile, env)) {
    const to = join(folder, file.to);
    if (file.kind === "settings") {
      await writePrivateFile(to, formatOf(file.from).stringify(without(await parseSettings(file.from), file.omit)));
    } else {
      const from = await realpath(file.from);
      savers.push(await copyLogin({ ...file, from, to }));
      if (file.shared) write.push(from);
    }
  }
  return {
    env: profile.redirect(folder),
    write,
    async saveRenewedLogins() {
      for (const save of savers) await save();
    },
  };
}
