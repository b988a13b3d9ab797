/** The folder fixtures/first-release is the log of a real run of Ralph 0.1.0, byte for byte. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runFolder, runIds } from "../../src/journal/layout.ts";
import { RunReader } from "../../src/journal/run-reader.ts";
import { scratch, writeFiles } from "../support/scratch.ts";
import { logOf } from "../ui/night.ts";

const stateDir = join(import.meta.dirname, "fixtures/first-release");

test("every line of the first release's journal is read", async () => {
  const [id = ""] = await runIds(stateDir);
  const lines = readFileSync(join(runFolder(stateDir, id), "journal.jsonl"), "utf8").trimEnd();

  const entries = [];
  for await (const entry of new RunReader(stateDir, id).read()) entries.push(entry);

  expect(entries).toMatchObject(lines.split("\n").map((line) => JSON.parse(line)));
});

test("its summary and its stories are whole", async () => {
  expect(await logOf(stateDir)).toMatch(/Needs you \(1\)[^]*Which rate applies\?[^]*Done \(1\)[^]*1 merge into main/);
  expect(await logOf(stateDir, { task: "US-001" })).toMatch(/Approved c2ff8ab[^]*Landed on main as d27e41a/);
  expect(await logOf(stateDir, { task: "US-001", full: true })).toMatch(
    /Call 1 started[^]*Add a sum[^]*Added the sum\./,
  );
});

test("the merges before its checkpoint still count", async () => {
  const dir = scratch();
  const cost = '{"calls":2,"usage":{},"unpriced":true,"uncounted":true}';
  writeFiles(runFolder(dir, "20260314-230000-000-0a1b"), {
    "journal.3.jsonl": `{"version":1,"at":9000,"type":"checkpoint","totals":{"startedAt":1000,"cost":${cost},"commits":2,"forgotten":0},"tasks":[{"view":{"key":"issue-1","name":"#1","title":"Add a sum","dependencies":[],"state":"done","why":"Merged."},"cost":${cost},"busy":8000,"fixRounds":0,"doneBefore":false,"landed":"d27e41a"}]}\n`,
  });

  expect(await logOf(dir)).toMatch(/Done \(1\)\n.*d27e41a[^]*2 iterations · 8s · 1 merge ·/);
});
