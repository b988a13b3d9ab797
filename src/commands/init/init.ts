import { mkdir } from "node:fs/promises";
import { basename, join } from "node:path";
import { intro, outro } from "@clack/prompts";
import { configuredAgents } from "../../agents/registry.ts";
import { systemClock } from "../../clock.ts";
import { Checkout } from "../../config/checkout.ts";
import { userFileOf } from "../../config/folders.ts";
import { detectToolchains } from "../../config/detect-toolchains.ts";
import { openProject } from "../../config/open.ts";
import type { Project } from "../../config/project.ts";
import { UserError } from "../../errors.ts";
import type { Io } from "../../io.ts";
import { PRD_FOLDER } from "../../providers/local/backlog/location.ts";
import { withRuntime } from "../../runtime/runtime.ts";
import { findToolProblems } from "../../runtime/tools.ts";
import { printable } from "../../text/inert.ts";
import { terminalAsker } from "../../ui/ask.ts";
import { offerGate } from "./ci/offer.ts";
import { insideDevcontainer } from "./devcontainer.ts";
import { copyModes, writeDevcontainer, writeWorkflow } from "./extras.ts";
import { acceptDefaults } from "./interview.ts";
import { toolchainFor } from "./languages.ts";
import { type SettingsOptions, writeSettings } from "./settings.ts";

export interface InitOptions {
  yes: boolean;
  language?: string;
  modes: boolean;
  actions: boolean;
  devcontainer: boolean;
}

async function createPrdFolder({ root, config }: Project): Promise<string[]> {
  const created = !config.repo && (await mkdir(join(root, PRD_FOLDER), { recursive: true }));
  return created ? [`Created ${PRD_FOLDER}/ for task files, since there is no GitHub repository.`] : [];
}

function toolProblems(project: Project): Promise<string[]> {
  return withRuntime(project, { clock: systemClock, signal: new AbortController().signal }, async (runtime) => {
    // `ralph doctor` explains a sandbox that cannot start.
    const problems = await findToolProblems(project, await runtime.sandbox().catch(() => undefined));
    return problems.map(({ problem, fix }) => `${problem} ${fix}`);
  });
}

function nextSteps({ config, env }: Project): string[] {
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

/** Returns what was done, a line each, or undefined if the user said no. */
async function configure(
  checkout: Checkout,
  options: SettingsOptions,
  yes: boolean,
  io: Io,
): Promise<string[] | undefined> {
  if (yes) return writeSettings(checkout, acceptDefaults, options);
  const asker = terminalAsker(io);
  if (!asker.interactive) {
    throw new UserError("There is no terminal to ask on.", "To take what Ralph detects: ralph init --yes");
  }
  intro(`Setting Ralph up for ${printable(basename(checkout.root))}`, { output: io.stderr });
  const done = await writeSettings(checkout, asker, options);
  outro(done ? "Done" : "Nothing was written.", { output: io.stderr });
  return done;
}

async function* steps(options: InitOptions, io: Io): AsyncGenerator<string[]> {
  const { yes, language, modes, actions, devcontainer } = options;
  const checkout = await Checkout.find(io.cwd, io.env);
  const detected = await detectToolchains(checkout);
  const chosen = language === undefined ? [] : [toolchainFor(language, detected)];
  // A flag that asks for a file of its own asks for no interview.
  const configures = yes || language !== undefined || !(modes || actions || devcontainer);
  if (configures) {
    const { commands, remarks } = await offerGate(checkout, chosen.length > 0 ? chosen : detected);
    yield remarks;
    const done = await configure(checkout, { commands, toCommit: actions }, yes, io);
    if (!done) return;
    yield done;
  }

  const project = await openProject(io.cwd, io.env);
  const tools = [...new Set([...chosen, ...detected].map(({ tool }) => tool))];
  // A mistyped agent must not end up in a file.
  if (actions || devcontainer) configuredAgents(project.config);
  if (configures) yield createPrdFolder(project);
  if (modes) yield copyModes(project);
  if (devcontainer) yield writeDevcontainer(project, tools);
  if (actions) yield writeWorkflow(project, tools);
  if (configures) yield toolProblems(project);
  if (configures) yield nextSteps(project);
}

/** Sets a project up, and says each thing that it has done as it goes. */
export async function init(options: InitOptions, io: Io): Promise<void> {
  try {
    for await (const lines of steps(options, io)) {
      for (const line of lines) io.stdout.write(`${printable(line)}\n`);
    }
  } catch (error) {
    if (!(error instanceof Error && "syscall" in error)) throw error;
    throw new UserError(`Cannot set the project up: ${error.message}`, "Mend that, and run ralph init again.");
  }
}
