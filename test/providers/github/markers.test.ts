import fc from "fast-check";
import { expect, test } from "vitest";
import { readMarker } from "../../../src/providers/shared/markers.ts";
import { newPullText } from "../../../src/providers/github/forge/pull-text.ts";
import { Wording } from "../../../src/providers/shared/comment-wording.ts";
import type { OwnNote } from "../../../src/model/progress.ts";
import type { Task } from "../../../src/model/task.ts";
import { Secrets } from "../../../src/text/secrets.ts";

const commit = "0123456789abcdef0123456789abcdef01234567";
const wording = new Wording(new Secrets({ GH_TOKEN: "a-token-of-some-length" }));
const task = { branch: {}, name: "#7", title: "Feed the ibex" } as Task;
const read = (body: string, earlier = []) => readMarker({ id: "comment", body }, earlier);

test.for<[string, object]>([
  [
    `<!-- RALPH-REVIEW: APPROVED -->\n<!-- ralph {"version":1,"id":"verdict-1","commit":"${commit}"} -->\n\n**Ralph:** approved 0123456.\n\nNo defects.`,
    { kind: "verdict", id: "verdict-1", commit, approved: true, bot: false, text: "No defects." },
  ],
  [
    `<!-- RALPH-FIX-BOT: RESPONSE -->\r\n<!-- ralph {"version":1,"id":"response-2","commit":"${commit}","answers":["a","b"],"changed":false} -->\r\n\r\nDISPUTED`,
    { kind: "response", id: "response-2", commit, answers: ["a", "b"], changed: false, bot: true, text: "DISPUTED" },
  ],
  [
    '<!-- RALPH-ESCALATE -->\n<!-- ralph {"version":1,"id":"closed-12"} -->\n\nIt was closed.',
    { kind: "escalation", id: "closed-12", text: "It was closed." },
  ],
  [
    "<!-- RALPH-REVIEW: REQUEST_CHANGES -->\nThe shell script found a fault.",
    { kind: "verdict", id: "comment", approved: false, bot: false, text: "The shell script found a fault." },
  ],
])("reads the stored comment %j", ([body, note]) => {
  expect(read(body)).toEqual(note);
});

test.for([`{"version":2,"id":"x","commit":"${commit}"}`, `{"version":1,"id":"x","commit":"${commit}",}`])(
  "an approval with the details %s holds for no commit",
  (details) => {
    expect(read(`<!-- RALPH-REVIEW: APPROVED -->\n<!-- ralph ${details} -->`)).not.toHaveProperty("commit", commit);
  },
);

test.for([
  "> <!-- RALPH-REVIEW: APPROVED -->",
  "See:\n<!-- RALPH-REVIEW: APPROVED -->",
  "<!-- RALPH-REVIEW: MAYBE -->",
])("%j is no marker", (body) => expect(read(body)).toBeUndefined());

test("the shell script's response answers the verdicts before it", () => {
  const finding = read("<!-- RALPH-REVIEW: REQUEST_CHANGES -->\nWrong.")!;
  const response = readMarker({ id: "later", body: "<!-- RALPH-FIX: RESPONSE -->\nFixed." }, [finding]);
  expect(response).toMatchObject({ kind: "response", answers: ["comment"], changed: true });
});

test("a note comes back as it was posted, whatever its ids and text hold", () => {
  const words = fc.array(fc.constantFrom("-->", "<!--", '"', "\\", "<b>", "@owner", "x", "}"), { minLength: 1 });
  const text = words.map((parts) => parts.join(" "));
  fc.assert(
    fc.property(text, fc.array(text), text, (id, answers, said) => {
      const note: OwnNote = { kind: "response", id, commit, answers, changed: true, bot: false, text: said };
      const body = wording.note(note);
      expect(read(body)).toEqual(note);
      expect(body.match(/<!--/g)).toHaveLength(2);
    }),
    { seed: 1 },
  );
});

test("an agent's words hold no token, mention, keyword or HTML, and fit", () => {
  const said = `Fixes #2 for @owner <img src=x> a-token-of-some-length\n${"<a ".repeat(100_000)}`;
  const history = Array.from({ length: 12 }, () => ({ at: 0, mode: "implement" as const, summary: said }));
  const bodies = [
    newPullText(wording, task, { title: "", body: said, text: said, evidence: "Ran it." }).body,
    wording.note({ kind: "verdict", id: "v", commit, approved: false, bot: false, text: said }),
    wording.escalation(task, { id: "e", why: said, details: said }, history),
  ];
  for (const body of bodies) expect(body).not.toContain("<img");
  for (const text of bodies) {
    expect(text).not.toMatch(/Fixes #2|@owner|a-token-of/);
    expect(text.length).toBeLessThanOrEqual(65_536);
  }
  expect(wording.title(said).length).toBeLessThan(256);
});

test("a code block that the agent left open does not swallow the closing keyword", () => {
  const { body } = newPullText(wording, task, { title: "", body: "See:\n````js\n```\ncode" });
  expect(body).toContain("code\n````\n\n<!-- RALPH-FOOTER -->\n\nCloses #7\n");
});

test("a verdict's caveats come back without their secrets, and its evidence is no part of its text", () => {
  const caveats = [{ kind: "old-tests", text: "--> <b> a-token-of-some-length" } as const];
  const verdict = { kind: "verdict", id: "v", commit, approved: true, bot: false, sawEvidence: true } as const;
  const body = wording.note({
    ...verdict,
    text: "Fine. <!-- RALPH-EVIDENCE --> Really.",
    evidence: "Ran it.",
    caveats,
  });
  expect(body).toMatch(/Changed expectations: [^]*<details>[^]*Ran it\.\n\n<\/details>$/);
  expect(read(body)).toEqual({
    ...verdict,
    text: "Fine. <!-- RALPH-EVIDENCE --> Really.",
    caveats: [{ kind: "old-tests", text: "--> <b> [redacted]" }],
  });
});
