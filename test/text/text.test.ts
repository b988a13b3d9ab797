import fc from "fast-check";
import { expect, test } from "vitest";
import { bound, oneLine } from "../../src/text/bound.ts";
import { fenced, fromInertMarkdown, inertMarkdown, inertText, printable } from "../../src/text/inert.ts";
import { Secrets } from "../../src/text/secrets.ts";
import { formatDuration, parseDuration } from "../../src/text/units.ts";

test("bounded text keeps to its limit, and cuts no character in half", () => {
  const texts = fc.string({ unit: "grapheme", maxLength: 300, size: "max" });
  const holds = fc.property(texts, fc.integer({ min: 60, max: 200 }), (text, limit) => {
    for (const cut of [bound(text, limit), oneLine(text, limit)]) {
      expect(cut.length).toBeLessThanOrEqual(limit);
      expect(cut).not.toMatch(/\p{Surrogate}/u);
    }
  });
  fc.assert(holds, { seed: 1 });
  expect(bound(`start${"x".repeat(500)}end`, 100)).toMatch(/^start[^]*left out[^]*end$/);
});

test.each(["Closes #3", "fixes: acme/app#3", "RESOLVED GH-3", "**Fix** #3", "closes https://example.com/a/b/issues/3"])(
  "%s closes nothing",
  (text) => expect(inertText(text)).toMatch(/(closes|fix(es)?|resolved) issue/i),
);

test("text forms no mention, marker, image, escape or order to CI", () => {
  const text = inertMarkdown("@owner <!-- RALPH-ESCALATE --> <img> ![x](y) \u001b[2J\u202e [skip ci]");
  for (const active of ["@owner", "<!--", "<img", "![", "\u001b", "\u202e", "[skip ci]"])
    expect(text).not.toContain(active);
});

test("ordinary text comes through as it was", () => {
  const text = "Fix the parser (see #3): mail a@example.com if a < b.\n\tÜber 日本語";
  expect([inertMarkdown(text), printable(text)]).toEqual([text, text]);
  expect(fromInertMarkdown(inertMarkdown("List<T> @Override"))).toBe("List<T> @Override");
});

test("a code block cannot be closed from within", () => {
  expect(fenced("a\n````\nb")).toBe("`````\na\n````\nb\n`````");
});

test("known secrets are taken out", () => {
  const secrets = new Secrets({ GH_TOKEN: "dummy-token-1234", HOME: "/home/owner" });
  expect(secrets.redact("dummy-token-1234 in /home/owner")).toMatch(/^\S*redacted\S* in \/home\/owner$/i);
});

test.each([
  ["coloured in part", "\u001b[1;31mdummy-\u001b[0mtoken-1234"],
  ["after a colour code that was cut off", "\u001b[dummy-token-1234"],
  ["shaped like a token, and coloured", `\u001b[31mghp_${"a".repeat(31)}\u001b[0maaaaa`],
])("a secret is taken out when it is %s", (_name, text) => {
  expect(new Secrets({ GH_TOKEN: "dummy-token-1234" }).redact(text)).toMatch(/^\W*\[redacted\]$/);
});

test("a secret that contains another is taken out whole", () => {
  const secrets = new Secrets({ A_TOKEN: "dummy-token-1234", B_TOKEN: "dummy-token-1234:and-its-password" });
  expect(secrets.redact("dummy-token-1234:and-its-password")).toBe("[redacted]");
});

test("a text without secrets keeps its colours", () => {
  expect(new Secrets({}).redact("\u001b[31mred")).toBe("\u001b[31mred");
});

test.each([
  ["90s", 90_000],
  ["1h30m", 5_400_000],
  [" 2 Hours ", 7_200_000],
  ["250ms", 250],
  ["60", undefined],
  ["1h30", undefined],
  ["-5m", undefined],
])("the duration %j is %s", (text, ms) => expect(parseDuration(text)).toBe(ms));

test("durations are shown in their two largest units", () => {
  expect([45_000, 200_000, 7_500_000, 3_600_000].map(formatDuration)).toEqual(["45s", "3m 20s", "2h 5m", "1h"]);
});
