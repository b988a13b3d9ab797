import { expect, test } from "vitest";
import { commitMessage, withTrailers, wrapBody } from "../../src/text/commit-message.ts";

const words = (count: number) => Array(count).fill("word").join(" ");
const address = `https://example.com/${"a".repeat(80)}`;

test.for([
  ["a long paragraph", words(20), `${words(14)}\n${words(6)}`],
  ["one that was wrapped wider", `${words(16)}\n${words(4)}`, `${words(14)}\n${words(6)}`],
  ["a list", `- ${words(15)}\n- short`, `- ${words(14)}\n  word\n- short`],
  ["a label", `${words(15)}\nBREAKING CHANGE: gone`, `${words(14)}\nword\nBREAKING CHANGE: gone`],
  ["an address", `See ${address}`, `See\n${address}`],
])("%s is wrapped", ([, body, wrapped]) => {
  expect(wrapBody(body!)).toBe(wrapped);
});

test.for(["Short\nlines", `\`\`\`\n${words(20)}\n\`\`\``, `    ${words(20)}`, `Co-authored-by: ${words(20)}`])(
  "%j stays as it is",
  (body) => {
    expect(wrapBody(body)).toBe(body);
  },
);

test("wrapping cannot make a trailer that turns CI off", () => {
  expect(commitMessage("Add", `${words(14)} skip-checks: true`)).not.toMatch(/^skip-checks:/m);
});

test.for([
  ["fix: it", "fix: it\n\nTask: 1"],
  ["Add\n\nBecause.", "Add\n\nBecause.\n\nTask: 1"],
  ["Add\n\nRefs: 2", "Add\n\nRefs: 2\nTask: 1"],
  ["Add\n\nTask: 1", "Add\n\nTask: 1"],
])("a trailer ends %j once", ([message, expected]) => {
  expect(withTrailers(message!, ["Task: 1", "Task: 1"])).toBe(expected);
});
