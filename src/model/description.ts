/** How a change is described as a whole, while each call reports only on its own part. */
import * as z from "zod";
import { oneLine } from "../text/bound.ts";
import { fromInertMarkdown, inertText } from "../text/inert.ts";
import { type AgentReport, readAuthorMessage } from "./answer.ts";

export interface Description {
  /** The pull request's title, and the subject of the commit that lands. */
  title: string;
  /** The body of the commit that lands. */
  body: string;
  /** The pull request's description, where that is more than `body`. */
  text?: string;
}

const PARTS = ["title", "body", "text"] as const;

/** An open change's description. `locked` lists the parts that a person has written, which Ralph never replaces. */
export type CurrentDescription = Description & { locked: (keyof Description)[] };

/** What the calls so far have said of the whole change. Once the change is open, it holds only what is to be replaced. */
export const DescriptionDraft = z.object({
  /** The first `Subject:`. */
  subject: z.string().optional(),
  title: z.string().optional(),
  body: z.string().optional(),
  text: z.string().optional(),
  /** A call has finished the work, so later ones are retries, whose reports do not describe the change. */
  complete: z.boolean().optional(),
  /** A commit hook has refused a message that was made from this. */
  refused: z.boolean().optional(),
});
export type DescriptionDraft = z.infer<typeof DescriptionDraft>;

/** The draft after an implementing call, which `changed` the files or did not. */
export function afterImplementing(draft: DescriptionDraft, report: AgentReport, changed: boolean): DescriptionDraft {
  // The message of a blocked call is a question.
  if (report.signal === "blocked" || !report.text) return draft;
  const said = readAuthorMessage(report.text);
  const adds = !draft.body || (changed && !draft.complete);
  return {
    ...draft,
    subject: draft.subject ?? said.subject,
    title: said.title ?? draft.title,
    body: said.commitBody ?? (adds ? `${draft.body ?? ""}\n\n${said.body}`.trim() : draft.body),
    text: said.description ?? draft.text,
    complete: draft.complete === true || report.signal !== "continue",
  };
}

/** Forgets what the next call must write again. It is usually the subject that a hook refuses, so the body gets a second try. */
export function afterRefusedMessage({ body, text, complete, refused }: DescriptionDraft): DescriptionDraft {
  return { body: refused ? undefined : body, text, complete, refused: true };
}

const comparable = (text = ""): string => oneLine(fromInertMarkdown(inertText(text)), Infinity);

/** The parts of an open change's description to replace, after a further call on it. Undefined if there are none. */
export function afterFixing(
  draft: DescriptionDraft,
  report: AgentReport,
  current: CurrentDescription | undefined,
): Partial<Description> | undefined {
  const { title = draft.title, commitBody = draft.body, description = draft.text } = readAuthorMessage(report.text);
  const wanted = { title, body: commitBody, text: description };
  const replaced = PARTS.filter(
    (part) =>
      wanted[part] && !current?.locked.includes(part) && comparable(wanted[part]) !== comparable(current?.[part]),
  );
  return replaced.length > 0 ? Object.fromEntries(replaced.map((part) => [part, wanted[part]])) : undefined;
}

export const toDescription = (draft: DescriptionDraft, fallbackTitle: string): Description => ({
  title: draft.title ?? draft.subject ?? fallbackTitle,
  body: draft.body ?? "",
  text: draft.text,
});
