/** Writes ralph.toml. Nothing is written before the last question is answered. */
import { appendFile, readFile } from "node:fs/promises";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { installedAgents } from "../../agents/check.ts";
import { ADAPTERS, npmInstallCommand } from "../../agents/registry.ts";
import type { Checkout } from "../../config/checkout.ts";
import { parseSettings, PROJECT_FILE } from "../../config/file.ts";
import { personalKey } from "../../config/tracked-file-limits.ts";
import { readFiles } from "../../config/open.ts";
import type { GateCommands } from "../../config/toolchains.ts";
import { newlineOf } from "../../text/parse.ts";
import type { Asker, Choice } from "../../ui/ask.ts";
import { insideDevcontainer } from "./devcontainer.ts";
import { setKeys } from "./toml-edit.ts";
import { askForSettings } from "./interview.ts";

export interface SettingsOptions {
  /** The setup, build and test commands to suggest. */
  commands: GateCommands;
  /** A workflow will need ralph.toml in git, so the default is not to ignore it. */
  toCommit: boolean;
}

const HEADER = "# Settings for Ralph. Its project.example.toml explains every key.\n";

/** Installed agents come first, since the first choice is the default. */
function agentChoices(env: NodeJS.ProcessEnv): Choice<string>[] {
  const installed = installedAgents(env);
  const missing = [...ADAPTERS].filter(([name]) => !installed.includes(name));
  return [
    ...installed.map((value) => ({ value })),
    ...missing.map(([value, adapter]) => ({
      value,
      label: `${value} (not installed)`,
      hint: npmInstallCommand([adapter.package]),
    })),
  ];
}

async function addToGitignore(root: string): Promise<void> {
  const path = join(root, ".gitignore");
  const text = await readFile(path, "utf8").catch(() => "");
  const eol = newlineOf(text);
  await appendFile(path, `${text === "" || text.endsWith("\n") ? "" : eol}${PROJECT_FILE}${eol}`);
}

/** Returns the lines to print, or undefined if the user declined. */
export async function writeSettings(
  checkout: Checkout,
  asker: Asker,
  { commands, toCommit }: SettingsOptions,
): Promise<string[] | undefined> {
  const { root, env } = checkout;
  const [{ user, project }, repo, upstream, tracked, ignored] = await Promise.all([
    readFiles(checkout),
    checkout.repository("origin"),
    checkout.repository("upstream"),
    checkout.tracks(PROJECT_FILE),
    checkout.ignored([PROJECT_FILE]).then((names) => names.length > 0),
  ]);
  const written = project.layer.values;
  // An existing ralph.toml may name no upstream on purpose, so none is added without asking:
  // a wrong one would send pull requests to a stranger.
  const detected = { repo, upstream: upstream === repo || (project.text && !asker.interactive) ? undefined : upstream };
  const suggested = { ...detected, ...commands, ...user.layer.values };
  const changes = await askForSettings(asker, { written, suggested, agents: agentChoices(env) });

  const toIgnore =
    !tracked &&
    !ignored &&
    (await asker.confirm({
      message: `Keep ${PROJECT_FILE} to yourself, by adding it to .gitignore?`,
      flag: "--yes",
      initial: !toCommit || personalKey(project.layer) !== undefined,
    }));
  const isUsersOwn = !tracked && (ignored || toIgnore);
  if (isUsersOwn && asker.interactive && insideDevcontainer(env) && !(written.sandbox ?? suggested.sandbox)) {
    const message = 'This is a dev container, where Ralph\'s own sandbox often cannot start. Set sandbox = "off"?';
    if (await asker.confirm({ message, flag: "--yes", initial: true })) changes.sandbox = "off";
  }

  const text = setKeys(project.text || HEADER, changes);
  const changed = text !== project.text;
  if (changed) {
    parseSettings(text, PROJECT_FILE);
    asker.note(text.replace("\uFEFF", "").trimEnd(), PROJECT_FILE);
    if (!(await asker.confirm({ message: "Write this?", flag: "--yes", initial: true }))) return undefined;
    await writeFileAtomic(join(root, PROJECT_FILE), text);
  }
  if (toIgnore) await addToGitignore(root);
  // A user at a terminal has seen the preview, so only --yes lists the new keys.
  const newKeys = asker.interactive ? [] : setKeys("", changes).split("\n").filter(Boolean);
  return [
    changed ? `Wrote ${PROJECT_FILE}${newKeys.length > 0 ? ":" : "."}` : `Kept ${PROJECT_FILE} as it is.`,
    ...newKeys.map((line) => `  ${line}`),
    ...(toIgnore ? [`Added ${PROJECT_FILE} to .gitignore.`] : []),
  ];
}
