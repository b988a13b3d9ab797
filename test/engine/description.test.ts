import { expect, test } from "vitest";
import { readAuthorMessage, readNoticed, readReport } from "../../src/model/answer.ts";
import { afterFixing, afterImplementing, afterRefusedMessage, toDescription } from "../../src/model/description.ts";

const FIRST = "Subject: Add sum\n\nAdds sum().";
const RETRY = "Subject: Retry\n\nNo source was changed in this call.";
const REFUSED = "the commit-msg hook refuses";

test.for<[string, string[], string, string]>([
  ["a retry", [FIRST, RETRY], "Add sum", "Adds sum()."],
  ["a title", ["Subject: Add sum\nTitle: feat: sum\n\nAdds sum()."], "feat: sum", "Adds sum()."],
  [
    "a new account",
    [FIRST, "Title: Add total\n<commit-body>\nAdds total().\n</commit-body>"],
    "Add total",
    "Adds total().",
  ],
  [
    "rounds",
    [`${FIRST}\n<promise>CONTINUE</promise>`, "Subject: Test\n\nTests it.", RETRY],
    "Add sum",
    "Adds sum().\n\nTests it.",
  ],
  ["a question", ["Subject: Ask\n\nWhich?\n<promise>BLOCKED</promise>", FIRST], "Add sum", "Adds sum()."],
  ["a refused subject", [FIRST, REFUSED, "Subject: feat: sum\n\nOnly the subject."], "feat: sum", "Adds sum()."],
  ["a refused body", [FIRST, REFUSED, RETRY, REFUSED, "Subject: feat: sum\n\nRefs: 4"], "feat: sum", "Refs: 4"],
  ["a quoted title", ["The page shows\nTitle: Home"], "The task", "The page shows\nTitle: Home"],
  ["a sign-off of the agent's", [`${FIRST}\n\nSigned-off-by: A <a@example.com>`], "Add sum", "Adds sum()."],
])("the whole change is described after %s", ([, calls, title, body]) => {
  const draft = calls.reduce(
    (known, said) => (said === REFUSED ? afterRefusedMessage(known) : afterImplementing(known, readReport(said), true)),
    {},
  );
  expect(toDescription(draft, "The task")).toEqual({ title, body });
});

test.for<[string, "title"[], object | undefined]>([
  ["Subject: Mend\nTitle: feat: sum", [], { title: "feat: sum" }],
  ["Subject: Mend\nTitle: feat: sum", ["title"], undefined],
  ["Subject: Mend\nTitle: Add sum", [], undefined],
  [RETRY, [], undefined],
])("the fix %j, with %j locked, replaces %j", ([text, locked, replaced]) => {
  expect(afterFixing({}, { text }, { title: "Add sum", body: "Adds sum().", locked })).toEqual(replaced);
});

test.for<[string, string[]]>([
  ["Noticed: mean() divides\nby zero.", ["mean() divides by zero."]],
  ["**Noticed and left alone:**\n- One.\n- Two.", ["One.", "Two."]],
  ["## Out of scope\n\n- One.", ["One."]],
  ["I also noticed a typo in mean(), and left it alone.", ["I also noticed a typo in mean(), and left it alone."]],
  ["Noticed: nothing", []],
])("%j is a remark, and no part of the body", ([remark, texts]) => {
  const message = `${FIRST}\n\n${remark}\n\nIt is tested.`;
  expect(readNoticed(message).map(({ text }) => text)).toEqual(texts);
  expect(readAuthorMessage(message).body).toBe("Adds sum().\n\nIt is tested.");
});

test.for([
  "I noticed that sum() was slow, and cached it.",
  "```\nNoticed: a log line\n<description>\nx\n</description>\n```",
])("%j stays in the body", (text) => {
  expect([readNoticed(text), readAuthorMessage(text).body]).toEqual([[], text]);
});
