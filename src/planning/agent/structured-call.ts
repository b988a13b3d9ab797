import type * as z from "zod";
import type { Project } from "../../config/project.ts";
import { UserError } from "../../errors.ts";
import { resolveCommit } from "../../git/commits.ts";
import { addCost, type Cost, costOf, noCost, oneCall } from "../../journal/cost.ts";
import type { AgentCall } from "../../model/ports/agent.ts";
import type { Commit } from "../../model/task.ts";
import type { Modes } from "../../prompts/modes.ts";
import { printable } from "../../text/inert.ts";
import type { PlanningOutput } from "../output.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { correctionPrompt, answerFormatPrompt, readAnswer, UnusableAnswer } from "./answer.ts";

/** One read-only call of a mode. */
export interface StructuredCall {
  mode: string;
  /** What the user sees meanwhile: `Planning the next area`. */
  activity: string;
  /** The agent gets this as `RALPH_TASK`. */
  subject: string;
  values: object;
  /** The commit that the agent's worktree holds. By default, the checkout's last commit. */
  commit?: Commit;
  role?: AgentCall["role"];
}

interface StructuredAgentOptions {
  project: Project;
  modes: Modes;
  /** The variables that every mode gets. */
  values: object;
  runtime: Runtime;
  output: PlanningOutput;
  signal: AbortSignal;
}

/** Calls the agent read-only, and checks its answer against a schema. */
export class StructuredAgent {
  cost: Cost = noCost;

  constructor(private readonly options: StructuredAgentOptions) {}

  render(mode: string, values: object = {}): string {
    return this.options.modes.render(mode, { ...this.options.values, ...values }).trim();
  }

  /** `use` turns an answer that fits `shape` into the result. After an `UnusableAnswer`, the agent gets one more try. */
  async ask<Answer, Result>(
    call: StructuredCall,
    shape: z.ZodType<Answer>,
    use: (answer: Answer) => Result | Promise<Result>,
  ): Promise<Result> {
    const { project, output } = this.options;
    const clean = (text: string): string => project.secrets.redact(printable(text));
    const parts = [this.render(call.mode, call.values), answerFormatPrompt(shape)];
    for (let isRetry = false; ; isRetry = true) {
      const message = await this.#call(call, parts.join("\n\n"));
      try {
        return await use(readAnswer(message, shape, clean));
      } catch (error) {
        if (!(error instanceof UnusableAnswer)) throw error;
        if (isRetry) {
          throw new UserError(
            `The agent's answer could not be used, twice:\n${error.message}`,
            "Nothing was written. Run the same command again, perhaps with another --model or --agent.",
          );
        }
        output.notice(`The agent's answer could not be used, so it gets one more try. ${error.message}`);
        parts.push(correctionPrompt(message, error));
      }
    }
  }

  async #call({ mode, activity, subject, commit, role = "author" }: StructuredCall, prompt: string): Promise<string> {
    const { project, runtime, output, signal } = this.options;
    const answer = await output.during(activity, async (report) => {
      const agent = await runtime.agent();
      return runtime.inWorktree(commit ?? (await resolveCommit(runtime.git, "HEAD")), ({ path }) => {
        this.cost = addCost(this.cost, oneCall);
        return agent.call({
          mode,
          task: subject,
          role,
          readOnly: true,
          prompt: project.secrets.redact(prompt),
          cwd: path,
          signal,
          onAction: ({ kind, text }) => kind === "tool" && report(text),
          onUsage: (_agent, usage) => (this.cost = addCost(this.cost, costOf(usage))),
        });
      });
    });
    if (answer.kind === "answered") return answer.message;
    throw new UserError(answer.why, "Nothing was written. Run the same command again to carry on from here.");
  }
}
