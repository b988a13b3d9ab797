/** Writes the files for `ralph init --modes`, `--actions` and `--devcontainer`. Each function returns lines to print. */
import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { PROJECT_FILE, readSettings } from "../../config/file.ts";
import { userFileOf } from "../../config/folders.ts";
import { personalKey } from "../../config/tracked-file-limits.ts";
import type { Project } from "../../config/project.ts";
import type { Tool } from "../../config/toolchains.ts";
import { UserError } from "../../errors.ts";
import { BUNDLED_MODES, PROJECT_MODES } from "../../prompts/modes.ts";
import { agentNeeds } from "./agent-needs.ts";
import { devcontainer, DEVCONTAINER_FILE } from "./devcontainer.ts";
import { workflow, WORKFLOW_FILE } from "./workflow.ts";

/** Never overwrites: the user may have edited what is there. */
async function createIfMissing(root: string, name: string, text: string): Promise<string> {
  const path = join(root, name);
  if (existsSync(path)) return `Kept ${name}, which is already there. Remove it to get a new one.`;
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, text, { flag: "wx" });
  return `Wrote ${name}.`;
}

export async function copyModes({ root }: Project): Promise<string[]> {
  const names = (await readdir(BUNDLED_MODES)).filter((name) => name.endsWith(".md")).sort();
  const copy = async (name: string): Promise<string> =>
    createIfMissing(root, join(PROJECT_MODES, name), await readFile(join(BUNDLED_MODES, name), "utf8"));
  return [
    ...(await Promise.all(names.map(copy))),
    "Remove the modes that you do not change, so that upgrades of Ralph reach them.",
  ];
}

export async function writeWorkflow({ root, config, env }: Project, tools: Tool[]): Promise<string[]> {
  if (!config.repo) {
    throw new UserError(
      "The workflow works on GitHub issues, and this checkout has no GitHub remote.",
      `Add one as origin, or set repo in ${PROJECT_FILE}.`,
    );
  }
  const { text, layer } = await readSettings(join(root, PROJECT_FILE), PROJECT_FILE);
  const hasSettings = text !== "";
  const personal = personalKey(layer);
  const needs = agentNeeds(config);
  const customAgents = [...new Set([...config.agent, ...config.reviewer])].filter(
    (name) => config.agents[name]?.command,
  );
  const steps = [
    "Set the repository variable RALPH_SOURCE to the git URL that Ralph is installed from.",
    "Set the secret RALPH_TOKEN to a personal access token that may write contents, issues, pull requests and actions. For a GitHub App, set the variable RALPH_APP_ID and the secret RALPH_APP_PRIVATE_KEY instead.",
    ...needs.map(({ name, keys }) => `Set the secret ${keys.join(" or ")}, for ${name}.`),
    ...customAgents.map((name) => `Add a step to the workflow that installs your agent "${name}".`),
    ...(personal
      ? [`Move ${personal} from ${PROJECT_FILE} to ${userFileOf(env)}: a committed file cannot set it.`]
      : []),
    `Commit the workflow${hasSettings ? ` and ${PROJECT_FILE}` : ""} to the default branch.`,
    "Start it: gh workflow run ralph.yml",
  ];
  return [
    await createIfMissing(root, WORKFLOW_FILE, workflow(config, tools, { hasSettings })),
    ...steps.map((step, index) => `  ${index + 1}. ${step}`),
  ];
}

export async function writeDevcontainer({ root, config }: Project, tools: Tool[]): Promise<string[]> {
  // A new file in .devcontainer/ would take precedence over the user's .devcontainer.json.
  const name = existsSync(join(root, ".devcontainer.json")) ? ".devcontainer.json" : DEVCONTAINER_FILE;
  return [
    await createIfMissing(root, name, devcontainer(basename(root), config, tools)),
    "  To have Ralph installed in the container, set RALPH_SOURCE to Ralph's git URL before you open it.",
  ];
}
