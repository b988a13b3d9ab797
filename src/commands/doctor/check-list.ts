/** Which checks there are, and what each builds on. */
import { Checkout } from "../../config/checkout.ts";
import { requireGitVersion } from "../../config/git-version.ts";
import { projectOf, readLayers } from "../../config/open.ts";
import type { Project } from "../../config/project.ts";
import type { Layer } from "../../config/settings.ts";
import { systemClock } from "../../clock.ts";
import { Runtime } from "../../runtime/runtime.ts";
import { checkAgents, checkConfinement } from "./agents.ts";
import { type NamedDiagnosis, check, diagnosisOfError, needs, ok } from "./check.ts";
import { checkCommits } from "./commits.ts";
import { checkGate, checkTools, type GateOptions } from "./gate.ts";
import { checkLocalBacklog, checkModes, sourcesOfSettings } from "./project.ts";

export interface StartedChecks {
  /** The checks run at the same time, and are listed in the order in which to print them. */
  groups: Promise<NamedDiagnosis | NamedDiagnosis[]>[];
  /** Missing outside a checkout. */
  project?: Project;
  /** The slow check, which starts after the others. Without options, it only lists the commands. */
  gate?: (options: GateOptions | undefined) => Promise<NamedDiagnosis>;
}

/** Used when the settings cannot be read. It turns off inferring commands, since that may be what failed. */
const EMPTY_SETTINGS: Layer = { values: { setup: false, build: false, test: false }, agents: new Map() };

export async function startChecks(cwd: string, env: NodeJS.ProcessEnv): Promise<StartedChecks> {
  const gitCheck = check("git", async () => ok(await requireGitVersion(env)));
  const finding = Checkout.find(cwd, env);
  const checkoutCheck = check("checkout", async () => ok((await finding).root));
  const checkout = await finding.catch(() => undefined);
  if (!checkout) return { groups: [gitCheck, checkoutCheck] };

  const opening = readLayers(checkout).then((layers) => projectOf(checkout, layers));
  const project = await opening.catch(() => projectOf(checkout, [EMPTY_SETTINGS]));
  const runtime = new Runtime(project, { clock: systemClock, signal: new AbortController().signal });
  const needsSettings = (): Promise<Project> => needs("the settings", opening);
  return {
    project,
    gate: (options) => check("gate", async () => checkGate(await needsSettings(), options)),
    groups: [
      gitCheck,
      checkoutCheck,
      check("settings", () => opening.then(() => sourcesOfSettings(checkout))),
      check("modes", () => checkModes(project)),
      checkCommits(runtime),
      project.config.repo
        ? import("./github.ts").then(({ checkGitHub }) => checkGitHub(project))
        : checkLocalBacklog(project, runtime.git),
      check("sandbox", () => needsSettings().then(() => checkConfinement(runtime))),
      needsSettings()
        .then(() => checkAgents(runtime))
        .catch((error: unknown) => ({ name: "agents", ...diagnosisOfError(error) })),
      check("tools", () => needsSettings().then(() => checkTools(runtime))),
    ],
  };
}
