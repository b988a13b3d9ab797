/** `ralph review`: shows a finished feature as a whole to the person who decides on it. */
import * as z from "zod";
import { concernsOf } from "../../engine/route/feature-review.ts";
import { UserError } from "../../errors.ts";
import { featureBranch } from "../../model/feature-branch.ts";
import { DIFF_TREE } from "../../git/trees.ts";
import { DIFF_LIMIT } from "../../model/prompt.ts";
import type { Commit } from "../../model/task.ts";
import { quote } from "../../prompts/variables.ts";
import { shortCommit } from "../../text/units.ts";
import { markdown } from "../../planning/agent/schemas.ts";
import { type PlanningContext, requireConsent } from "../../planning/context.ts";
import { readFeaturePrd } from "../../providers/local/provider.ts";
import type { FinishedFeature } from "../../model/prd.ts";
import { mergeFeature } from "./merge.ts";
import { type FeatureFacts, factLines, type Opinion, opinionLines, section } from "./report.ts";

const WAITS_FOR_A_PERSON = 3;

const ReviewAnswer = z.object({
  text: markdown(20_000).describe("The review, in Markdown"),
  approved: z.boolean().describe("Nothing in it should stop the merge"),
});

/** Returns the exit code. With `expectedCommit`, which may be abbreviated, it stops if the feature is at another commit. */
export async function review(
  context: PlanningContext,
  givenLabel: string | undefined,
  expectedCommit: string | undefined,
): Promise<number> {
  requireConsent(context);
  const { output, asker } = context;
  const label = givenLabel ?? (await chooseFeature(context));
  const feature = await readFeature(context, label);
  const { head, base } = feature;
  if (expectedCommit && !head.startsWith(expectedCommit)) {
    throw new UserError(
      `${featureBranch(label)} is at ${shortCommit(head)}, not ${expectedCommit}.`,
      "Review it again as it is now.",
    );
  }

  const { facts, merged } = await mergeAndGate(context, feature);
  output.print(...factLines(feature, facts));
  if (facts.conflicts.length > 0) {
    const run = `ralph run ${context.local ? "--local " : ""}--label ${label}`;
    output.print(`It conflicts with ${base.name} in ${facts.conflicts.join(", ")}. \`${run}\` resolves that.`);
    return WAITS_FOR_A_PERSON;
  }
  const opinion = await askForReview(context, label, feature, merged);
  const situation = { feature, gate: facts.gate, approved: opinion.approved };
  const concerns = concernsOf(situation);
  const isDoubtful = concerns.length > 0;
  output.print(...opinionLines(opinion), ...(isDoubtful ? section("Against merging", ...concerns) : []));

  if (context.dryRun) return isDoubtful ? WAITS_FOR_A_PERSON : 0;
  // --yes was given before the concerns were known, so it does not cover them.
  if (context.yes && isDoubtful) {
    output.print("Not merged. Run this in a terminal without --yes to merge it all the same.");
    return WAITS_FOR_A_PERSON;
  }
  const message = `Merge ${shortCommit(head)} into ${base.name}${isDoubtful ? " all the same" : ""}?`;
  if (context.yes || (await asker.confirm({ message, flag: "--yes", initial: false }))) {
    const consent = { head, base: base.head, concerns };
    await mergeFeature(context, { ...situation, consent }, () => readFeature(context, label));
  } else {
    output.print("Not merged.");
  }
  return 0;
}

/** A pull request that `ralph run --local --pr` opened has its tasks in files, and no issues. */
async function readFeature(
  { features, git, project, local }: PlanningContext,
  label: string,
): Promise<FinishedFeature> {
  const feature = await (await features()).read(label);
  if (local || feature.tasks.length > 0) return feature;
  const planned = await readFeaturePrd(git, project.root, feature.head, label);
  return planned.tasks.length > 0 ? { ...feature, ...planned } : feature;
}

async function chooseFeature(context: PlanningContext): Promise<string> {
  const labels = await (await context.features()).waiting();
  const [only] = labels;
  if (only === undefined) {
    throw new UserError(
      `No feature ${context.local ? "branch" : "pull request"} waits to be merged.`,
      context.local ? "Build one: ralph run --local --label NAME" : "For a branch of this checkout, pass --local.",
    );
  }
  if (labels.length === 1) return only;
  if (!context.attended) throw new UserError(`Several features wait: ${labels.join(", ")}.`, "Name one with --label.");
  return context.asker.select({
    message: "Which feature?",
    flag: "--label",
    choices: labels.map((value) => ({ value })),
  });
}

/** `merged` is a commit, on no branch, of the files as a merge would leave them. */
async function mergeAndGate(
  { git, project, runtime, output }: PlanningContext,
  { head, base }: FinishedFeature,
): Promise<{ facts: FeatureFacts; merged: Commit }> {
  const { build, test } = project.config;
  const { repository } = runtime;
  const { tree, conflicts } = await repository.merge(base.head, head);
  const merged = await repository.commit({ tree, parents: [base.head, head] }, "Merge for review");
  const stat = await git.run([...DIFF_TREE, "--find-renames", "--stat=76,,20", base.head, merged]);
  const needsGate = conflicts.length === 0 && (build || test);
  const gate = needsGate ? await output.during("Building and testing", () => runtime.gate(merged, base)) : undefined;
  const facts = {
    size: stat.replace(/^ /gm, "") || "No file changes.",
    conflicts: conflicts.map(({ path }) => path),
    gate,
    rewritten: gate?.rewritten ? await repository.differingPaths(tree, gate.rewritten) : [],
  };
  return { facts, merged };
}

async function askForReview(
  { agent, runtime }: PlanningContext,
  label: string,
  feature: FinishedFeature,
  merged: Commit,
): Promise<Opinion> {
  const { title, body, tasks, base } = feature;
  const values = {
    FEATURE_BRANCH: featureBranch(label),
    FEATURE_LABEL: `prd/${label}`,
    TARGET_BRANCH: base.name,
    PRD: quote(body && `# ${title}\n\n${body}`, 20_000, "markdown"),
    TASKS: quote(
      tasks.map((task) => `# ${task.id} ${task.title} (${task.state})\n\n${task.body}`).join("\n\n"),
      40_000,
    ),
    DIFF: quote(await runtime.repository.diff(base.head, merged, DIFF_LIMIT), Infinity, "diff"),
  };
  const call = { mode: "review-feature", activity: "Reviewing the whole", subject: label, values, commit: merged };
  return agent.ask({ ...call, role: "reviewer" }, ReviewAnswer, (opinion) => opinion);
}
