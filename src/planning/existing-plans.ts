/** Reads the PRDs that are filed already, to tell the agent about them and to check its drafts against them. */
import { readOwnDocument } from "../files.ts";
import { quote } from "../prompts/variables.ts";
import { refuseIfFaulty } from "./agent/answer.ts";
import type { PlanningContext } from "./context.ts";
import type { Prd, PrdChange } from "../model/prd.ts";
import { filingFaults, inFilingOrder } from "./prd/check.ts";
import { outlineOf } from "./prd/outline.ts";

export const VISION = "ralph/vision.md";

export interface ExistingPlans {
  planned: Prd[];
  /** Variables for the prompts. `CUTTING` is the guidance on how to split work into tasks. */
  values: { PLANNED: string; VISION: string; CUTTING: string };
  /** Checks the changes, and returns them in the order of filing. Throws `UnusableAnswer`. */
  accept: (changes: readonly PrdChange[]) => PrdChange[];
}

export async function readExistingPlans(context: PlanningContext): Promise<ExistingPlans> {
  const tracker = await context.tracker();
  const planned = await tracker.list();
  return {
    planned,
    values: {
      PLANNED: quote(outlineOf(planned.map((prd) => (prd.done ? { ...prd, tasks: [] } : prd))), 30_000),
      VISION: quote(await readOwnDocument(context.project.root, VISION), 16_000, "markdown"),
      CUTTING: context.agent.render("cutting"),
    },
    accept(changes) {
      refuseIfFaulty([...filingFaults(changes, planned), ...changes.flatMap((change) => tracker.objections(change))]);
      return inFilingOrder(changes);
    },
  };
}
