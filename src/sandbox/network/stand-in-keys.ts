/** Gives an agent stand-ins in place of its keys, and puts the keys back into its requests to their providers. */
import { randomBytes } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import { matchesName } from "../environment.ts";
import type { AgentAccess } from "../sandbox.ts";
import { destinationOf, hostEntry, matchesEntry, webAddresses } from "./policy.ts";

export interface StandInKey {
  standIn: string;
  key: string;
  /** The only addresses that get the key. */
  urls: URL[];
}

const KEY_VARIABLE = /(KEY|TOKEN|SECRET|PASSWORD)$/;
/** A key is put only into headers like these, because a provider may quote any other back to the agent. */
const KEY_HEADER = /auth|key|token|secret/i;
/** The CLIs tell kinds of key apart by their beginnings. */
const KEY_PREFIX = /^(github_pat_|gh[pousr]_|sk-ant-[a-z]+\d*-|sk-|AIza)/;
/** A shorter key, such as the dummy for a local model, would be found inside unrelated values. */
const SHORTEST_UNIQUE_KEY = 12;
/** A line of a variable that lists headers, such as ANTHROPIC_CUSTOM_HEADERS. */
const HEADER_LINE = /^(\s*[\w-]+\s*:\s*(?:Bearer )?)(\S.*)$/gm;

/** The variables with a stand-in for each of the agent's keys. A key that no provider claims is never put back. */
export function withStandInKeys(
  variables: Record<string, string>,
  agent: AgentAccess | undefined,
): { env: Record<string, string>; keys: StandInKey[] } {
  const env = { ...variables };
  const keys: StandInKey[] = [];
  for (const [name, value] of Object.entries(variables)) {
    const providers = (agent?.providers ?? []).filter((provider) => provider.keys.includes(name));
    const isKey = providers.length > 0 || (KEY_VARIABLE.test(name) && matchesName(agent?.env ?? [], name));
    if (!isKey || !value.trim()) continue;
    const urls = providers.flatMap((provider) => webAddresses(provider.urls));
    const standInFor = (key: string): string => {
      const standIn = `${KEY_PREFIX.exec(key)?.[0] ?? ""}RalphStandIn${randomBytes(16).toString("hex")}`;
      keys.push({ standIn, key, urls });
      return standIn;
    };
    const replaceInLine = (line: string, header: string, key: string): string =>
      KEY_HEADER.test(header) ? header + standInFor(key.trim()) : line;
    env[name] = name.endsWith("_HEADERS") ? value.replace(HEADER_LINE, replaceInLine) : standInFor(value.trim());
  }
  // Another variable may hold a copy of a key.
  for (const { key, standIn } of keys.filter(({ key }) => key.length >= SHORTEST_UNIQUE_KEY)) {
    for (const [name, value] of Object.entries(env)) env[name] = value.replaceAll(key, standIn);
  }
  return { env, keys };
}

/** The keys that belong to this origin. The scheme counts, so that a key for HTTPS never travels in the clear. */
export const keysFor = (keys: readonly StandInKey[], origin: URL): StandInKey[] =>
  keys.filter(({ urls }) =>
    urls.some(
      (url) => url.protocol === origin.protocol && matchesEntry(hostEntry(destinationOf(url)), destinationOf(origin)),
    ),
  );

/** Replaces the stand-ins of those keys in the headers that authenticate a request. */
export function restoreKeys(keys: readonly StandInKey[], headers: IncomingHttpHeaders): void {
  for (const [name, value] of Object.entries(headers)) {
    if (typeof value !== "string" || !KEY_HEADER.test(name)) continue;
    headers[name] = keys.reduce((text, { standIn, key }) => text.replaceAll(standIn, () => key), value);
  }
}
