import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Project } from "../config/project.ts";
import { findChangelog, readPullTemplates } from "../git/project-conventions.ts";
import type { Git } from "../git/git.ts";
import { COMPLETE } from "../model/answer.ts";
import type { Source } from "../model/ports/source.ts";
import { LEARNINGS, type LoopMode, type PromptFacts, type Prompts } from "../model/prompt.ts";
import { evidenceSection } from "./evidence.ts";
import { readLearnings, selectLearnings } from "./learnings.ts";
import type { Modes } from "./modes.ts";
import { constitutionOf, projectValues, quote, quoteEach, taskValues, type PromptValues } from "./variables.ts";

interface PromptsOptions {
  project: Project;
  git: Git;
  modes: Modes;
  source: Source;
  promise?: string;
}

/** Renders the modes that the engine uses, with the values of the project and of a task. */
export async function openPrompts({
  project,
  git,
  modes,
  source,
  promise = COMPLETE,
}: PromptsOptions): Promise<Prompts> {
  const { root, config, secrets } = project;
  const runValues: PromptValues = {
    ...projectValues(config),
    FEATURE_BRANCH: source.feature?.branch,
    FEATURE_LABEL: source.feature && `prd/${source.feature.label}`,
    PROMISE: promise,
    CONSTITUTION: await constitutionOf(root),
  };

  async function learningValues({ task, brief }: PromptFacts): Promise<PromptValues> {
    if (!existsSync(join(root, LEARNINGS))) return {};
    const notes = selectLearnings(await readLearnings(root, git, task.target.head), `${task.title} ${brief.body}`);
    return { LEARNINGS: quote(notes, Infinity, "markdown"), LEARNINGS_FILE: `${LEARNINGS}/${task.key}.md` };
  }

  async function conventionValues(mode: LoopMode, { task }: PromptFacts): Promise<PromptValues> {
    const opensPull = mode === "feature-pr" || (mode === "implement" && source.ci !== undefined);
    return {
      PR_TEMPLATE: opensPull ? quoteEach(await readPullTemplates(git, task.target.head), 12_000) : undefined,
      CHANGELOG: mode === "implement" ? await findChangelog(git, task.target.head) : undefined,
    };
  }

  /** Only `feature-pr` runs late enough for the feature to have a pull request, so other modes skip the lookup. */
  const featurePullValues = async (mode: LoopMode): Promise<PromptValues> =>
    mode === "feature-pr" ? { FEATURE_PR_NUMBER: (await source.proposal?.find())?.number } : {};

  return {
    async render(mode, facts) {
      const REVIEW_BACKEND = mode === "fix-bot" || config.review === "copilot" ? "copilot" : "comments";
      const values = {
        ...runValues,
        REVIEW_BACKEND,
        ...taskValues(facts),
        ...(await learningValues(facts)),
        ...(await conventionValues(mode, facts)),
        ...(await featurePullValues(mode)),
      };
      const prompt = modes.render(mode, values);
      return secrets.redact(
        facts.evidence ? `${prompt.trimEnd()}\n\n${evidenceSection(facts.evidence, facts.replaced)}\n` : prompt,
      );
    },
  };
}
