import { expect } from "vitest";
import { test } from "../support/world.ts";
import { AGREE, draft, ENTER, json, PRD_FILE, ralph, succeeds, task } from "./support.ts";

const PRD = `\uFEFF---
id: PRD-0001
title: "Widgets" # agreed in May
status: active
budget: 1.50
tasks:
- id: 010
  title: Draw them
  priority: 3
  status: done
- id: T-007
  title: Paint them
  priority: 4
  dependencies: [010]
  estimate: 2h
  description: In red.
---
They are round.

# History

## 2026-05-01 — 010 done
`.replaceAll("\n", "\r\n");

test("an edit of a local PRD changes only what was asked", async ({ world, agent }) => {
  const user = world.local({ files: { [PRD_FILE]: PRD } });
  const change = [{ id: "T-007", body: "In blue.", dependsOn: ["N"] }];
  agent.on(
    "edit",
    draft({ change: [{ id: "010", title: "Undo" }] }),
    draft({ body: "They are blue.", change, add: [task("N", ["010"])] }),
  );

  await succeeds(user, ["edit", "prd-0001/t-007", "Make them blue", "--yes"]);

  expect(agent.calls[1]!.prompt).toMatch(/about the task T-007[^]*In red\.[^]*010 is done/);
  const added = `- id: T-008
  title: Build N
  priority: 4
  status: todo
  depends_on: [010]
  notes: |-
    All about N.

    ## Acceptance criteria

    - [ ] N works
---

They are blue.`;
  expect(user.read(PRD_FILE)).toBe(
    PRD.replace("[010]", "[T-008]")
      .replace("In red.", "In blue.")
      .replace("---\r\nThey are round.", added.replaceAll("\n", "\r\n")),
  );
});

test("a task that is done on the feature's branch counts as done", async ({ world, agent }) => {
  const user = world.local({ files: { [PRD_FILE]: PRD } });
  user.git("switch", "--create", "feat/widget");
  user.commit({ [PRD_FILE]: PRD.replace("estimate: 2h", "status: done") });
  user.git("switch", "main");
  agent.on("edit", draft({ drop: ["T-007"] }));

  expect((await ralph(user, ["edit", "widget", "No paint", "--yes"])).stderr).toContain("T-007 is done");
});

test("an unclear request is asked about, and is an error where nobody can answer", async ({ world, agent }) => {
  const user = world.local({ files: { "ralph/constitution.md": "1. Be brief.\r\n2. Test all.\r\n" } });
  const question = json({ questions: [{ question: "Which rule?" }] });
  agent.on("edit-document", question, question, draft("1. Be brief.\n2. Test what matters."));
  const args = ["edit", "constitution", "Soften the rule"];

  expect(await ralph(user, [...args, "--yes"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("- Which rule?"),
  });
  const { stdout } = await succeeds(user, args, [["Which rule?", `The second${ENTER}`], AGREE]);

  expect(stdout).toContain("- 2. Test all.\n+ 2. Test what matters.");
  expect(user.read("ralph/constitution.md")).toBe("1. Be brief.\r\n2. Test what matters.\r\n");
});

test("a file that is edited while the question is open is not overwritten", async ({ world, agent }) => {
  const user = world.local({ files: { "ralph/vision.md": "Old\n" } });
  agent.on("edit-document", draft("Ours"));

  const { stderr } = await ralph(
    user,
    ["edit", "vision", "Reword"],
    [["Shall Ralph", () => (user.write({ "ralph/vision.md": "Theirs\n" }), ENTER)]],
  );

  expect(stderr).toContain("has changed meanwhile");
  expect(user.read("ralph/vision.md")).toBe("Theirs\n");
});
