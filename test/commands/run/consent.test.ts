import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { confirmFirstRun } from "../../../src/commands/run/consent.ts";
import { scratch } from "../../support/scratch.ts";

function firstRun(answers: boolean[], interactive = true) {
  const asked: string[] = [];
  const observation = (name: string, kind: string) => ({ task: { name, title: "A task" }, step: { kind } });
  const stateDir = scratch();
  const request = (merge: boolean) => ({
    project: { stateDir, config: { merge, agent: ["copilot"] } },
    source: { scope: "all open issues", target: "main" },
    asker: { interactive, note() {}, confirm: async ({ message }) => (asked.push(message), answers.shift()) },
    observeAll: async () => [observation("#1", "implement"), observation("#2", "ignored")],
  });
  return { asked, stateDir, start: ({ merge = true } = {}) => confirmFirstRun(request(merge) as never) };
}

test("a run on every issue asks until the user has agreed once", async () => {
  const { asked, start } = firstRun([false, true]);

  await expect(start()).rejects.toThrow("Nothing was started.");
  await start();
  await start();

  expect(asked).toEqual(Array(2).fill("Work on 1 issue with copilot, and merge it into main?"));
});

test("without a terminal it asks nothing", async () => {
  const { asked, start } = firstRun([], false);
  await start();
  expect(asked).toEqual([]);
});

test("agreeing to a run under --no-merge is no agreement to merge", async () => {
  const { asked, start } = firstRun([true, false]);

  await start({ merge: false });
  await start({ merge: false });
  await expect(start()).rejects.toThrow("Nothing was started.");

  expect(asked).toEqual([
    "Work on 1 issue with copilot, and open a pull request against main?",
    "Work on 1 issue with copilot, and merge it into main?",
  ]);
});

test("an agreement stored by the first release holds, with and without --no-merge", async () => {
  const { asked, stateDir, start } = firstRun([]);
  writeFileSync(join(stateDir, "agreed"), "");

  await start();
  await start({ merge: false });

  expect(asked).toEqual([]);
});
