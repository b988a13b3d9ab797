import type { Escalation } from "../../../model/progress.ts";
import type { Brief } from "../../../model/task.ts";
import { oneLine } from "../../../text/bound.ts";
import type { TaskRecord } from "./records.ts";
import type { Site } from "./context.ts";

export const tell = ({ why, details }: Escalation): string => `${why}\n\n${details}`.trim();

/** With the start of the details, such as the agent's question, as there is no pull request to read them on. */
export const reasonFor = ({ why, details }: Escalation): string => `${why} ${oneLine(details, 200)}`.trim();

export async function recordEscalation(
  { records }: Site,
  key: string,
  escalation: Escalation,
  holds?: string,
): Promise<void> {
  await records.update(key, () => ({ escalation: { ...escalation, holds } }));
  await records.addNote(key, { kind: "escalation", id: escalation.id, text: tell(escalation) });
}

/** Tells the next agent why the last one was stopped. */
export const commentsOn = ({ escalation }: TaskRecord): Brief["comments"] =>
  escalation ? [{ author: "Ralph", text: `An earlier attempt was stopped. ${tell(escalation)}` }] : [];
