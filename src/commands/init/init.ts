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
import { findToolProblems } from "../../runtime/tool-check.ts";
import { printable } from "../../text/inert.ts";
import { terminalAsker } from "../../ui/ask.ts";
import { offerGate } from "./ci/offer.ts";
import { insideDevcontainer } from "./devcontainer.ts";
import { copyModes, writeDevcontainer, writeWorkflow } from "./optional-files.ts";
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
  const noTestCommand = "There is no test command, so only the review will check a change. Set test in ralph.toml.";
  const inDevcontainer =
    'This is a dev container, where Ralph\'s own sandbox often cannot start. If so, set sandbox = "off" in ' +
    `${userFileOf(env)}. The agent can then reach all that the container holds.`;
  return [
    ...(config.test ? [] : [noTestCommand]),
    ...(insideDevcontainer(env) && config.sandbox === "on" ? [inDevcontainer] : []),
    "",
    "Next:",
    "  ralph doctor    checks that all is ready",
    ...(config.repo
      ? ["  ralph           shows the backlog", "  ralph run       works through it"]
      : ["  ralph new       writes a backlog, for ralph run --local", '  ralph run "…"   works on one prompt']),
  ];
}

/** Asks for the settings and writes them. Returns the lines to print, or undefined if the user declined. */
async function interview(checkout: Checkout, options: SettingsOptions, io: Io): Promise<string[] | undefined> {
  const asker = terminalAsker(io);
  if (!asker.interactive) {
    throw new UserError("There is no terminal to ask on.", "To take what Ralph detects: ralph init --yes");
  }
  intro(`Setting Ralph up for ${printable(basename(checkout.root))}`, { output: io.stderr });
  const done = await writeSettings(checkout, asker, options);
  outro(done ? "Done" : "Nothing was written.", { output: io.stderr });
  return done;
}

async function setUp(options: InitOptions, io: Io): Promise<void> {
  const print = (lines: string[]): void => lines.forEach((line) => io.stdout.write(`${printable(line)}\n`));
  const { yes, language, modes, actions, devcontainer } = options;
  const checkout = await Checkout.find(io.cwd, io.env);
  const detected = await detectToolchains(checkout);
  const chosen = language === undefined ? [] : [toolchainFor(language, detected)];
  // On their own, --modes, --actions and --devcontainer write only their files, and leave ralph.toml alone.
  const writesSettings = yes || language !== undefined || !(modes || actions || devcontainer);
  if (writesSettings) {
    const { commands, remarks } = await offerGate(checkout, chosen.length > 0 ? chosen : detected);
    print(remarks);
    const settings = { commands, toCommit: actions };
    const done = await (yes ? writeSettings(checkout, acceptDefaults, settings) : interview(checkout, settings, io));
    if (!done) return;
    print(done);
  }

  const project = await openProject(io.cwd, io.env);
  const tools = [...new Set([...chosen, ...detected].map(({ tool }) => tool))];
  // This throws for a mistyped agent, whose name would otherwise end up in a file.
  if (actions || devcontainer) configuredAgents(project.config);
  if (writesSettings) print(await createPrdFolder(project));
  if (modes) print(await copyModes(project));
  if (devcontainer) print(await writeDevcontainer(project, tools));
  if (actions) print(await writeWorkflow(project, tools));
  if (writesSettings) print([...(await toolProblems(project)), ...nextSteps(project)]);
}

/** Sets a project up, and says each thing that it has done as it goes. */
export const init = (options: InitOptions, io: Io): Promise<void> =>
  setUp(options, io).catch((error: unknown) => {
    if (!(error instanceof Error && "syscall" in error)) throw error;
    throw new UserError(`Cannot set the project up: ${error.message}`, "Mend that, and run ralph init again.");
  });
