/** The folder fixtures/first-release is the log of a real run of Ralph 0.1.0, byte for byte. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runFolder, runIds } from "../../src/journal/layout.ts";
import { RunReader } from "../../src/journal/run-reader.ts";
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
