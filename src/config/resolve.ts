import { resolve } from "node:path";
import type { Config, TopLevelSettings } from "./config.ts";
import { expandHome } from "./folders.ts";
import { DEFAULTS, type Key, type Layer, SETTINGS, type SettingValues } from "./settings.ts";
import { yesOrNo } from "./value-types.ts";

/** Later layers win, key by key. */
export const mergeLayers = (layers: Layer[]): Layer =>
  layers.reduce(
    (below, above) => ({
      values: { ...below.values, ...above.values },
      agents: new Map([
        ...below.agents,
        ...[...above.agents].map(([name, agent]) => [name, { ...below.agents.get(name), ...agent }] as const),
      ]),
    }),
    { values: {}, agents: new Map() },
  );

const textOrUnset = (value: string | false | undefined): string | undefined => value || undefined;

function topLevelSettings(values: SettingValues): TopLevelSettings {
  const keys = (Object.keys(SETTINGS) as Key[]).filter((key) => !key.includes("."));
  const entries = keys.map((key) => {
    const isCleared = values[key] === false && SETTINGS[key].type !== yesOrNo;
    return [
      key.replace(/_(.)/g, (_match, letter: string) => letter.toUpperCase()),
      isCleared ? undefined : values[key],
    ];
  });
  return Object.fromEntries(entries) as TopLevelSettings;
}

function agentsOf({ agents }: Layer, expand: (path: string) => string): Config["agents"] {
  return Object.fromEntries(
    [...agents].map(([name, { command, args = [], model }]) => [
      name,
      { command: command?.map(expand), args: args.map(expand), model: textOrUnset(model) },
    ]),
  );
}

/** The settings in force. Flags beat what the user has set, which beats what was inferred, which beats the defaults. */
export function resolveConfig(
  layer: Layer,
  inferred: SettingValues,
  flags: Partial<Config>,
  { root, env }: { root: string; env: NodeJS.ProcessEnv },
): Config {
  const values = { ...DEFAULTS, ...inferred, ...layer.values };
  const fromFlags: Partial<Config> = Object.fromEntries(
    Object.entries(flags).filter(([, value]) => value !== undefined && value !== ""),
  );
  const expand = (path: string): string => expandHome(path, env);
  const absolute = (path: string): string => resolve(root, expand(path));
  const lowerCase = (names?: string[]): string[] | undefined => names?.map((name) => name.toLowerCase());
  const agent = lowerCase(fromFlags.agent) ?? values.agent;
  const { repo, upstream, ...others } = topLevelSettings(values);
  return {
    ...others,
    repo,
    upstream: upstream?.toLowerCase() === repo?.toLowerCase() ? undefined : upstream,
    sandboxAllow: {
      read: values["sandbox_allow.read"].map(absolute),
      write: values["sandbox_allow.write"].map(absolute),
      env: values["sandbox_allow.env"],
      hosts: values["sandbox_allow.hosts"],
    },
    notify: { command: textOrUnset(values["notify.command"]), webhook: textOrUnset(values["notify.webhook"]) },
    agents: agentsOf(layer, expand),
    ...fromFlags,
    agent,
    reviewer: lowerCase(fromFlags.reviewer) ?? values.reviewer ?? agent,
  };
}
