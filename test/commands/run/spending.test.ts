import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { SpendingFile } from "../../../src/commands/run/spending.ts";
import { scratch } from "../../support/scratch.ts";

function checkout() {
  const stateDir = scratch();
  function start(command = "issues") {
    const spending = new SpendingFile(stateDir, command);
    onTestFinished(() => spending.close({ endedByItself: true }));
    return spending;
  }
  function spend(dollars: number, ending: { endedByItself: boolean }) {
    const spending = start();
    spending.record(dollars);
    spending.close(ending);
  }
  return { stateDir, start, spend };
}

test("the same command goes on from a run that was cut off, however often that happens", () => {
  const { start, spend } = checkout();
  spend(2, { endedByItself: false });
  expect(start("another command").before).toBe(0);
  start().close({ endedByItself: false });
  expect(start().before).toBe(2);
});

test("a run that ended by itself leaves a new budget", () => {
  const { start, spend } = checkout();
  spend(2, { endedByItself: true });
  expect(start().before).toBe(0);
});

test("runs side by side each have their own budget, and only one continues a stopped run", () => {
  const { start, spend } = checkout();
  spend(2, { endedByItself: false });
  expect([start().before, start().before]).toEqual([2, 0]);
});

test("a container that is restarted at once goes on from the one that was killed", () => {
  const { stateDir, start } = checkout();
  start().record(2);
  const owner = readdirSync(stateDir, { recursive: true, encoding: "utf8" }).find((name) => name.endsWith(".owner"));
  const process = { machine: "the earlier container", pid: 1, started: "1" };
  writeFileSync(join(stateDir, owner!), JSON.stringify({ version: 1, process }));
  expect(start().before).toBe(2);
});

test("a record of version 1 opens, and a damaged one is never read as nothing spent", () => {
  const { stateDir, start, spend } = checkout();
  const overwrite = (text: string) => {
    const names = readdirSync(stateDir, { recursive: true, encoding: "utf8" });
    writeFileSync(
      join(
        stateDir,
        names.find((name) => name.endsWith(".json"))!,
      ),
      text,
    );
  };
  spend(2, { endedByItself: false });
  overwrite('{"version":1,"dollars":7.5}\n');
  const resumed = start();
  expect(resumed.before).toBe(7.5);
  resumed.close({ endedByItself: false });
  overwrite("{");
  expect(start).toThrow("damaged");
});
