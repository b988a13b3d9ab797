/**
 * A task's pull request as text. Its body is the description, then Ralph's footer, then a hidden record by which any
 * machine can tell what a person has edited since.
 */
import type { CurrentDescription, Description } from "../../../model/description.ts";
import type { Basis, Task } from "../../../model/task.ts";
import { COMMIT_BODY_LIMIT } from "../../../text/commit-message.ts";
import { fromInertMarkdown } from "../../../text/inert.ts";
import { fingerprint } from "../../../text/names.ts";
import { withLineFeeds } from "../../../text/parse.ts";
import { paragraphs, type Wording } from "../../shared/comment-wording.ts";
import { asShown } from "../../shared/hidden-text.ts";
import { isWipTitle } from "../../shared/do-not-merge.ts";
import { FOOTER, PULL_MARKER, pullMarker, readPullMarker } from "../../shared/markers.ts";
import { withoutMarkup } from "./pull-template.ts";

export interface PullText {
  title: string;
  body: string;
}

/** A task with the text of its issue. */
type TaskWithText = Task & { body: string };

/** This limit leaves room in GitHub's 65,536 characters for the evidence and the record. */
const DESCRIPTION_LIMIT = 30_000;
/** A pull request that an earlier release opened has no marker above its footer. */
const FOOTER_START = new RegExp(`${FOOTER}|^Closes #\\d+\\s*^---|<!-- RALPH-BASIS`, "m");

const fingerprintOf = (text: string): string => fingerprint(withLineFeeds(text).trim());

function split(body: string): { shown: string; footer: string } {
  const at = FOOTER_START.exec(body)?.index ?? body.length;
  return { shown: body.slice(0, at), footer: body.slice(at) };
}

/** An agent's title that reads as "work in progress" would hold its own pull request, so the task's replaces it. */
function titleFor(wording: Wording, task: TaskWithText, title: string): string {
  return wording.title(isWipTitle(title, `${task.title}\n${task.body}`) ? task.title : title) || `Issue ${task.id}`;
}

/** `shown` is the visible description. `message` is the body of the commit that lands, if that is another text. */
function render(wording: Wording, { body, text }: Omit<Description, "title">): { shown: string; message?: string } {
  if (text === undefined) return { shown: wording.markdown(body, DESCRIPTION_LIMIT) };
  return {
    shown: wording.markdown(withoutMarkup(text), DESCRIPTION_LIMIT),
    message: wording.markdown(body, COMMIT_BODY_LIMIT),
  };
}

function footerOf({ name }: Task, evidence: string, { reversal }: Partial<Basis> = {}): string {
  if (!reversal) {
    const steering =
      "Ralph tests, reviews and merges this. To ask for a change, leave a review or a comment that starts with `/ralph`.";
    return paragraphs(`Closes ${name}`, "---", evidence, steering);
  }
  return paragraphs(
    reversal.kind === "revert"
      ? `Reverts #${reversal.number}. Once this is merged, ${name} is open again.`
      : `Restores #${reversal.number}. Closes ${name}`,
    "---",
    "Ralph made this with git alone, and merges it once the gate and the checks pass. To prevent that, close it.",
  );
}

export function newPullText(
  wording: Wording,
  task: TaskWithText,
  description: Description & { evidence?: string },
  basis?: Basis,
): PullText {
  const title = titleFor(wording, task, description.title);
  const { shown, message } = render(wording, description);
  const written = { title: fingerprintOf(title), text: fingerprintOf(shown), message };
  const footer = footerOf(task, wording.evidence(description.evidence), basis);
  return { title, body: paragraphs(shown, FOOTER, footer, pullMarker({ head: task.branch.head, basis, written })) };
}

export function readPullText({ title, body }: PullText): CurrentDescription {
  const { written } = readPullMarker(body) ?? {};
  const { shown } = split(body);
  const text = fromInertMarkdown(asShown(shown)).trim();
  const locked: CurrentDescription["locked"] = [];
  if (written?.title !== fingerprintOf(title)) locked.push("title");
  if (written?.text !== fingerprintOf(shown)) locked.push("text");
  if (written?.message !== undefined) return { title, body: fromInertMarkdown(written.message), text, locked };
  return { title, body: text, locked: locked.includes("text") ? [...locked, "body"] : locked };
}

/** Replaces the given parts of the pull request, except those that a person has edited. All else stays as it is. */
export function editedPullText(
  wording: Wording,
  task: TaskWithText,
  pull: PullText,
  parts: Partial<Description>,
): PullText {
  const record = readPullMarker(pull.body);
  if (!record?.written) return pull;
  const current = readPullText(pull);
  const unlessLocked = (part: keyof Description): string | undefined =>
    current.locked.includes(part) ? undefined : parts[part];
  const [newTitle, newBody, newText] = [unlessLocked("title"), unlessLocked("body"), unlessLocked("text")];
  const title = newTitle === undefined ? pull.title : titleFor(wording, task, newTitle);
  const { shown, message } = render(wording, { body: newBody ?? current.body, text: newText ?? current.text });
  const replacesShown = newText !== undefined || (newBody !== undefined && current.text === undefined);
  const written = {
    title: newTitle === undefined ? record.written.title : fingerprintOf(title),
    text: replacesShown ? fingerprintOf(shown) : record.written.text,
    message,
  };
  const body = replacesShown ? paragraphs(shown, split(pull.body).footer) : pull.body;
  return { title, body: body.replace(PULL_MARKER, () => pullMarker({ ...record, written })) };
}
