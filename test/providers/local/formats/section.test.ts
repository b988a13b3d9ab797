import { expect, test } from "vitest";
import { withSection } from "../../../../src/providers/local/formats/managed-section.ts";
import { faultIn } from "./support.ts";

const [start, end] = ["<!-- ralph:prds:start -->", "<!-- ralph:prds:end -->"];

test("adds the section, and later replaces only that", () => {
  expect(withSection("Mine", "Old")).toBe(`Mine\n\n${start}\n\nOld\n\n${end}\n`);
  expect(withSection(`\uFEFF${start}\r\nOld\r\n${end}\r\nMine`, "A\nB")).toBe(
    `\uFEFF${start}\r\n\r\nA\r\nB\r\n\r\n${end}\r\nMine`,
  );
});

test.each([`${start}\nMine`, `${end}\nMine\n${start}`, `${start}\nMine\n${start}\n${end}`])(
  "never guesses where %j ends",
  (text) => expect(faultIn(text, () => withSection(text, "New"))).toMatch(/^\d: .* one pair/),
);
