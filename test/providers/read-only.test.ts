import { expect, test } from "vitest";
import { openProject } from "../../src/config/open.ts";
import { Git } from "../../src/git/git.ts";
import { openPlanningPorts, openScopePorts } from "../../src/providers/open.ts";
import { setUp } from "./github/support.ts";

const REFUSED = "A command that only reads tried to call";

async function dryRun() {
  const stage = await setUp();
  const project = await openProject(stage.user.root, stage.user.env);
  return { ...stage, options: { ...stage.surroundings, project, git: new Git(project), write: false } };
}

test("the ports of a dry run read, and refuse to write", async () => {
  const { repo, user, options } = await dryRun();
  repo.openIssue({ title: "Add a widget" });
  const { source, refs } = await openScopePorts({ kind: "issues" }, user.root, options);

  const [task] = await source.backlog.list([]);

  expect(task?.title).toBe("Add a widget");
  expect(() => source.backlog.close(task!)).toThrow(REFUSED);
  expect(() => source.forge.push(task!, task!.target.head)).toThrow(REFUSED);
  expect(() => refs.update("refs/heads/main", undefined, task!.target.head)).toThrow(REFUSED);
});

test.each([true, false])("a planning dry run cannot file a PRD (local: %s)", async (local) => {
  const { tracker } = await openPlanningPorts(local, (await dryRun()).options);
  const prd = { id: "", slug: "widget", title: "Widget", body: "Text", after: [], done: false, tasks: [] };

  expect(await tracker.list()).toEqual([]);
  expect(() => tracker.save({ prd })).toThrow(REFUSED);
});

test("a connection without write refuses it too, so no read can hide a write", async () => {
  const { client, refs } = await (await setUp()).connected(false);

  expect(() => client.write(async () => "sent")).toThrow(REFUSED);
  expect(() => refs.update("refs/heads/main", undefined, undefined)).toThrow(REFUSED);
});
