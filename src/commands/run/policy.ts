/** Turns the user's settings and flags into the engine's policy and limits. */
import type { Config } from "../../config/config.ts";
import { UserError } from "../../errors.ts";
import type { RunLimits } from "../../engine/budget.ts";
import { COMPLETE } from "../../model/answer.ts";
import type { Policy } from "../../model/policy.ts";
import type { Source } from "../../model/ports/source.ts";
import type { Rounds } from "./rounds.ts";
import { forPromptsOnly, type Scope } from "../../providers/scope.ts";

const PROMPT_ITERATIONS = 10;

/** The flags that apply only to a run on a single prompt. */
export interface SinglePromptOptions {
  promise?: string;
  rounds?: Rounds;
}

export function checkPromptOptions(scope: Scope, { promise, rounds }: SinglePromptOptions): void {
  if (scope.kind !== "prompt" && promise !== undefined) throw forPromptsOnly("--promise");
  if (scope.kind !== "prompt" && rounds) throw forPromptsOnly("--preset, --dev-rounds or --review-rounds");
  if (promise === undefined) return;
  if (!promise || /[\r\n]|<\/?promise>/.test(promise) || ["CONTINUE", "BLOCKED", "STOP"].includes(promise)) {
    throw new UserError(
      `--promise cannot be "${promise}".`,
      "Give a phrase on one line, without the tags, other than CONTINUE, BLOCKED and STOP.",
    );
  }
}

export function policyOf(
  config: Config,
  scope: Scope,
  source: Source,
  { promise, rounds }: SinglePromptOptions,
): Policy {
  const review = source.bot ? config.review : "comments";
  return {
    review: rounds?.review === 0 ? "none" : review,
    merge: config.merge,
    revert: config.revert,
    protect: config.protect,
    needsChecks: source.ci !== undefined && config.test === undefined,
    gate: { build: config.build, test: config.test, testFiles: config.testFiles },
    maxFixRounds: rounds?.review || config.maxFixRounds,
    checksTimeout: config.checksTimeout,
    poll: config.poll,
    lanes: config.parallel,
    promise: scope.kind === "prompt" ? (promise ?? COMPLETE) : undefined,
    plannedRounds: rounds?.development,
  };
}

/** A run on a prompt has no backlog that runs out, so its agent calls are capped unless it has planned rounds. */
export const limitsOf = (scope: Scope, { rounds }: SinglePromptOptions, given: RunLimits): RunLimits => ({
  ...given,
  iterations: given.iterations ?? (scope.kind === "prompt" && !rounds ? PROMPT_ITERATIONS : undefined),
});
