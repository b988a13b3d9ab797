/** A proposal is everything that a planning command would write. This file also shows it to the user. */
import { structuredPatch } from "diff";
import * as z from "zod";
import { count } from "../text/units.ts";
import { PrdChange, touchedTasks } from "../model/prd.ts";
import { prdHeading, countPrdsAndTasks, taskHeading } from "./prd/outline.ts";
import type { OutputLine } from "./output.ts";

const FileChange = z.object({ path: z.string(), old: z.string().optional(), text: z.string() });

export const Proposal = z.object({ files: z.array(FileChange), prds: z.array(PrdChange) });
export type Proposal = z.infer<typeof Proposal>;

/** A file, a PRD or a task. */
interface ProposalPart {
  heading: string;
  text: string;
}

function partsOf({ files, prds }: Proposal): { old?: ProposalPart; part: ProposalPart }[] {
  const pairs = [
    ...files.map(({ path, old, text }) => ({
      old: old === undefined ? undefined : { heading: path, text: old },
      part: { heading: path, text },
    })),
    ...prds.flatMap((change) => [
      {
        old: change.old && { heading: prdHeading(change.old), text: change.old.body },
        part: { heading: prdHeading(change.prd), text: change.prd.body },
      },
      ...touchedTasks(change).map(({ old, task }) => ({
        old: old && { heading: taskHeading(old), text: old.body },
        part: { heading: taskHeading(task), text: task.body },
      })),
    ]),
  ];
  return pairs.filter(({ old, part }) => old?.heading !== part.heading || old.text.trim() !== part.text.trim());
}

export const isEmpty = (proposal: Proposal): boolean => partsOf(proposal).length === 0;

const MARKS: Record<string, Omit<OutputLine, "text">> = {
  "+": { margin: "+ ", format: "green" },
  "-": { margin: "- ", format: "red" },
};

function difference(old: string, text: string): OutputLine[] {
  const { hunks } = structuredPatch("", "", `${old.trim()}\n`, `${text.trim()}\n`, "", "", { context: 2 });
  return hunks.flatMap(({ lines }, index): OutputLine[] => [
    ...(index > 0 ? [{ text: "…", margin: "  " }] : []),
    ...lines.map((line) => ({ text: line.slice(1), margin: "  ", ...MARKS[line.charAt(0)] })),
  ]);
}

/** Shows new parts in full, and changed parts as a diff. */
export const proposalLines = (proposal: Proposal): OutputLine[] =>
  partsOf(proposal).flatMap(({ old, part }): OutputLine[] => [
    { text: "" },
    { text: part.heading, format: "bold" },
    ...(old && old.heading !== part.heading ? [{ text: `was: ${old.heading}`, format: "dim" } as const] : []),
    ...(old ? difference(old.text, part.text) : [{ text: part.text.trim(), margin: "  " }]),
  ]);

/** For example, `write AGENTS.md and file 2 PRDs with 9 tasks in acme/app`. */
export function summarizeProposal({ files, prds }: Proposal, place: string): string {
  const added = prds.filter(({ old }) => !old).map(({ prd }) => prd);
  const updates = prds.flatMap((change) => {
    const tasks = touchedTasks(change).length;
    return change.old ? [`update ${change.old.id}${tasks > 0 ? ` with ${count(tasks, "task")}` : ""} in ${place}`] : [];
  });
  return new Intl.ListFormat("en-GB").format([
    ...files.map(({ path }) => `write ${path}`),
    ...(added.length > 0 ? [`file ${countPrdsAndTasks(added)} in ${place}`] : []),
    ...updates,
  ]);
}
