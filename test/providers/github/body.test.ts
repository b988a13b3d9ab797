import { expect, test } from "vitest";
import { readRelations } from "../../../src/providers/shared/dependency-text.ts";
import { nameOf } from "../../../src/providers/shared/issue-links.ts";

const read = (body: string) => readRelations(body, { name: "acme/app", url: "https://github.com/acme/app" });
const named = (body: string) => [...new Set(read(body).dependencies.map(nameOf))].join(" ");

test.for([
  ["Blocked by #4", "#4"],
  ["- Blocked by #4 (layout, after #2)", "#4"],
  ["This DEPENDS ON #4, and is small.", "#4"],
  ["Requires #4. Related to #7.", "#4"],
  ["Blocked by issue #4 and issue #5", "#4 #5"],
  ["Blocked by #4, #5, and #6. It replaces #9.", "#4 #5 #6"],
  ["Blocked by: #8, #9 and #10", "#8 #9 #10"],
  ["**Depends on:** #8, #9\n**Blocks:** #11", "#8 #9"],
  ["**Depends on**: #8 **Blocks:** #11", "#8"],
  ["**Blocked by** #8", "#8"],
  ["_Blocked by_ **#8**", "#8"],
  ["**Blocked by #8**", "#8"],
  ["Blocked by:\n- #8\n- #9\n\n## Notes\n#12", "#8 #9"],
  ["Blocked by\n- #8\n- #9", "#8 #9"],
  ["Blocked by: #8\n\nThe old way is in #12.", "#8"],
  ["- **Depends on:** #8\n- **Like:** #12", "#8"],
  ["## Blocked by\r\n\r\n- #4\r\n- [ ] #5 the parser\r\n\r\n## Notes\r\n\r\n#7", "#4 #5"],
  ["### 🔗 Dependencies\n\n1. The schema (#4)\n2. **Parser**: #5\n- Blocks #7\n- Related to #8", "#4 #5"],
  ["## Blocked by #4", "#4"],
  ["## Blocked by\n\n| Issue | Why |\n|---|---|\n| #4 | schema |", "#4"],
  ["Blocked by Acme/App#4, acme/lib#5", "#4 acme/lib#5"],
  ["Depends on https://github.com/acme/app/issues/4 and <https://github.com/acme/lib/pull/5>", "#4 acme/lib#5"],
  ["Depends on [the parser](https://github.com/acme/app/issues/4#issuecomment-1)", "#4"],
  [
    "Depends on [#4](https://github.com/acme/lib/issues/4), [the schema](https://github.com/acme/app/issues/5)",
    "acme/lib#4 #5",
  ],
  ["<!-- RALPH-PLAN: x -->\nBlocked by #4.", "#4"],
  ["<!-- note --> Blocked by #4", "#4"],
])("%j depends on %s", ([body, expected]) => {
  expect(named(body!)).toBe(expected);
  expect(read(body!).prose).toBeUndefined();
});

test.for([
  "Blocks #7",
  "Related to #7",
  "Not blocked by #7",
  "This is **not** blocked by #7, and no longer depends on #8.",
  "#9 depends on #7",
  "~~Blocked by #7~~",
  "`Blocked by #7`",
  "```\nBlocked by #7\n```",
  "Text\n\n    Blocked by #7",
  "> Blocked by #7",
  "<!--\n\nBlocked by #7\n\n-->",
  "Text <!-- Blocked by #7 --> text",
  "Depends on https://example.com/acme/app/issues/7",
  "Requires: Node 20",
  "Blocked by #99999999999",
  "## Blocked by\n\nNone - can start at once, though #3 helps.",
  "## Dependencies\n\n- None\n- #3 is similar",
  "## Dependencies\n\n_No response_",
  "## Blocked by\n\n<!-- List the issues -->\n\n## Notes\n\nText",
  "## Dependencies\n\n- Blocks #7",
  "**Blocked by:** N/A",
])("%j names no dependency", (body) => {
  expect(read(body)).toEqual({ dependencies: [] });
});

test.for([
  ["## Blocked by\n\nThe design review.", "The design review."],
  ["**Blocked by:** legal sign-off", "legal sign-off"],
  ["## Dependencies\n\n- No release before the audit", "No release before the audit"],
])("%j waits for something that is no issue", ([body, prose]) => {
  expect(read(body!)).toEqual({ dependencies: [], prose });
});

test.for(["Part of #7", "## Parent\n\n#7", "## Parent PRD\n\nhttps://github.com/acme/app/issues/7", "**Parent:** #7"])(
  "%j names the parent",
  (body) => expect(read(body)).toEqual({ dependencies: [], parent: { number: 7 } }),
);
