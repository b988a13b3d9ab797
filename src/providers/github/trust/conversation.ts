/** Which comments on a task reach the agent, and whether Ralph still waits for an answer. */
import type { Note, TaskComment } from "../../../model/task.ts";
import { count } from "../../../text/units.ts";
import { asShown } from "../../shared/hidden-text.ts";
import { ADMITTED, BLOCKED, sameName } from "../../shared/labels.ts";
import { readMarker } from "../../shared/markers.ts";
import { byMaintainers, isCommand, withoutCommand } from "../forge/revision.ts";
import type { Comment, Issue, IssueDetails, Login } from "../read/types.ts";
import type { Trust } from "./maintainers.ts";

type Discussed = Pick<IssueDetails, "issue" | "history" | "pull">;

export interface StandingEscalation {
  note: Extract<Note, { kind: "escalation" }>;
  /** The maintainer who has commented `/ralph` since. */
  answeredBy?: Login;
}

export interface Conversation {
  comments: TaskComment[];
  withheld: string[];
  /** When maintainers admitted the reporter's words by a label. Unlike those words, no stranger can change it. */
  admissions: number[];
  escalation?: StandingEscalation;
}

interface ConversationFacts {
  trust: Trust;
  /** The token's account. */
  viewer: Login;
  hasDependencies: boolean;
}

/** Whether the account is a person whom a mention reaches. Every deleted account is called `ghost`. */
export const isPerson = (login: Login): boolean => login !== "ghost" && !login.endsWith("[bot]");

const commandsIn = (comments: readonly Comment[], trust: Trust): Comment[] =>
  byMaintainers(comments, trust).filter(({ body }) => isCommand(body));

/** The escalation that stood at a time: the latest since `blocked` was last removed. */
function escalationAt({ history, pull }: Discussed, time: number, trust: Trust): StandingEscalation | undefined {
  const liftedAt = history.unlabelled.findLast(({ label, at }) => sameName(label, BLOCKED) && at < time)?.at ?? 0;
  const threads = [history.comments, pull?.comments ?? []].map((comments) =>
    comments.filter(({ at }) => at >= liftedAt && at <= time),
  );
  const marked = threads.flat().filter((comment) => trust.acceptsMarker(comment));
  for (const comment of marked.sort((a, b) => a.at - b.at).reverse()) {
    const note = readMarker(comment);
    if (note?.kind !== "escalation") continue;
    // Timestamps are whole seconds, so within the escalation's own thread the order decides.
    const later = threads.flatMap((thread) => thread.slice(thread.indexOf(comment) + 1));
    return { note, answeredBy: commandsIn(later, trust).find(({ at }) => at >= comment.at)?.by };
  }
  return undefined;
}

/** The times at which a maintainer added `ralph` or removed `blocked`. */
function admissionsOf(details: Discussed, { trust, viewer, hasDependencies }: ConversationFacts): number[] {
  const { labelled, unlabelled } = details.history;
  // Ralph removes `blocked` too, under a maintainer's account, and has read nothing on that maintainer's behalf.
  const mayBeRalphs = (at: number): boolean => {
    const escalation = escalationAt(details, at, trust);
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

/** An agent runs only on a task that is free, and must not take an old hold for a standing one. */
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

  const isReporters = ({ by, editor = by }: Comment): boolean =>
    by === reporter && (editor === by || trust.isMaintainer(editor));
  // Within one second, only the order of the issue's own comments shows what came first.
  const aboveCommand = history.comments.slice(0, history.comments.findLastIndex((each) => commands.includes(each)) + 1);
  const wasSeen = (comment: Comment): boolean =>
    (comment.editedAt ?? comment.at) < admittedAt || (!comment.editedAt && aboveCommand.includes(comment));

  const comments: TaskComment[] = [];
  const inReviews = [...(openPull?.reviews ?? []), ...(openPull?.threads.flatMap((thread) => thread.comments) ?? [])];
  const withheld = { reporter: 0, strangers: inReviews.filter((each) => isOutsider(each) && each.body.trim()).length };
  for (const comment of all) {
    const { by: author, body } = comment;
    const note = trust.acceptsMarker(comment) ? readMarker(comment) : undefined;
    if (note) comments.push({ role: "ralph", text: textForAgent(note) });
    else if (trust.accepts(comment)) comments.push({ role: "maintainer", author, text: withoutCommand(body) });
    else if (!isReporters(comment)) withheld.strangers++;
    else if (wasSeen(comment)) comments.push({ role: "reporter", author, text: asShown(body) });
    else withheld.reporter++;
  }
  return {
    comments: comments.filter(({ text }) => text.trim()),
    withheld: describeWithheld(issue, withheld.reporter, withheld.strangers),
    admissions,
    escalation: escalationAt(details, Infinity, trust),
  };
}

/** What a summary shows of the conversation on a maintainer's issue: only who wrote the latest comments. */
export function conversationOfSummary(issue: Issue, { trust, viewer }: ConversationFacts): Conversation {
  const strangers = issue.commenters.filter((login) => !trust.isMaintainer(login) && !sameName(login, viewer));
  return { comments: [], withheld: describeWithheld(issue, 0, strangers.length), admissions: [] };
}
