import { z } from "zod";
import { fold } from "../../providers/local/formats/plan.ts";
import { refuse } from "../agent/answer.ts";
import { Suggestion } from "../agent/schemas.ts";
import type { Desk } from "../context.ts";
import { Notebook } from "../draft-store.ts";
import { whole } from "../prompt-limit.ts";
import type { Line } from "../output.ts";
import { survey } from "../existing-plans.ts";
import { newFeature } from "./new.ts";

export const SUGGESTIONS = 5;

/** Proposes work, and takes the chosen proposal on to `new`. The list is kept until one of it is filed. */
export async function suggest(desk: Desk, { context, pick }: { context?: string; pick?: number }): Promise<void> {
  const notebook = await Notebook.open(desk, ["suggest"], context);
  if (notebook.notes.suggestions.length === 0) {
    await notebook.write({ suggestions: await propose(desk, notebook.notes.brief) });
  }
  const { suggestions } = notebook.notes;
  desk.screen.print(...suggestions.flatMap(linesOf), "");
  const chosen = suggestions[(pick ?? (await choose(desk, suggestions))) - 1];
  if (!chosen) return desk.screen.print("The list is kept: ralph suggest --pick N takes one on.");
  const { slug, title, why, evidence } = chosen;
  if (await newFeature(desk, slug, `${title}\n\n${why}\n\nSee ${evidence.join(", ")}.`)) await notebook.discard();
}

async function propose(desk: Desk, context: string): Promise<Suggestion[]> {
  const { planned, values } = await survey(desk);
  const inquiry = {
    mode: "suggest",
    activity: "Looking for what is worth doing",
    subject: "suggest",
    values: { ...values, IDEA: whole("--context", context, "markdown") },
  };
  const shape = z.object({ suggestions: z.array(Suggestion).length(SUGGESTIONS).describe("The best first") });
  return desk.advisor.ask(inquiry, shape, async ({ suggestions }) => {
    const taken = suggestions.filter(({ slug }) => planned.some((prd) => fold(prd.slug) === slug));
    const invented = await missingPaths(desk, suggestions);
    refuse([
      ...taken.map(({ slug }) => `A PRD has the slug "${slug}" already.`),
      ...invented.map((path) => `The evidence "${path}" is no path in the repository.`),
    ]);
    return suggestions;
  });
}

async function missingPaths({ git }: Desk, suggestions: readonly Suggestion[]): Promise<string[]> {
  const paths = suggestions.flatMap(({ evidence }) => evidence.map((place) => place.replace(/:\d[\d,:–-]*$/, "")));
  const input = paths.map((path) => `HEAD:${path}\n`).join("");
  const kinds = (await git.attempt(["cat-file", "--batch-check=%(objecttype)"], { input })).stdout.split("\n");
  return [...new Set(paths.filter((_, index) => kinds[index] !== "blob" && kinds[index] !== "tree"))];
}

const linesOf = ({ title, size, why, evidence }: Suggestion, index: number): Line[] => [
  { text: "" },
  { text: `${index + 1}. ${title} (${size})`, format: "bold" },
  { text: why, margin: "   " },
  { text: evidence.join(", "), margin: "   ", format: "dim" },
];

/** Counts from 1, and 0 is none of them. */
async function choose({ asker, attended, dryRun }: Desk, suggestions: readonly Suggestion[]): Promise<number> {
  if (dryRun) return 0;
  if (!attended) return 1;
  const choices = suggestions.map(({ title }, index) => ({ value: `${index + 1}`, label: `${index + 1}. ${title}` }));
  const none = { value: "0", label: "None for now" };
  return Number(
    await asker.select({ message: "Which one shall be planned?", flag: "--pick", choices: [...choices, none] }),
  );
}
