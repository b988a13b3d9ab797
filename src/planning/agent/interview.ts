/** Rounds of questions that end in a draft. An agent remembers nothing between calls, so each prompt repeats the earlier rounds. */
import * as z from "zod";
import { UserError } from "../../errors.ts";
import { quote } from "../../prompts/variables.ts";
import type { PlanningContext } from "../context.ts";
import type { DraftingContext } from "../draft-store.ts";
import type { Proposal } from "../proposal.ts";
import type { StructuredCall } from "./structured-call.ts";
import { UnusableAnswer } from "./answer.ts";
import { InterviewQuestion } from "./schemas.ts";

const MAX_ROUNDS = 3;
const LET_AGENT_DECIDE = "You decide.";

interface Interview<Draft> extends StructuredCall {
  shape: z.ZodType<Draft>;
  /** Throws `UnusableAnswer` if the draft cannot be filed. */
  toProposal(draft: Draft): Proposal;
  /** Without a terminal the agent normally guesses. With this set it may ask, and the command then fails with its questions. */
  failIfUnclear?: boolean;
}

export async function interview<Draft>(context: DraftingContext, options: Interview<Draft>): Promise<Proposal> {
  for (;;) {
    if (context.attended) await askPending(context);
    const { rounds, answers, findings, draft, feedback } = context.draftStore.saved;
    const mayAsk = (context.attended || options.failIfUnclear === true) && rounds < MAX_ROUNDS && draft === undefined;
    const INTERVIEW = context.agent.render("interview", {
      MAY_ASK: mayAsk,
      ROUNDS_LEFT: MAX_ROUNDS - rounds,
      NOTES: quote(findings, 8000),
      ANSWERS: quote(answers.map(({ question, answer }) => `Q: ${question}\nA: ${answer}`).join("\n\n"), 30_000),
      DRAFT: quote(draft, 120_000, "json"),
      FEEDBACK: quote(feedback, 10_000),
    });
    const activity =
      mayAsk && rounds > 0 ? "Thinking your answers over" : mayAsk ? "Reading the project" : options.activity;
    const call = { ...options, activity, values: { ...options.values, INTERVIEW } };
    const shape: z.ZodType<InterviewReply<Draft>> = mayAsk
      ? questionsOrDraft(options.shape)
      : z.object({ draft: options.shape });

    const reply = await context.agent.ask(call, shape, (answer) => {
      if (answer.questions?.length) return { ...answer, proposal: undefined };
      if (answer.draft === undefined) throw new UnusableAnswer(["It has neither questions nor a draft."]);
      return { ...answer, proposal: options.toProposal(answer.draft) };
    });
    if (reply.proposal) {
      await context.draftStore.write({ draft: JSON.stringify(reply.draft), questions: [] });
      return reply.proposal;
    }
    const { questions = [], notes = findings } = reply;
    if (!context.attended) throw unclear(questions);
    await context.draftStore.write({ questions, findings: notes, rounds: rounds + 1 });
  }
}

interface InterviewReply<Draft> {
  notes?: string;
  questions?: InterviewQuestion[];
  draft?: Draft;
}

const questionsOrDraft = <Draft>(draft: z.ZodType<Draft>): z.ZodType<InterviewReply<Draft>> =>
  z.object({
    notes: z.string().optional().describe("With questions: what you have learned of the code, for your next call"),
    questions: z.array(InterviewQuestion).max(6).optional().describe("Give either this or draft"),
    draft: draft.optional(),
  });

const unclear = (questions: readonly InterviewQuestion[]): UserError =>
  new UserError(
    `The request is unclear, and there is nobody to ask:\n${questions.map(({ question }) => `- ${question}`).join("\n")}`,
    "Put the answers into the request, or run this in a terminal without --yes.",
  );

/** Asks the agent's open questions, and saves each answer at once. */
async function askPending(context: DraftingContext): Promise<void> {
  const { questions } = context.draftStore.saved;
  for (const [index, question] of questions.entries()) {
    const answer = await answerTo(context, question, questions.length > 1 ? ` (${index + 1}/${questions.length})` : "");
    if (answer === undefined) return context.draftStore.write({ questions: [], rounds: MAX_ROUNDS });
    const answers = [...context.draftStore.saved.answers, { question: question.question, answer }];
    await context.draftStore.write({ answers, questions: questions.slice(index + 1) });
  }
}

/** Undefined if the user wants no more questions. */
async function answerTo(
  { asker }: PlanningContext,
  { question, why, options }: InterviewQuestion,
  counter: string,
): Promise<string | undefined> {
  const flag = "--yes";
  const message = `${question}${counter}${why ? `\n${why}` : ""}`;
  const typed = async (prompt: string): Promise<string> =>
    (await asker.text({ message: prompt, flag, placeholder: "Leave empty to let the agent decide" })) ||
    LET_AGENT_DECIDE;
  if (options.length === 0) return typed(message);

  const choices = [
    ...options.map((label, index) => ({ value: `${index}`, label, hint: index === 0 ? "recommended" : undefined })),
    { value: "other", label: "Something else…" },
    { value: "enough", label: "No more questions", hint: "the agent decides the rest" },
  ];
  const choice = await asker.select({ message, flag, choices });
  if (choice === "enough") return undefined;
  return options[Number(choice)] ?? typed("Your answer");
}

/** Returns the user's description of what they want, and asks for it if `--context` gave none. */
export async function askForBrief(context: DraftingContext, message: string): Promise<string> {
  const { brief, rounds, draft } = context.draftStore.saved;
  // Nobody should type an answer only to learn that the agent is not installed.
  await context.runtime.agent();
  if (context.attended && !brief && rounds === 0 && draft === undefined) {
    const placeholder = "A sentence or two. The agent asks about the rest.";
    await context.draftStore.write({ brief: await context.asker.text({ message, flag: "--context", placeholder }) });
  }
  return context.draftStore.saved.brief;
}
