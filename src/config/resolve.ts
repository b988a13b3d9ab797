import { resolve } from "node:path";
import type { Config } from "./config.ts";
import { expandHome } from "./folders.ts";
import { DEFAULTS, type Layer, type SettingValues } from "./settings.ts";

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

function agentsOf({ agents }: Layer, expand: (path: string) => string): Config["agents"] {
  return Object.fromEntries(
    [...agents].map(([name, { command, args = [], model }]) => [
      name,
      { command: command?.map(expand), args: args.map(expand), model: textOrUnset(model) },
    ]),
  );
}

/** The settings in force, from what was set, what was inferred where nothing was, and the flags. */
export function resolveConfig(
  layer: Layer,
  inferred: SettingValues,
  flags: Partial<Config>,
  { root, env }: { root: string; env: NodeJS.ProcessEnv },
): Config {
  const set = { ...DEFAULTS, ...inferred, ...layer.values };
  const given: Partial<Config> = Object.fromEntries(
    Object.entries(flags).filter(([, value]) => value !== undefined && value !== ""),
  );
  const expand = (path: string): string => expandHome(path, env);
  const absolute = (path: string): string => resolve(root, expand(path));
  const lowerCase = (names?: string[]): string[] | undefined => names?.map((name) => name.toLowerCase());
  const agent = lowerCase(given.agent) ?? set.agent;
  const repo = textOrUnset(set.repo);
  const upstream = textOrUnset(set.upstream);
  return {
    repo,
    upstream: upstream?.toLowerCase() === repo?.toLowerCase() ? undefined : upstream,
    base: textOrUnset(set.base),
    requireLabel: textOrUnset(set.require_label),
    skipLabels: set.skip_labels,
    setup: textOrUnset(set.setup),
    build: textOrUnset(set.build),
    test: textOrUnset(set.test),
    testFiles: set.test_files,
    copy: set.copy,
    model: textOrUnset(set.model),
    reviewerModel: textOrUnset(set.reviewer_model),
    review: set.review,
    merge: set.merge,
    revert: set.revert,
    signoff: set.signoff,
    protect: set.protect,
    maxFixRounds: set.max_fix_rounds,
    parallel: set.parallel,
    poll: set.poll,
    agentTimeout: set.agent_timeout,
    silenceTimeout: set.silence_timeout,
    gateTimeout: set.gate_timeout,
    checksTimeout: set.checks_timeout,
    ignoreChecks: set.ignore_checks,
    trusted: set.trusted,
    sandbox: set.sandbox,
    image: textOrUnset(set.image),
    sandboxAllow: {
      read: set["sandbox_allow.read"].map(absolute),
      write: set["sandbox_allow.write"].map(absolute),
      env: set["sandbox_allow.env"],
      hosts: set["sandbox_allow.hosts"],
    },
    notify: { command: textOrUnset(set["notify.command"]), webhook: textOrUnset(set["notify.webhook"]) },
    agents: agentsOf(layer, expand),
    ...given,
    agent,
    reviewer: lowerCase(given.reviewer) ?? set.reviewer ?? agent,
  };
}
