/** Checks what the user keeps in the project. */
import type { Checkout } from "../../config/checkout.ts";
import { readFiles } from "../../config/open.ts";
import type { Project } from "../../config/project.ts";
import { variablesSet } from "../../config/variables.ts";
import type { Git } from "../../git/git.ts";
import { placeOf } from "../../providers/local/backlog/catalog.ts";
import { PRD_FOLDER } from "../../providers/local/backlog/location.ts";
import { openTaskFiles } from "../../providers/local/backlog/open.ts";
import { LocalTarget } from "../../providers/local/forge/target.ts";
import { openModes, PROJECT_MODES } from "../../prompts/modes.ts";
import { count } from "../../text/units.ts";
import { type NamedDiagnosis, check, type Diagnosis, ofProblems, ok, warning } from "./check.ts";

const MOST_PROBLEMS = 20;

export async function sourcesOfSettings(checkout: Checkout): Promise<Diagnosis> {
  const { user, project } = await readFiles(checkout);
  const files = [project, user].filter(({ text }) => text).map(({ name }) => name);
  const sources = [...variablesSet(checkout.env), ...files];
  return ok(sources.length > 0 ? `from ${sources.join(", ")}` : "all inferred, since there is no ralph.toml");
}

export async function checkModes({ root }: Project): Promise<Diagnosis> {
  const { overridden } = await openModes(root);
  return ok(overridden.length > 0 ? `${PROJECT_MODES} overrides ${overridden.sort().join(", ")}` : "Ralph's own");
}

async function checkTaskFiles(project: Project): Promise<Diagnosis> {
  const { plans, problems } = await (await openTaskFiles(project, { write: false, emit: () => {} })).overview();
  const shown = problems.toSorted((a, b) => Number(b.fatal) - Number(a.fatal)).slice(0, MOST_PROBLEMS);
  const [worst] = shown;
  if (!worst) {
    const open = plans.reduce((sum, { total, done }) => sum + total - done, 0);
    return ok(`${count(open, "open task")} in ${PRD_FOLDER}, since there is no GitHub repository`);
  }
  // This is only a warning, since a run on a single prompt needs no backlog.
  if (plans.length === 0 && worst.path === PRD_FOLDER) {
    return warning(
      `The origin remote names no GitHub repository, and ${PRD_FOLDER} holds no task file.`,
      `${worst.fix}\nFor GitHub issues, set repo = "owner/name" in ralph.toml.`,
    );
  }
  return ofProblems(shown.map((each) => ({ ...each, problem: `${placeOf(each)}: ${each.text}` })));
}

export const checkLocalBacklog = (project: Project, git: Git): Promise<NamedDiagnosis[]> =>
  Promise.all([
    check("target", async () => ok((await LocalTarget.open(git, project, { write: true })).name)),
    check("backlog", () => checkTaskFiles(project)),
  ]);
