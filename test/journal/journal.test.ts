import { appendFileSync, readdirSync, readFileSync, statSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { toEntry } from "../../src/journal/entry.ts";
import { Event } from "../../src/events.ts";
import { runFolder, runIds } from "../../src/journal/layout.ts";
import { groupTasks } from "../../src/journal/task-groups.ts";
import { prune } from "../../src/journal/prune.ts";
import { RunReader } from "../../src/journal/run-reader.ts";
import { applyEntry } from "../../src/journal/apply-entry.ts";
import { emptyState } from "../../src/journal/state.ts";
import { spent, tally } from "../../src/journal/wording.ts";
import { JournalWriter } from "../../src/journal/writer.ts";
import { Secrets } from "../../src/text/secrets.ts";
import { scratch, writeFiles } from "../support/scratch.ts";
import { changed, ended, night, reported, reporting, START, started, step, USAGE } from "../ui/night.ts";

const ID = "20260314-230000-000-0a1b";

async function latest(stateDir: string) {
  const id = (await runIds(stateDir)).at(-1)!;
  const folder = runFolder(stateDir, id);
  return { run: new RunReader(stateDir, id), folder, journal: join(folder, "journal.jsonl") };
}

async function entriesOf(run: RunReader) {
  const entries = [];
  for await (const entry of run.read(() => true)) entries.push(entry);
  return entries;
}

test("a journal of version 1 opens", async () => {
  const stateDir = scratch();
  writeFiles(runFolder(stateDir, ID), {
    "journal.jsonl": `{"version":1,"at":1000,"type":"run-started","project":"acme/app","scope":"all issues","target":"main","lanes":1}
{"version":1,"at":1000,"type":"task-changed","task":{"key":"issue-1","name":"#1","title":"Add a sum","dependencies":[],"state":"ready","why":"No change yet."}}
{"version":1,"at":2000,"type":"step-started","task":"issue-1","step":"implement","why":"No change yet.","lane":1}
{"version":1,"at":2000,"type":"call-started","task":"issue-1","call":1,"mode":"implement"}
{"version":1,"at":4000,"type":"agent-used","task":"issue-1","call":1,"agent":"claude","usage":{"dollars":0.5}}
{"version":1,"at":4000,"type":"call-ended","task":"issue-1","call":1,"answered":true,"message":"Done."}
{"version":1,"at":5000,"type":"step-ended","task":"issue-1","step":"implement"}
{"version":1,"at":5000,"type":"of-a-later-release"}
{"version":2,"at":5000,"type":"committed","task":"issue-1","commit":"abc","subject":"In a later format"}
{"version":1,"at":6000,"type":"task-changed","task":{"key":"issue-1","name":"#1","title":"Add a sum","dependencies":[],"state":"done","why":"Merged."}}
{"version":1,"at":6000,"type":"run-ended","outcome":"complete","why":"Everything is done."}
`,
    "call-1.prompt.md": "Add a sum.",
    "call-1.transcript.jsonl": `{"version":1,"at":3000,"type":"agent-acted","task":"issue-1","call":1,"action":{"kind":"tool","text":"Edit sum.js"}}\n`,
  });
  const run = new RunReader(stateDir, ID);

  const entries = await entriesOf(run);

  expect(entries).toContainEqual(expect.objectContaining({ type: "call-started", prompt: "Add a sum." }));
  expect(entries).toContainEqual(expect.objectContaining({ action: { kind: "tool", text: "Edit sum.js" } }));
  expect(run.status).toBe("complete");
  expect(run.state.totals).toMatchObject({ merges: 0, cost: { calls: 1, usage: { dollars: 0.5 } } });
  expect(run.state.tasks.get("issue-1")).toMatchObject({ busy: 3000, view: { state: "done" } });
});

test("it holds the events that --json prints", async () => {
  const stateDir = scratch();
  const { stdout } = await reported(stateDir, night(), { json: true });
  const printed = stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

  const stored = await entriesOf((await latest(stateDir)).run);

  expect(printed).toEqual(night().map((event, index) => ({ version: 1, at: START + index * 1000, ...event })));
  expect(stored.sort((a, b) => a.at - b.at)).toEqual(printed);
});

test("only the user can read it", async () => {
  const stateDir = scratch();
  const { emit, close } = await reporting(stateDir);
  emit(...night());
  const { folder } = await latest(stateDir);
  const mode = (path: string) => statSync(path).mode & 0o777;

  expect(mode(folder)).toBe(0o700);
  expect(new Set(readdirSync(folder).map((name) => mode(join(folder, name))))).toEqual(new Set([0o600]));
  await close();
});

test("no file and no stream gets a secret, even one that lies where a long text is cut", async () => {
  const [known, shaped] = ['dummy-"value"-for-this-test', `ghp_${"x1".repeat(18)}`];
  const text = `${known} and ${shaped}`;
  const call = { task: "issue-1", call: 1 };
  const stateDir = scratch();
  const printed = await reported(
    stateDir,
    [
      changed(1, { title: text }),
      { type: "call-started", ...call, mode: "implement", prompt: text },
      { type: "agent-acted", ...call, action: { kind: "text", text } },
      { type: "call-ended", ...call, answered: false, message: `${"-".repeat(31_960)}${known}${"-".repeat(99_000)}` },
      ended,
    ],
    { env: { SERVICE_TOKEN: known }, json: true, stream: true, level: "debug" },
  );

  const { folder } = await latest(stateDir);
  const files = readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"));
  expect(files).toHaveLength(3);
  for (const written of [...files, printed.stdout, printed.stderr]) {
    expect(written).toContain("[redacted]");
    expect(written).not.toMatch(/dummy|ghp_/);
  }
});

test("one that is cut off mid-line opens, as a killed run", async () => {
  const stateDir = scratch();
  await reported(stateDir, night());
  const { run, journal } = await latest(stateDir);
  truncateSync(journal, readFileSync(journal).indexOf("Answer 4"));

  await run.refresh();

  expect(run.status).toBe("killed");
  expect(run.state.running).toEqual([]);
  expect(tally(groupTasks(run.state))).toBe("1 of 3 tasks done");
  expect(spent(run.state.totals.cost)).toBe("at least $0.75");
});

test("a reader gets a line that was half written once it is whole, and once only", async () => {
  const stateDir = scratch();
  const { emit, close } = await reporting(stateDir);
  emit(started);
  const { run, journal } = await latest(stateDir);
  const line = Buffer.from(`{"version":1,"at":${START},"type":"notice","level":"info","text":"café"}\n`);
  const middle = line.indexOf("é") + 1;

  appendFileSync(journal, line.subarray(0, middle));
  expect(await entriesOf(run)).toMatchObject([{ type: "run-started" }]);
  appendFileSync(journal, line.subarray(middle));
  expect(await entriesOf(run)).toMatchObject([{ text: "café" }]);
  expect(await entriesOf(run)).toEqual([]);
  expect(run.status).toBe("running");
  await close();
});

test("a long run keeps to its limits, and its totals stay right", async () => {
  const stateDir = scratch();
  const folder = runFolder(stateDir, ID);
  const writer = new JournalWriter(folder, { part: 4000, calls: 4000, transcript: 500 });
  const chatter = (call: number): Event[] =>
    Array(20).fill({ type: "agent-acted", task: "issue-1", call, action: { kind: "text", text: "More." } });
  const rounds = Array.from({ length: 100 }, (_, index) =>
    step(1, "fix", index + 1, USAGE).toSpliced(2, 0, ...chatter(index + 1)),
  );
  const state = emptyState(START);
  for (const [index, event] of [started, changed(1), ...rounds.flat(), ended].entries()) {
    const entry = toEntry(event, START + index, new Secrets({}));
    writer.write(entry, state);
    applyEntry(state, entry);
  }
  writer.close();

  const sizes = readdirSync(folder).map((name) => statSync(join(folder, name)).size);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(14_000);
  expect(readdirSync(folder)).toContain("call-100.prompt.md");
  const { totals, tasks } = (await new RunReader(stateDir, ID).refresh()).state;
  expect(totals).toMatchObject({ startedAt: START, about: { project: "acme/app" }, cost: { calls: 100 } });
  expect(spent(totals.cost)).toBe("$25.00");
  expect(tasks.get("issue-1")).toEqual(state.tasks.get("issue-1"));
});

test("the oldest past runs go when they outgrow the budget, and never a live one", async () => {
  const stateDir = scratch();
  const live = await reporting(stateDir);
  live.emit(started);
  for (const hour of [1, 2, 3]) await reported(stateDir, night(), { start: START + hour * 3_600_000 });
  const [going, , ...newest] = await runIds(stateDir);

  await prune(stateDir, 2 ** 20);

  expect(await runIds(stateDir)).toEqual([going, ...newest]);
  await live.close();
});

test("a run in another container is live for as long as it touches its file", async () => {
  const stateDir = scratch();
  await reported(stateDir, [started]);
  const { run, folder } = await latest(stateDir);
  const file = join(folder, "process.json");
  writeFileSync(file, '{"version":1,"process":{"machine":"elsewhere","pid":7,"started":"1"}}\n');

  expect((await run.refresh()).status).toBe("running");
  utimesSync(file, 0, 0);
  expect((await run.refresh()).status).toBe("killed");
});

test("a journal that cannot be written costs one warning, and the run goes on", async () => {
  const stateDir = scratch();
  writeFileSync(join(stateDir, "runs"), "A file in the way");

  const { stdout, stderr } = await reported(stateDir, night());

  expect(stderr.match(/its log will have gaps/g)).toHaveLength(1);
  expect(stdout).toContain("1 of 3 tasks done");
});

test("the manual names every field of every event", () => {
  const manual = readFileSync(new URL("../../docs/internals.md", import.meta.url), "utf8").split("\n");
  for (const {
    shape: { type, ...fields },
  } of Event.options) {
    const row = manual.findLast((line) => line.startsWith(`| \`${type.value}\``));
    for (const field of Object.keys(fields)) expect(row, type.value).toMatch(new RegExp(`\`${field}\\??\``));
  }
});
