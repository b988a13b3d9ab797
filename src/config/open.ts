import { join } from "node:path";
import { Secrets } from "../text/secrets.ts";
import { Checkout } from "./checkout.ts";
import type { Config } from "./config.ts";
import { PROJECT_FILE, readSettings, type SettingsFile } from "./file.ts";
import { stateDirOf, userFileOf } from "./folders.ts";
import { enforceTrackedFileLimits } from "./tracked-file-limits.ts";
import { detectToolchains } from "./detect-toolchains.ts";
import type { Project } from "./project.ts";
import { mergeLayers, resolveConfig } from "./resolve.ts";
import type { Layer } from "./settings.ts";
import { commandsOf } from "./toolchains.ts";
import { readVariables } from "./variables.ts";

/** The checkout that holds `cwd`, with its settings. `flags` beat every other source; an undefined flag is ignored. */
export async function openProject(cwd: string, env: NodeJS.ProcessEnv, flags: Partial<Config> = {}): Promise<Project> {
  const checkout = await Checkout.find(cwd, env);
  return projectOf(checkout, await readLayers(checkout), flags);
}

export async function readFiles({ root, env }: Checkout): Promise<Record<"user" | "project", SettingsFile>> {
  const userFile = userFileOf(env);
  return {
    user: await readSettings(userFile, userFile),
    project: await readSettings(join(root, PROJECT_FILE), PROJECT_FILE),
  };
}

/** The user's file, the project's file and the variables, weakest first. */
export async function readLayers(checkout: Checkout): Promise<Layer[]> {
  const { user, project } = await readFiles(checkout);
  const variables = readVariables(checkout.env);
  const layers = [user.layer, project.layer, ...variables];
  await enforceTrackedFileLimits(project, checkout, {
    own: mergeLayers([user.layer, ...variables]).values.sandbox,
    inForce: mergeLayers(layers).values.sandbox,
  });
  return layers;
}

export async function projectOf(checkout: Checkout, layers: Layer[], flags: Partial<Config> = {}): Promise<Project> {
  const { root, gitDir, env } = checkout;
  const layer = mergeLayers(layers);
  const { values } = layer;
  const [repo, toolchains] = await Promise.all([
    values.repo ?? checkout.repository("origin"),
    [values.setup, values.build, values.test].includes(undefined) ? detectToolchains(checkout) : [],
  ]);
  const config = resolveConfig(layer, { repo, ...commandsOf(toolchains) }, flags, checkout);
  const secrets = new Secrets(env);
  if (config.notify.webhook) secrets.add(config.notify.webhook);
  return { root, gitDir, stateDir: stateDirOf(root, env), config, env, secrets };
}
