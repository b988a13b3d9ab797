import { expect, test } from "vitest";
import { dollars, duration, oneOf, wholeNumber } from "../../src/cli/flags.ts";

const readers = {
  lanes: (text?: string) => wholeNumber("--flag", text, 1, 64),
  duration: (text?: string) => duration("--flag", text),
  mode: (text?: string) => oneOf("--flag", text, ["append", "replace"]),
  dollars: (text?: string) => dollars("--flag", text),
};

test.each([
  ["lanes", { "1": 1, " 64 ": 64 }, ["0", "65", "1.5", "1e1", "-1", ""]],
  ["duration", { "90s": 90_000, "1H 30m": 5_400_000 }, ["30", "0s", "25d", "soon"]],
  ["mode", { Append: "append" }, ["both"]],
  ["dollars", { $5: 5, ".5": 0.5 }, ["0", "1,50", "-1", "Infinity"]],
] as const)("reads %s", (name, good, bad) => {
  const read = readers[name];
  expect(read(undefined)).toBeUndefined();
  for (const [text, value] of Object.entries(good)) expect(read(text)).toBe(value);
  for (const text of bad) expect(() => read(text)).toThrow(`--flag cannot be "${text}".`);
});
