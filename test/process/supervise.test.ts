import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import type { Supervision } from "../../src/process/command.ts";
import { TAIL_LIMIT, LINE_LIMIT } from "../../src/process/output.ts";
import { supervise } from "../../src/process/supervise.ts";
import { onLinux } from "../../src/process/process-list.ts";
import { limits } from "../sandbox/fixture.ts";
import { scratch } from "../support/scratch.ts";
import { sleeper, startScript } from "./fixture.ts";

const env = { PATH: process.env.PATH! };
const sh = (script: string, supervision: Partial<Supervision> = {}, cwd = scratch()) =>
  supervise({ argv: ["sh", "-c", script], cwd, env }, { ...limits, ...supervision });

/** Stops the job as soon as it prints a line. */
function stopOnLine() {
  const stop = new AbortController();
  return { signal: stop.signal, onLine: () => stop.abort() };
}

test("gives input, lines, streams and the exit code", async () => {
  const lines: string[] = [];
  const ended = await sh("cat; echo problem >&2; exit 3", { input: "één\r\ntwo", onLine: (line) => lines.push(line) });
  expect(ended).toMatchObject({ how: "exited", exitCode: 3, stdout: "één\r\ntwo", stderr: "problem\n" });
  expect(lines).toEqual(["één", "two"]);
});

test("a command need not read its input", async () => {
  expect(await sh("true", { input: "x".repeat(1_000_000) })).toMatchObject({ how: "exited", exitCode: 0 });
});

test("a missing program or folder never starts", async () => {
  const ended = await supervise({ argv: ["no-such-program"], cwd: "/", env }, limits);
  expect(ended).toMatchObject({ how: "not-started", output: "no-such-program: command not found" });
  expect(await sh("true", {}, join(scratch(), "gone"))).toMatchObject({ how: "not-started" });
});

test.each([
  ["timed-out", { timeoutMs: 100 }],
  ["silent", { silenceMs: 100 }],
])("a job that is %s ends with its children", async (how, supervision) => {
  const { command, running } = sleeper();
  expect(await sh(`${command} & ${command}`, supervision)).toMatchObject({ how });
  expect(await running()).toBe(0);
});

test("a job that is stopped gets to tidy up", async () => {
  const cwd = scratch();
  const ended = await sh("trap ': > tidied; exit' TERM; echo ready; while :; do sleep 1; done", stopOnLine(), cwd);
  expect([ended.how, existsSync(join(cwd, "tidied"))]).toEqual(["aborted", true]);
});

test("a job that ignores SIGTERM is killed", async () => {
  const { command, running } = sleeper();
  await sh(`trap '' TERM; ${command} & echo ready; wait`, stopOnLine());
  expect(await running()).toBe(0);
});

test.runIf(onLinux)("a daemon that has shed its session and environment ends with its job, and no other", async () => {
  const [daemon, neighbour, cwd, stop] = [sleeper(), sleeper(), scratch(), new AbortController()];
  const other = sh(neighbour.command, { signal: stop.signal }, cwd);
  await vi.waitUntil(neighbour.running, 60_000);
  const script = `(setsid env -i sh -c ': > up; exec ${daemon.command}' &); until test -e up; do sleep 0.01; done`;
  expect(await sh(script, {}, cwd)).toMatchObject({ how: "exited", exitCode: 0 });
  expect([await daemon.running(), await neighbour.running()]).toEqual([0, 1]);
  stop.abort();
  await other;
});

test.runIf(onLinux)("a job and its daemon end when Ralph is killed", async () => {
  const { command, running } = sleeper();
  const job = { argv: ["sh", "-c", `(setsid ${command} &); echo ready; ${command}`], cwd: scratch(), env };
  const ralph = startScript(`
    const { supervise } = await load("process/supervise");
    await supervise(${JSON.stringify(job)}, { signal: new AbortController().signal, timeoutMs: 1e6, onLine: console.log });`);
  await ralph.firstLine;
  await expect.poll(running, { timeout: 60_000 }).toBe(2);
  await ralph.kill();
  await expect.poll(running, { timeout: 60_000 }).toBe(0);
});

test("when Ralph is killed, each job that is under way is killed and tidied up after, and no other", async () => {
  const [{ command, running }, cwd] = [sleeper(), scratch()];
  const job = (name: string, script: string) => ({
    argv: ["sh", "-c", script],
    cwd,
    env,
    ifOrphaned: { argv: ["sh", "-c", ': > "$FILE"'], env: { FILE: join(cwd, name) } },
  });
  const ralph = startScript(`
    const { supervise } = await load("process/supervise");
    const run = (job) => supervise(job, { signal: new AbortController().signal, timeoutMs: 1e6 });
    ${JSON.stringify([job("it's first", command), job("second", command)])}.map(run);
    await run(${JSON.stringify(job("ended", "true"))});
    console.log("ready");`);
  await ralph.firstLine;
  await expect.poll(running, { timeout: 60_000 }).toBe(2);
  await ralph.kill();
  await expect.poll(() => readdirSync(cwd).toSorted(), { timeout: 60_000 }).toEqual(["it's first", "second"]);
  await expect.poll(running, { timeout: 60_000 }).toBe(0);
});

test("keeps the end of a flood, and cuts an endless line", async () => {
  const lengths: number[] = [];
  const flood = `head -c ${LINE_LIMIT + 100_000} /dev/zero; echo; echo end`;
  const { output } = await sh(flood, { onLine: (line) => lengths.push(line.length) });
  expect([output.length, output.slice(-4), lengths]).toEqual([TAIL_LIMIT, "end\n", [LINE_LIMIT, 3]]);
});

test("an error in a listener stops the job before it is thrown", async () => {
  const { command, running } = sleeper();
  await expect(sh(`${command} & echo '{'; wait`, { onLine: JSON.parse })).rejects.toThrow(SyntaxError);
  expect(await running()).toBe(0);
});
