import { Command, Option } from "clipanion";
import { type Config, MOST_LANES } from "../../config/config.ts";
import { UserError } from "../../errors.ts";
import type { RunRequest } from "../../commands/run/run.ts";
import { type Preset, PRESETS, roundsOf } from "../../commands/run/rounds.ts";
import { chooseScope } from "../../providers/scope.ts";
import { CheckoutCommand } from "../command.ts";
import { agentChain, dollars, duration, issueNumber, oneOf, valueList, wholeNumber } from "../flags.ts";

const text = (names: string, description: string): string | undefined => Option.String(names, { description });
const toggle = (names: string, description: string): boolean => Option.Boolean(names, false, { description });

export class RunCommand extends CheckoutCommand {
  static override paths = [["run"]];
  static override usage = Command.Usage({
    description: "Work through GitHub issues, task files or one prompt",
    details: `
      Each task is implemented, tested, reviewed, fixed and merged, or left for you with a reason. After any stop, the
      same command carries on.

      It exits with 0 when everything is done, 1 on an error, 2 at a limit, and 3 when all that is left waits for you.
    `,
    examples: [
      ["Take one issue to a merge", "$0 run --issue 12"],
      ["Take three", "$0 run --issue 12 --issue 14,15"],
      ["Clear the backlog overnight", "$0 run --parallel 4 --timeout 8h"],
      ["Build the issues labelled prd/search into feat/search", "$0 run --label search"],
      ["Work through the PRDs in ralph/prds", "$0 run --local"],
      ["Get one thing done", '$0 run "Add a --verbose flag to the importer"'],
    ],
  });

  argument = Option.String({ name: "PROMPT|FILE", required: false });

  label = text("--label", "Work on this feature, and merge into feat/<label>");
  issues = Option.Array("--issue", { description: "Work on these issues alone: repeat it, or use commas" });
  local = toggle("--local", "Work on task files: those in ralph/prds, or FILE");
  tasks = Option.Array("--task", { description: "Work on these tasks of the task files alone, likewise" });
  once = toggle("--once", "Do just the next task");
  pr = toggle("--pr", "With --local and --label, open the feature's pull request at the end");
  watch = toggle("--watch", "Stay up, and pick up new work");
  dryRun = toggle("--dry-run", "Show what would be done, and change nothing");
  noMerge = toggle("--no-merge", "Leave approved changes for you to merge");
  parallel = text("--parallel", "Agent calls at once");

  maxIterations = text("-m,--max-iterations", "Stop after this many agent calls; 10 for a prompt");
  timeout = text("-t,--timeout", "Stop after this long, such as 8h");
  maxCost = text("--max-cost", "Stop once this many dollars are spent");

  agent = text("--agent", "The agent, or several with commas as a fallback chain");
  model = text("--model", "The agent's model");
  reviewer = text("--reviewer", "The agent that reviews");
  reviewerModel = text("--reviewer-model", "The reviewer's model");
  systemPrompt = text("--system-prompt", "Text for the agent's system prompt, or a file that holds it");
  systemPromptMode = text("--system-prompt-mode", "append (the default) or replace");

  promise = text("--promise", "The phrase with which the agent ends a prompt, in place of COMPLETE");
  preset = text("--preset", "Planned rounds for a prompt: quick, rapid, standard, thorough or long");
  devRounds = text("--dev-rounds", "Development rounds for a prompt");
  reviewRounds = text("--review-rounds", "Review rounds for a prompt; 0 skips the review");
  fresh = toggle("--fresh", "Start a prompt over; earlier work is kept on a branch");

  yes = toggle("-y,--yes", "Do not ask before the first run");
  stream = toggle("--stream", "Show the agent's text and tool use as it happens");
  json = toggle("--json", "Print events as JSON Lines");
  quiet = toggle("-q,--quiet", "Print only warnings and the summary");
  verbose = toggle("-v,--verbose", "Print every step");
  logLevel = text("--log-level", "debug, info, warn or error");

  async execute(): Promise<number> {
    const { argument, local, label, pr, fresh, json } = this;
    const issues = valueList("--issue", this.issues)?.flatMap((text) => issueNumber(text) ?? []);
    const tasks = valueList("--task", this.tasks);
    const mode = oneOf("--system-prompt-mode", this.systemPromptMode, ["append", "replace"]);
    const options = this.#options();
    const code = Promise.all([import("../../commands/run/policy.ts"), import("../../commands/run/system-prompt.ts")]);
    const [[{ checkPromptOptions }, { readSystemPrompt }], context] = await this.open(code, this.#settings());
    const scope = chooseScope({ argument, local, label, issues, tasks, pr, fresh }, context.project.config);
    checkPromptOptions(scope, options.promptOptions);
    if (options.watch && (scope.kind === "prompt" || this.once)) {
      throw new UserError("--watch waits for more tasks, and this run has just one.", "Drop --watch.");
    }
    const systemPrompt = await readSystemPrompt(context.io.cwd, this.systemPrompt, mode);

    if (this.dryRun) {
      const { showStatus } = await import("../../commands/status/status.ts");
      const { problems = [] } = await showStatus(context, { scope, json, dryRunOf: options.promptOptions });
      return problems.some(({ fatal }) => fatal) ? 1 : 0;
    }
    const { run } = await import("../../commands/run/run.ts");
    return run(context, { scope, systemPrompt, ...options });
  }

  #settings(): Partial<Config> {
    return {
      agent: agentChain(this.agent),
      model: this.model,
      reviewer: agentChain(this.reviewer),
      reviewerModel: this.reviewerModel,
      merge: this.noMerge ? false : undefined,
      parallel: wholeNumber("--parallel", this.parallel, 1, MOST_LANES),
    };
  }

  #options(): Omit<RunRequest, "scope" | "systemPrompt"> {
    const { watch, yes, json, stream, quiet, verbose } = this;
    if (quiet && verbose) throw new UserError("--quiet and --verbose contradict each other.", "Drop one of them.");
    const level = oneOf("--log-level", this.logLevel, ["debug", "info", "warn", "error"]);
    const rounds = roundsOf(
      oneOf("--preset", this.preset, Object.keys(PRESETS) as Preset[]),
      wholeNumber("--dev-rounds", this.devRounds, 1),
      wholeNumber("--review-rounds", this.reviewRounds, 0),
    );
    return {
      promptOptions: { promise: this.promise?.trim(), rounds },
      limits: {
        iterations: wholeNumber("--max-iterations", this.maxIterations, 1),
        dollars: dollars("--max-cost", this.maxCost),
        tasks: this.once ? 1 : undefined,
      },
      timeout: duration("--timeout", this.timeout),
      watch,
      yes,
      report: { json, stream, level: level ?? (verbose ? "debug" : quiet ? "warn" : "info") },
    };
  }
}
