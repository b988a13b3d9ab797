/** Checks what a file or the environment says against the table of settings. */
import { UserError } from "../errors.ts";
import { oneLine } from "../text/bound.ts";
import { nearest } from "../text/nearest.ts";
import { isTable, type Table } from "../text/parse.ts";
import { AGENT_SETTINGS, type Layer, type SettingDefinition, SETTINGS } from "./settings.ts";

/** Names the place where the key at this path was written. */
export type Locate = (path: string[]) => string;

interface WrittenSetting {
  path: string[];
  value: unknown;
}

const KNOWN = new Map<string, SettingDefinition>([
  ...Object.entries(SETTINGS),
  ...Object.entries(AGENT_SETTINGS).map(([key, setting]) => [`agents.*.${key}`, setting] as const),
]);

const isUnset = (value: unknown): boolean => typeof value === "string" && value.trim() === "";

/** The key in `KNOWN` for a path: in lower case, and with `*` for an agent's name, which may itself hold a dot. */
const keyOf = (path: string[]): string =>
  path
    .join("\0")
    .toLowerCase()
    .replace(/^agents\0[^\0]*/, "agents\0*")
    .replaceAll("\0", ".");

const keysUnder = (key: string): string[] => [...KNOWN.keys()].filter((known) => known.startsWith(`${key}.`));

function writtenSettings(table: Table, parent: string[] = []): WrittenSetting[] {
  return Object.entries(table).flatMap(([name, value]) => {
    const path = [...parent, name];
    return isTable(value) && keysUnder(keyOf(path)).length > 0 ? writtenSettings(value, path) : [{ path, value }];
  });
}

function unknownKey({ path }: WrittenSetting, place: string): UserError {
  const written = oneLine(path.join("."), 80);
  const [child] = keysUnder(keyOf(path));
  if (child) {
    const example = child.replace("*", path[1] ?? "mine");
    return new UserError(`${place}: ${written} must be a table.`, `Set the keys within it, such as ${example}.`);
  }
  const name = path.at(-1) ?? "";
  const problem = `${place}: there is no setting called "${written}".`;
  if (path.length > 1 && KNOWN.has(name.toLowerCase())) {
    return new UserError(problem, `Move ${name} above the first [table] heading of the file.`);
  }
  const prefix = path.length > 1 ? `${keyOf(path.slice(0, -1))}.` : "";
  const siblings = [...KNOWN.keys()]
    .filter((key) => key.startsWith(prefix))
    .map((key) => key.slice(prefix.length).replace(/\..*/, ""));
  return new UserError(problem, `Did you mean "${nearest(name, siblings)}"?`);
}

function parseValue(entry: WrittenSetting, locate: Locate): unknown {
  const key = keyOf(entry.path);
  const setting = KNOWN.get(key);
  if (!setting) throw unknownKey(entry, locate(entry.path));
  const result = setting.type.schema.safeParse(entry.value);
  if (result.success) return result.data;
  // A webhook's address is its password.
  const shown = key === "notify.webhook" ? "that" : oneLine(JSON.stringify(entry.value), 80);
  throw new UserError(
    `${locate(entry.path)}: ${entry.path.join(".")} cannot be ${shown}.`,
    `It must be ${setting.type.expects}.`,
  );
}

export function readLayer(document: Table, locate: Locate): Layer {
  const values: Record<string, unknown> = {};
  const agents = new Map<string, Record<string, unknown>>();
  for (const entry of writtenSettings(document)) {
    const key = keyOf(entry.path);
    if (isUnset(entry.value) && (KNOWN.has(key) || keysUnder(key).length > 0)) continue;
    const value = parseValue(entry, locate);
    const agent = key.startsWith("agents.") ? entry.path[1]?.toLowerCase() : undefined;
    const target = agent === undefined ? values : (agents.get(agent) ?? {});
    const name = key.replace("agents.*.", "");
    if (name in target) {
      throw new UserError(`${locate(entry.path)}: ${entry.path.join(".")} is set twice.`, "Remove one of the two.");
    }
    target[name] = value;
    if (agent !== undefined) agents.set(agent, target);
  }
  return { values, agents };
}
