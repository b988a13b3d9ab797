import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { membersOf } from "../agents/roster.ts";
import { Checkout } from "../config/checkout.ts";
import { userFileOf } from "../config/folders.ts";
import { detectToolchains } from "../config/infer.ts";
import { openProject } from "../config/open.ts";
import type { Project } from "../config/project.ts";
import { commandsOf } from "../config/toolchains.ts";
import { UserError } from "../errors.ts";
import type { Asker } from "../ui/ask.ts";
import { insideDevcontainer } from "./devcontainer.ts";
import { copyModes, writeDevcontainer, writeWorkflow } from "./extras.ts";
import { agreeable } from "./interview.ts";
import { toolchainFor } from "./languages.ts";
import { writeSettings } from "./settings.ts";

export interface InitOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  yes: boolean;
  language?: string;
  modes: boolean;
  actions: boolean;
  devcontainer: boolean;
}

const TASK_FOLDER = "ralph/prds";

async function openBacklog({ root, config }: Project): Promise<string[]> {
  const created = !config.repo && (await mkdir(join(root, TASK_FOLDER), { recursive: true }));
  return created ? [`Created ${TASK_FOLDER}/ for task files, since there is no GitHub repository.`] : [];
}

function advice({ config, env }: Project): string[] {
  const untested = "There is no test command, so only the review will check a change. Set test in ralph.toml.";
  const contained =
    'This is a dev container, where Ralph\'s own sandbox often cannot start. If so, set sandbox = "off" in ' +
    `${userFileOf(env)}. The agent can then reach all that the container holds.`;
  return [
    ...(config.test ? [] : [untested]),
    ...(insideDevcontainer(env) && config.sandbox === "on" ? [contained] : []),
    "",
    "Next:",
    "  ralph doctor    checks that all is ready",
    ...(config.repo
      ? ["  ralph           shows the backlog", "  ralph run       works through it"]
      : ["  ralph new       writes a backlog, for ralph run --local", '  ralph run "…"   works on one prompt']),
  ];
}

async function* steps(options: InitOptions, asker: Asker): AsyncGenerator<string[]> {
  const { cwd, env, yes, language, modes, actions, devcontainer } = options;
  const checkout = await Checkout.find(cwd, env);
  const detected = await detectToolchains(checkout);
  const chosen = language === undefined ? [] : [toolchainFor(language, detected)];
  // A flag that asks for a file of its own asks for no interview.
  const configures = yes || language !== undefined || !(modes || actions || devcontainer);
  if (configures) {
    const commands = commandsOf(chosen.length > 0 ? chosen : detected);
    const done = await writeSettings(checkout, yes ? agreeable : asker, { commands, toCommit: actions });
    yield done ?? ["Nothing was written."];
    if (!done) return;
  }

  const project = await openProject(cwd, env);
  const tools = [...new Set([...chosen, ...detected].map(({ tool }) => tool))];
  // A mistyped agent must not end up in a file.
  if (actions || devcontainer) membersOf(project.config);
  if (configures) yield openBacklog(project);
  if (modes) yield copyModes(project);
  if (devcontainer) yield writeDevcontainer(project, tools);
  if (actions) yield writeWorkflow(project, tools);
  if (configures) yield advice(project);
}

/** Sets a project up, and says each thing that it has done as it goes. */
export async function init(options: InitOptions, asker: Asker, say: (line: string) => void): Promise<void> {
  try {
    for await (const lines of steps(options, asker)) lines.forEach((line) => say(line));
  } catch (error) {
    if (!(error instanceof Error && "syscall" in error)) throw error;
    throw new UserError(`Cannot set the project up: ${error.message}`, "Mend that, and run ralph init again.");
  }
}
