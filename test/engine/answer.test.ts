import { expect, test } from "vitest";
import { readReport, readSettled, readAuthorMessage, readUnverified, readVerdict } from "../../src/model/answer.ts";

test.each([
  ["Done.\n<promise>COMPLETE</promise>", "complete"],
  ["Done.\r\n  <promise> COMPLETE </promise>  \r\n\r\n", "complete"],
  ["<promise>CONTINUE</promise>", "continue"],
  ["No key.\n<promise>BLOCKED</promise>", "blocked"],
  ["<promise>STOP</promise>", undefined],
  ["<promise>COMPLETE</promise>\nBut one thing is left.", undefined],
  ["I will say <promise>COMPLETE</promise>", undefined],
  ["> <promise>COMPLETE</promise>", undefined],
  ["The prompt says:\n```\n<promise>COMPLETE</promise>", undefined],
  ["Example:\n\n    <promise>COMPLETE</promise>", undefined],
  ["```\ncode\n```\n<promise>COMPLETE</promise>", "complete"],
])("the signal of %j is %s", (message, signal) => {
  expect(readReport(message).signal).toBe(signal);
});

test("another promise takes the place of COMPLETE", () => {
  expect(readReport("Ok.\n<promise>All (3) pass</promise>", "All (3) pass")).toEqual({
    signal: "complete",
    text: "Ok.",
  });
  expect(readReport("<promise>COMPLETE</promise>", "All (3) pass").signal).toBeUndefined();
});

test.each([
  ["Fine.\n<verdict>APPROVED</verdict>", { approved: true, text: "Fine." }],
  ["<verdict>APPROVED</verdict>\n<verdict>REQUEST_CHANGES</verdict>", { approved: false }],
])("%j is a verdict", (message, verdict) => {
  expect(readVerdict(message)).toMatchObject(verdict);
});

test.each(["", "APPROVED", "<verdict>NOT APPROVED</verdict>", "<verdict>APPROVED</verdict> if you fix it"])(
  "%j is no verdict",
  (message) => expect(readVerdict(message)).toBeUndefined(),
);

test("the subject is split from the body", () => {
  expect(readAuthorMessage("**Subject:** Add search\n\nIt filters.")).toEqual({
    subject: "Add search",
    body: "It filters.",
  });
  expect(readAuthorMessage("It filters.")).toEqual({ subject: undefined, body: "It filters." });
});

test.each([
  ["Fine.\r\n<settled>old-tests: It is\r\nasked for.</settled>\r\n", { "old-tests": "It is asked for." }],
  ["<settled>old-tests: a</settled>\n<settled>New-Tests:b</settled>", { "old-tests": "a", "new-tests": "b" }],
  ["> <settled>old-tests: a</settled>", {}],
  ["```\n<settled>old-tests: a</settled>\n```", {}],
  ["I cannot write <settled>old-tests: a</settled>", {}],
  ["<settled>old-tests</settled>", {}],
])("the doubts that %j settles", (text, reasons) => {
  expect(Object.fromEntries(readSettled(text).reasons)).toEqual(reasons);
});

test.each([
  ["Done.\nNot verified: Windows.\n- a list of other things", ["Windows."]],
  ["**Not verified:**\n- Windows\n- macOS\n\nMore.", ["Windows", "macOS"]],
  ["- Not verified: Windows\n- Not verified: macOS", ["Windows", "macOS"]],
  ["Tests pass. I could not test v1.2 on Windows. It should work.", ["I could not test v1.2 on Windows."]],
  ["Not verified: nothing.", []],
  ["Users could not check out.\n> I could not verify it.\n```\nNot verified: a\n```", []],
])("what %j could not verify", (text, expected) => {
  expect(readUnverified(text).map((caveat) => caveat.text)).toEqual(expected);
});
