import { expect, test } from "vitest";
import type { Task } from "../../../src/model/task.ts";
import { withTemplate } from "../../../src/providers/github/forge/pull-template.ts";
import { editedPullText, newPullText, readPullText } from "../../../src/providers/github/forge/pull-text.ts";
import { Wording } from "../../../src/providers/shared/comment-wording.ts";
import { readPullMarker } from "../../../src/providers/shared/markers.ts";
import { Secrets } from "../../../src/text/secrets.ts";

const wording = new Wording(new Secrets({}));
const task = { branch: {}, name: "#7", title: "Sums are missing" } as Task;
const basis = { revision: "r", targets: [] };
const plain = { title: "Add sum", body: "Adds sum()." };
const opened = (text?: string) => newPullText(wording, task, { ...plain, text, evidence: "Ran it." }, basis);
const replaced = { title: "Add total", body: "Adds total() for $& <b>." };

test("an edit keeps the footer, the evidence, the basis and what a bot has added", () => {
  const { title, body } = opened();
  const pull = editedPullText(wording, task, { title, body: `${body}\n\nPreview`.replaceAll("\n", "\r\n") }, replaced);
  expect(readPullText(pull)).toEqual({ ...replaced, locked: [] });
  expect(pull.body).toMatch(/Closes #7[^]*Ran it\.[^]*Preview$/);
  expect(readPullMarker(pull.body)?.basis).toEqual(basis);
});

test("what a person wrote stays theirs through any number of edits, and lands", () => {
  const theirs = { title: "Their title", body: opened().body.replace("Adds sum().", "Their words.") };
  const pull = editedPullText(wording, task, editedPullText(wording, task, theirs, replaced), replaced);
  expect(pull).toEqual(theirs);
  expect(readPullText(pull)).toMatchObject({ title: "Their title", body: "Their words." });
});

test("a ticked box stays, while the commit's body can still change", () => {
  const { title, body } = opened("- [ ] I agree");
  const pull = editedPullText(wording, task, { title, body: body.replace("[ ]", "[x]") }, { ...replaced, text: "New" });
  expect(readPullText(pull)).toEqual({ ...replaced, text: "- [x] I agree", locked: ["text"] });
});

test("an agent's title cannot hold its own pull request", () => {
  expect(newPullText(wording, task, { ...plain, title: "WIP: sum" }).title).toBe(task.title);
});

const TEMPLATE = "## Type of change\n- [ ] Fix\n\n## Description\n<!-- Say why -->\n\n## Checks\n- [ ] Tested";

test("a template that the agent ignored gets its account, and no tick", () => {
  expect(newPullText(wording, task, withTemplate(plain, [TEMPLATE])).body).toContain(
    "## Type of change\n- [ ] Fix\n\n## Description\n\nAdds sum().\n\n## Checks\n- [ ] Tested\n",
  );
});

test("a template that the agent filled in as its report stays out of the commit", () => {
  const body = "## Description\nAdds sum().\n\n## Checks\n- [x] Tested";
  expect(withTemplate({ ...plain, body }, [TEMPLATE])).toEqual({ ...plain, text: body });
});

test("a report that shares one heading with the template does not pass for the filled-in template", () => {
  const fitted = withTemplate({ ...plain, body: "## Description\nAdds sum()." }, [TEMPLATE]);
  expect(fitted).toEqual(withTemplate(plain, [TEMPLATE]));
});

test("a comment in a code block is no heading, in a report or in a template", () => {
  const code = "```sh\n# Checks\n# what it prints\nsum 1 2\n```";
  expect(withTemplate({ ...plain, body: `## Description\n${code}\n## Checks` }, [TEMPLATE]).body).toBe(code);
  expect(withTemplate(plain, [`${code}\n## Summary`]).text).toBe(`${code}\n## Summary\n\nAdds sum().\n`);
});

test.for([[[]], [[TEMPLATE]]])("an empty description counts as none, with the templates %j", ([templates]) => {
  const { body } = newPullText(wording, task, withTemplate({ ...plain, text: "" }, templates));
  expect(body).toBe(newPullText(wording, task, withTemplate(plain, templates)).body);
});

test.for([
  ["Run ralph <sub-command>.", "Run ralph <sub-command>."],
  ["| one<br>two |", "| one two |"],
  ["```py\nimport os\n\n\nmain()\n```", "```py\nimport os\n\n\nmain()\n```"],
  ["<details><summary>Log</summary>\n\n\n`<br>`\n</details>", "Log\n\n`<br>`"],
])("the description %j reads %j", ([text, shown]) => {
  expect(readPullText(opened(text)).text).toBe(shown);
});

test("a line separator in the commit's body does not cost the pull request its record", () => {
  const description = { ...plain, body: "Escapes \u2028 in JSON.", text: "See the commit." };
  const pull = newPullText(wording, task, description, basis);
  expect(readPullMarker(pull.body)?.basis).toEqual(basis);
  expect(readPullText(pull)).toEqual({ ...description, locked: [] });
});
