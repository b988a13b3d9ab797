import { join } from "node:path";
import { Secrets } from "../text/secrets.ts";
import { Checkout } from "./checkout.ts";
import type { Config } from "./config.ts";
import { personalKey, PROJECT_FILE, readSettings, refusePersonal } from "./file.ts";
import { homeOf, stateDirOf, userFileOf } from "./folders.ts";
import { detectToolchains } from "./infer.ts";
import type { Project } from "./project.ts";
import { mergeLayers, resolveConfig } from "./resolve.ts";
import type { Layer } from "./settings.ts";
import { commandsOf } from "./toolchains.ts";
import { readVariables } from "./variables.ts";

/** The checkout that holds `cwd`, with its settings. `flags` beat every other source; an undefined one is not set. */
export async function openProject(cwd: string, env: NodeJS.ProcessEnv, flags: Partial<Config> = {}): Promise<Project> {
  const checkout = await Checkout.find(cwd, env);
  return projectOf(checkout, await readLayers(checkout), flags);
}

/** The user's file, the project's file and the variables, weakest first. */
export async function readLayers(checkout: Checkout): Promise<Layer[]> {
  const userFile = userFileOf(checkout.env);
  const user = await readSettings(userFile, userFile);
  const project = await readSettings(join(checkout.root, PROJECT_FILE), PROJECT_FILE);
  const personal = personalKey(project.layer);
  if (personal && (await checkout.tracks(PROJECT_FILE))) throw refusePersonal(project, personal, userFile);
  return [user.layer, project.layer, ...readVariables(checkout.env)];
}

export async function projectOf(checkout: Checkout, layers: Layer[], flags: Partial<Config> = {}): Promise<Project> {
  const { root, gitDir, env } = checkout;
  const layer = mergeLayers(layers);
  const { values } = layer;
  const [repo, toolchains] = await Promise.all([
    values.repo ?? checkout.repository("origin"),
    [values.setup, values.build, values.test].includes(undefined) ? detectToolchains(checkout) : [],
  ]);
  const config = resolveConfig(layer, { repo, ...commandsOf(toolchains) }, flags, { root, home: homeOf(env) });
  const secrets = new Secrets(env);
  if (config.notify.webhook) secrets.add(config.notify.webhook);
  return { root, gitDir, stateDir: stateDirOf(root, env), config, env, secrets };
}
