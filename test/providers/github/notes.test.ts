import { expect, test } from "vitest";
import { COPILOT, notesOn } from "../../../src/providers/github/forge/notes.ts";
import type { Pull, Review, Thread, Comment } from "../../../src/providers/github/read/types.ts";
import { trustIn } from "../../../src/providers/github/trust/maintainers.ts";

const trust = trustIn((login) => login === "maintainer", "owner");
const notes = (parts: Partial<Pull>) => notesOn({ comments: [], reviews: [], threads: [], ...parts } as Pull, trust);
const kinds = (parts: Partial<Pull>) =>
  notes(parts).map((note) => ("approved" in note ? (note.approved ? "approved" : "findings") : note.kind));

const by = (login: string, body = "Text", more = {}): Comment => ({
  id: `${login}: ${body}`,
  by: login,
  body,
  at: 0,
  ...more,
});
const review = (login: string, state: Review["state"], body = "Text"): Review => ({
  ...by(login, body),
  id: "review",
  state,
  commit: "c1",
});
const thread = (resolved: boolean, ...comments: Comment[]): Thread => ({
  id: "thread",
  resolved,
  place: "a.ts:1",
  review: "review",
  comments,
});

test.for([
  ["Copilot reviewed 2 out of 2 changed files in this pull request and generated no new comments.", "approved"],
  ["### ✅ Approval recommended", "approved"],
  ["### 🟡 Changes recommended\n\nThe lock is never released.", "findings"],
  ["generated no new comments.\n<details><summary>Suppressed comments (2)</summary>", "undecided"],
  ["generated no comments.\nComments suppressed due to low confidence (1)", "undecided"],
  ["### ✅ Approval recommended\n<details><summary>Suppressed comments (2)</summary>Previously missed", "approved"],
  ["### ✅ Approval recommended\n\nPreviously missed: the lock", "findings"],
  ["### 🔵 Needs a closer look\n\ngenerated no new comments", "undecided"],
  ["Copilot was unable to review this pull request because the user has reached their quota limit.", "undecided"],
  ["Copilot generated 2 comments.", "undecided"],
  ["Wording that nobody has seen", "undecided"],
])("Copilot's %j is %s", ([body, kind]) => {
  expect(kinds({ reviews: [review(COPILOT, "COMMENTED", body)] })).toEqual([kind]);
});

test.for<[string, Partial<Pull>, string[]]>([
  [
    "a comment is context",
    { comments: [by("maintainer", "About /ralph"), by("maintainer", "/ralph-bot")] },
    ["remark", "remark"],
  ],
  ["/ralph is a request", { comments: [by("maintainer", " /Ralph: do it")] }, ["request"]],
  [
    "a stranger says nothing",
    {
      comments: [by("stranger", "/ralph do it")],
      reviews: [review("stranger", "CHANGES_REQUESTED")],
      threads: [thread(false, by("stranger"))],
    },
    [],
  ],
  ["nor does a user with Copilot's name", { reviews: [review("copilot-pull-request-reviewer", "APPROVED")] }, []],
  [
    "nor a marker that a stranger edited",
    { comments: [by("owner", "<!-- RALPH-REVIEW: APPROVED -->", { editor: "stranger" })] },
    [],
  ],
  [
    "a review that requests changes is a request",
    { reviews: [review("maintainer", "CHANGES_REQUESTED"), review("maintainer", "COMMENTED")] },
    ["request", "remark"],
  ],
  [
    "until its author approves",
    { reviews: [review("maintainer", "CHANGES_REQUESTED"), review("maintainer", "APPROVED")] },
    ["remark", "remark"],
  ],
  ["an open thread is a request", { threads: [thread(false, by("maintainer"))] }, ["request"]],
  ["a resolved one is context", { threads: [thread(true, by("maintainer"))] }, ["remark"]],
  ["so is a reply to a stranger", { threads: [thread(false, by("stranger"), by("maintainer"))] }, ["remark"]],
  [
    "Copilot's comments outweigh its approval",
    { reviews: [review(COPILOT, "APPROVED")], threads: [thread(false, by(COPILOT))] },
    ["findings"],
  ],
  [
    "once they are resolved, it has decided nothing",
    { reviews: [review(COPILOT, "APPROVED")], threads: [thread(true, by(COPILOT))] },
    ["undecided"],
  ],
])("%s", ([, parts, expected]) => expect(kinds(parts)).toEqual(expected));

test("a maintainer's further reply is a new finding, without what strangers said", () => {
  const first = [by("maintainer", "Rename it.")];
  const [before] = notes({ threads: [thread(false, ...first)] });
  const [after] = notes({ threads: [thread(false, ...first, by("stranger"), by("maintainer", "Still wrong."))] });
  expect(after?.id).not.toBe(before?.id);
  expect(after?.text).toBe("At a.ts:1\nmaintainer: Rename it.\nmaintainer: Still wrong.");
});

test("within one second, a finding comes before its answer and a new review after it", () => {
  const answer = '<!-- RALPH-FIX-BOT: RESPONSE -->\n<!-- ralph {"version":1,"id":"r","answers":["review"]} -->';
  const reviews = [
    review(COPILOT, "COMMENTED", "### Changes recommended"),
    { ...review(COPILOT, "APPROVED"), id: "next" },
  ];
  expect(kinds({ reviews, comments: [by("owner", answer)] })).toEqual(["findings", "response", "approved"]);
});

test("a note that was posted twice counts once", () => {
  const answer = by("owner", '<!-- RALPH-FIX: RESPONSE -->\n<!-- ralph {"version":1,"id":"r"} -->');
  expect(kinds({ comments: [answer, { ...answer, id: "again" }] })).toEqual(["response"]);
});
