import * as z from "zod";
import { fold } from "../../text/names.ts";
import { refuseIfFaulty } from "../agent/answer.ts";
import { Suggestion } from "../agent/schemas.ts";
import type { PlanningContext } from "../context.ts";
import { openDraft } from "../draft-store.ts";
import { quoteInFull } from "../prompt-limit.ts";
import type { OutputLine } from "../output.ts";
import { readExistingPlans } from "../existing-plans.ts";
import { newFeature } from "./new.ts";

export const SUGGESTIONS = 5;

/** Suggests features, and plans the chosen one as `ralph new` would. The list is kept until one is filed. */
export async function suggest(
  planning: PlanningContext,
  { brief, pick }: { brief?: string; pick?: number },
): Promise<void> {
  const context = await openDraft(planning, ["suggest"], brief);
  const { draftStore, output } = context;
  if (draftStore.saved.suggestions.length === 0) {
    await draftStore.write({ suggestions: await propose(context, draftStore.saved.brief) });
  }
  const { suggestions } = draftStore.saved;
  output.print(...suggestions.flatMap(suggestionLines), "");
  const chosen = suggestions[(pick ?? (await choose(context, suggestions))) - 1];
  if (!chosen) return output.print("The list is kept: ralph suggest --pick N plans one of them.");
  const { slug, title, why, evidence } = chosen;
  if (await newFeature(context, slug, `${title}\n\n${why}\n\nSee ${evidence.join(", ")}.`)) await draftStore.discard();
}

async function propose(context: PlanningContext, brief: string): Promise<Suggestion[]> {
  const { planned, values } = await readExistingPlans(context);
  const call = {
    mode: "suggest",
    activity: "Looking for what is worth doing",
    subject: "suggest",
    values: { ...values, IDEA: quoteInFull("--context", brief) },
  };
  const shape = z.object({ suggestions: z.array(Suggestion).length(SUGGESTIONS).describe("The best first") });
  return context.agent.ask(call, shape, async ({ suggestions }) => {
    const taken = suggestions.filter(({ slug }) => planned.some((prd) => fold(prd.slug) === slug));
    const invented = await missingPaths(context, suggestions);
    refuseIfFaulty([
      ...taken.map(({ slug }) => `A PRD has the slug "${slug}" already.`),
      ...invented.map((path) => `The evidence "${path}" is no path in the repository.`),
    ]);
    return suggestions;
  });
}

async function missingPaths({ git }: PlanningContext, suggestions: readonly Suggestion[]): Promise<string[]> {
  const paths = suggestions.flatMap(({ evidence }) => evidence.map((place) => place.replace(/:\d[\d,:–-]*$/, "")));
  const input = paths.map((path) => `HEAD:${path}\n`).join("");
  const kinds = (await git.attempt(["cat-file", "--batch-check=%(objecttype)"], { input })).stdout.split("\n");
  return [...new Set(paths.filter((_, index) => kinds[index] !== "blob" && kinds[index] !== "tree"))];
}

const suggestionLines = ({ title, size, why, evidence }: Suggestion, index: number): OutputLine[] => [
  { text: "" },
  { text: `${index + 1}. ${title} (${size})`, format: "bold" },
  { text: why, margin: "   " },
  { text: evidence.join(", "), margin: "   ", format: "dim" },
];

/** Returns the number of the chosen suggestion, counted from 1, or 0 for none. */
async function choose(
  { asker, attended, dryRun }: PlanningContext,
  suggestions: readonly Suggestion[],
): Promise<number> {
  if (dryRun) return 0;
  if (!attended) return 1;
  const choices = suggestions.map(({ title }, index) => ({ value: `${index + 1}`, label: `${index + 1}. ${title}` }));
  const none = { value: "0", label: "None for now" };
  return Number(
    await asker.select({ message: "Which one shall be planned?", flag: "--pick", choices: [...choices, none] }),
  );
}
