/** Which comments on a task reach the agent, and whether Ralph still waits for an answer. */
import type { Note, TaskComment } from "../../../model/task.ts";
import { count } from "../../../text/units.ts";
import { asShown } from "../../shared/hidden-text.ts";
import { ADMITTED, BLOCKED, sameName } from "../../shared/labels.ts";
import { readMarker } from "../../shared/markers.ts";
import { allCommentsOn, type Comment, type Issue, type IssueDetails, type Login } from "../read/types.ts";
import { type ActiveEscalation, activeEscalation, commandsIn, withoutCommand } from "./maintainer-comments.ts";
import { isWrittenBy, type Trust } from "./maintainers.ts";

type Discussed = Pick<IssueDetails, "issue" | "history" | "pull">;

export interface Conversation {
  comments: TaskComment[];
  withheld: string[];
  /** The times at which a maintainer's change of labels admitted the comments of the stranger who opened the issue. */
  admissions: number[];
  escalation?: ActiveEscalation;
}

interface ConversationFacts {
  trust: Trust;
  /** The token's account. */
  viewer: Login;
  hasDependencies: boolean;
}

/** Whether the account is a person whom a mention reaches. Every deleted account is called `ghost`. */
export const isPerson = (login: Login): boolean => login !== "ghost" && !login.endsWith("[bot]");

function escalationOn({ history, pull }: Discussed, trust: Trust, time?: number): ActiveEscalation | undefined {
  const threads = [history.comments, pull?.comments ?? []];
  return activeEscalation({ threads, unlabelled: history.unlabelled }, BLOCKED, trust, time);
}

/** The times at which a maintainer added `ralph` or removed `blocked`. */
function admissionsOf(details: Discussed, { trust, viewer, hasDependencies }: ConversationFacts): number[] {
  const { labelled, unlabelled } = details.history;
  // Ralph also removes `blocked`, perhaps under a maintainer's account. That admits nothing, since no person read it.
  const mayBeRalphs = (at: number): boolean => {
    const escalation = escalationOn(details, trust, at);
    return escalation ? escalation.answeredBy !== undefined : hasDependencies;
  };
  return [
    ...labelled.filter(({ label }) => sameName(label, ADMITTED)),
    ...unlabelled.filter(({ label, by, at }) => sameName(label, BLOCKED) && !(sameName(by, viewer) && mayBeRalphs(at))),
  ].flatMap(({ by, at }) => (trust.isMaintainer(by) ? at : []));
}

function describeWithheld({ author }: Issue, fromReporter: number, fromStrangers: number): string[] {
  const until = "until a maintainer comments `/ralph`";
  return [
    fromReporter > 0 && `Withheld ${until}: ${count(fromReporter, "comment")} by ${author}, who opened the issue.`,
    fromStrangers > 0 && `Withheld: ${count(fromStrangers, "comment")} by accounts that are not maintainers.`,
  ].filter((sentence) => sentence !== false);
}

/** An agent runs only while the task is not held, so any hold that it reads of has been lifted. */
const textForAgent = (note: Note): string =>
  note.kind === "escalation" && note.purpose === "hold"
    ? `${note.text}\n\nThat hold has been lifted since.`
    : note.text;

export function conversationOf(details: Discussed, facts: ConversationFacts): Conversation {
  const { issue, history, pull } = details;
  const { trust } = facts;
  const reporter = isPerson(issue.author) && !trust.isMaintainer(issue.author) ? issue.author : undefined;
  const admissions = reporter ? admissionsOf(details, facts) : [];
  const openPull = pull?.closed ? undefined : pull;
  // Maintainers' words on the pull request reach the agent as its notes, and bots there only report on the build.
  const isOutsider = (comment: Comment): boolean => !trust.acceptsMarker(comment) && !comment.by.endsWith("[bot]");
  const all = [...history.comments, ...(openPull?.comments.filter(isOutsider) ?? [])].sort((a, b) => a.at - b.at);
  const commands = commandsIn([...history.comments, ...(pull?.comments ?? [])], trust);
  const admittedAt = Math.max(0, ...admissions, ...commands.map(({ at }) => at));

  // Within one second, only the order of the issue's own comments shows what came first.
  const aboveCommand = history.comments.slice(0, history.comments.findLastIndex((each) => commands.includes(each)) + 1);
  const wasSeen = (comment: Comment): boolean =>
    (comment.editedAt ?? comment.at) < admittedAt || (!comment.editedAt && aboveCommand.includes(comment));

  const comments: TaskComment[] = [];
  const inReviews = openPull ? allCommentsOn({ ...openPull, comments: [] }) : [];
  const withheld = { reporter: 0, strangers: inReviews.filter((each) => isOutsider(each) && each.body.trim()).length };
  for (const comment of all) {
    const { by: author, body } = comment;
    const note = trust.acceptsMarker(comment) ? readMarker(comment) : undefined;
    if (note) comments.push({ role: "ralph", text: textForAgent(note) });
    else if (trust.accepts(comment)) comments.push({ role: "maintainer", author, text: withoutCommand(body) });
    else if (!isWrittenBy(reporter, comment, trust)) withheld.strangers++;
    else if (wasSeen(comment)) comments.push({ role: "reporter", author, text: asShown(body) });
    else withheld.reporter++;
  }
  return {
    comments: comments.filter(({ text }) => text.trim()),
    withheld: describeWithheld(issue, withheld.reporter, withheld.strangers),
    admissions,
    escalation: escalationOn(details, trust),
  };
}

/** What a summary shows of the conversation on a maintainer's issue: only who wrote the latest comments. */
export function conversationOfSummary(issue: Issue, { trust, viewer }: ConversationFacts): Conversation {
  const strangers = issue.commenters.filter((login) => !trust.isMaintainer(login) && !sameName(login, viewer));
  return { comments: [], withheld: describeWithheld(issue, 0, strangers.length), admissions: [] };
}
