import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { agreedCommands } from "../../../src/commands/finalize/acceptance.ts";
import { sandboxIfPossible, sandboxStarts } from "../../support/bubblewrap.ts";
import { startCompanyProxy, startService } from "../../support/servers.ts";
import { test } from "../../support/world.ts";
import { exits, history, PRD, prd, subjects } from "./support.ts";

const finished = (...tests: string[]) =>
  prd(["status: done", "status: parked"], {
    fields: `acceptance_tests:\n${tests.map((rest, at) => `- { id: uat-${at + 1}, ${rest} }\n`).join("")}`,
  });

test("closes a PRD whose acceptance commands pass, and keeps the lists", async ({ world }) => {
  const text = finished(
    'command: "cat built && touch made", uat_status: not_verified',
    'command: "false", uat_status: skipped',
    "name: It looks good",
  );
  const user = world.local({
    files: { [PRD]: text, "CLAUDE.md": "# Rules\n", "ralph/prds/next.md": prd([""], { id: "PRD-0002" }) },
    settings: { build: "touch built", sandbox: sandboxIfPossible() },
  });
  symlinkSync("CLAUDE.md", join(user.root, "AGENTS.md"));

  const output = await exits(0, user, "finalize", "prd-0001", "--yes");
  expect(await exits(0, user, "finalize", "widget")).toContain("done already");

  expect(output).toMatch(/1 task done, 1 parked[^]*uat-1: passed\n- uat-2: skipped\n- uat-3 It looks good: not run/);
  expect(user.read(PRD)).toContain(text.replace("active", "done").replace("not_verified", "verified"));
  expect(history(user.read(PRD))).toEqual(["PRD-0001 Finalized"]);
  expect(user.read("ralph/prds/README.md")).toMatch(/widget\.md\) \| Widget \| done \|/);
  expect(user.read("ralph/prds/README.md")).toContain("| [PRD-0002](next.md) | Widget | active |");
  expect(user.read("CLAUDE.md")).toMatch(/^# Rules\n\n<!-- ralph:prds:start[^]*- \[PRD-0001\]/);
  expect(subjects(user)).toEqual(["Finalize PRD-0001"]);

  await exits(0, user, "clean", "--yes");

  expect(user.read("ralph/prds/README.md")).toContain("[PRD-0001](archive/PRD-0001-widget.md)");
  expect(user.read("CLAUDE.md")).toContain("[PRD-0001](ralph/prds/archive/PRD-0001-widget.md)");
  expect(user.git("status", "--porcelain")).toBe("?? AGENTS.md");
});

test.skipIf(!sandboxStarts)("setup and acceptance commands reach the hosts that the target uses", async ({ world }) => {
  const { port } = await startService();
  const proxy = await startCompanyProxy({ "cdn.example.test": port, "api.example.test": port });
  const user = world.local({
    files: { [PRD]: finished('command: "curl -f http://api.example.test"') },
    settings: { setup: "curl -f http://cdn.example.test", test: "curl -f http://api.example.test", sandbox: "on" },
  });
  Object.assign(user.env, proxy.env);

  expect(await exits(1, user, "finalize", PRD, "--yes")).toContain("refused a connection to api.example.test:80");
  await user.ralph("doctor").exits(0);
  await exits(0, user, "finalize", PRD, "--yes");
});

test("changes nothing while a task is left, nobody has agreed, or a command fails", async ({ world }) => {
  const files = { "ralph/prds/next.md": prd(["", "status: blocked"], { id: "PRD-0002" }), "AGENTS.md": "Rules\n" };
  const user = world.local({ files });
  user.commit({ [PRD]: finished(`command: "touch ${user.home}/ran; echo Too square; false"`) });

  expect(await exits(1, user, "finalize", "PRD-0002")).toMatch(/2 tasks left[^]*T-2 \(blocked\)/);
  expect(await exits(1, user, "finalize", "PRD-00001")).toContain("Did you mean PRD-0001?");
  expect(await exits(1, user, "finalize", PRD)).toMatch(/touch .*\n.*--yes/);
  expect(user.read("../ran")).toBeUndefined();
  expect(await exits(1, user, "finalize", PRD, "--yes")).toContain("\nToo square");
  expect([user.git("status", "--porcelain"), subjects(user).length]).toEqual(["", 1]);

  user.write({ "AGENTS.md": "Half a thought\n" });
  expect(await exits(0, user, "finalize", PRD, "--skip-acceptance")).toContain("left uncommitted");
  expect(user.git("status", "--porcelain")).toBe("M AGENTS.md");
  expect(user.read("AGENTS.md")).toMatch(/^Half a thought\n[^]*PRD-0001/);
});

test("asks once about each command, and takes only those agreed to", async () => {
  const shown: string[] = [];
  const asker: any = {
    interactive: true,
    note: (body: string) => shown.push(body),
    confirm: async () => shown.at(-1)!.startsWith("make test"),
  };
  const tests: any = ["make test", "make deploy", "make test"].map((command, at) => ({ name: `uat-${at}`, command }));

  expect(await agreedCommands(tests, "ask", asker)).toEqual(["make test"]);
  expect(shown).toEqual(["make test\n\n- uat-0\n- uat-2", "make deploy\n\n- uat-1"]);
});
