import type { Escalation } from "../../../model/progress.ts";
import type { Brief, Hold } from "../../../model/task.ts";
import { oneLine } from "../../../text/bound.ts";
import type { TaskRecord } from "./records.ts";
import type { LocalContext } from "./context.ts";

export const escalationText = ({ why, details }: Escalation): string => `${why}\n\n${details}`.trim();

/** No pull request shows the details, so the hold has them: a question whole, and the start of anything else. */
export const holdOfEscalation = ({ why, details, purpose }: Escalation, next: string): Hold =>
  purpose === "question" && details
    ? { kind: "person", why, next, question: details }
    : { kind: "person", why: `${why} ${oneLine(details, 200)}`.trim(), next };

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
