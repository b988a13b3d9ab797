/** Which checks there are, and what each builds on. */
import { Checkout } from "../../config/checkout.ts";
import { requireGitVersion } from "../../config/git-version.ts";
import { projectOf, readLayers } from "../../config/open.ts";
import type { Project } from "../../config/project.ts";
import type { Layer } from "../../config/settings.ts";
import { systemClock } from "../../clock.ts";
import { Runtime } from "../../runtime/runtime.ts";
import { checkSandboxAndAgents } from "./agents.ts";
import { type NamedDiagnosis, check, valueOrFailure, ok, skipped } from "./check.ts";
import { checkCommits } from "./commits.ts";
import { checkGate, checkTools, describeGate, type GateOptions } from "./gate.ts";
import { checkLocalBacklog, modes, sourcesOfSettings } from "./project.ts";

export interface StartedChecks {
  /** The checks run at the same time, and are listed in the order in which to print them. */
  groups: Promise<NamedDiagnosis | NamedDiagnosis[]>[];
  /** Missing outside a checkout. */
  project?: Project;
  /** The slow check, which starts after the others. Without options, it only shows the commands. */
  gate?: (options: GateOptions | undefined) => Promise<NamedDiagnosis>;
}

/** Used when the settings cannot be read. It turns off inferring commands, since that may be what failed. */
const EMPTY_SETTINGS: Layer = { values: { setup: false, build: false, test: false }, agents: new Map() };

export async function startChecks(cwd: string, env: NodeJS.ProcessEnv): Promise<StartedChecks> {
  const version = check("git", async () => ok(await requireGitVersion(env)));
  const { value: checkout, failure: misplaced } = await valueOrFailure(Checkout.find(cwd, env));
  const place = check("checkout", () => (checkout ? ok(checkout.root) : misplaced));
  if (!checkout) return { groups: [version, place] };

  const { value: configured, failure } = await valueOrFailure(
    readLayers(checkout).then((layers) => projectOf(checkout, layers)),
  );
  const project = configured ?? (await projectOf(checkout, [EMPTY_SETTINGS]));
  const runtime = new Runtime(project, { clock: systemClock, signal: new AbortController().signal });
  const unconfigured = (...names: string[]): Promise<NamedDiagnosis>[] =>
    names.map((name) => check(name, () => skipped("the settings")));
  return {
    project,
    gate: (options) =>
      check("gate", () => {
        if (!configured) return skipped("the settings");
        return options ? checkGate(project, options) : describeGate(project.config);
      }),
    groups: [
      version,
      place,
      check("settings", () => failure ?? sourcesOfSettings(checkout)),
      check("modes", () => modes(project)),
      checkCommits(runtime),
      project.config.repo
        ? import("./github.ts").then(({ checkGitHub }) => checkGitHub(project))
        : checkLocalBacklog(project, runtime.git),
      ...(configured
        ? [checkSandboxAndAgents(runtime), check("tools", () => checkTools(runtime))]
        : unconfigured("sandbox", "agents", "tools")),
    ],
  };
}
