import type { Escalation } from "../../../model/progress.ts";
import type { Brief } from "../../../model/task.ts";
import { oneLine } from "../../../text/bound.ts";
import type { TaskRecord } from "./records.ts";
import type { LocalContext } from "./context.ts";

export const escalationText = ({ why, details }: Escalation): string => `${why}\n\n${details}`.trim();

/** Includes the start of the details, such as the agent's question, since no pull request shows them. */
export const escalationSummary = ({ why, details }: Escalation): string => `${why} ${oneLine(details, 200)}`.trim();

export async function recordEscalation(
  { records }: LocalContext,
  key: string,
  escalation: Escalation,
  holds?: string,
): Promise<void> {
  await records.update(key, () => ({ escalation: { ...escalation, holds } }));
  await records.addNote(key, { kind: "escalation", id: escalation.id, text: escalationText(escalation) });
}

/** Tells the next agent why the last one was stopped. */
export const escalationComments = ({ escalation }: TaskRecord): Brief["comments"] =>
  escalation ? [{ role: "ralph", text: `An earlier attempt was stopped. ${escalationText(escalation)}` }] : [];
