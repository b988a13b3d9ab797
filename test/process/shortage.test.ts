import { closeSync, copyFileSync, openSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { UserError } from "../../src/errors.ts";
import { onLinux } from "../../src/process/process-list.ts";
import { retryStart } from "../../src/process/start-retry.ts";
import { supervise } from "../../src/process/supervise.ts";
import { explainShortage, Shortage } from "../../src/shortage.ts";
import { manualClock } from "../git/fixture.ts";
import { limits } from "../sandbox/fixture.ts";
import { scratch } from "../support/scratch.ts";

const spawnError = (code: string) => Object.assign(new Error(`spawn git ${code}`), { code, syscall: "spawn git" });
const run = (argv: string[], cwd = scratch()) => supervise({ argv, cwd, env: { PATH: process.env.PATH! } }, limits);

test.each(["EAGAIN", "ENOMEM", "EMFILE", "ETXTBSY"])("a start that fails with %s is tried again", async (code) => {
  let tries = 0;
  const start = async () => (++tries < 4 ? Promise.reject(spawnError(code)) : "started");
  expect(await retryStart(start, manualClock())).toBe("started");
});

test("a missing program is not waited for", async () => {
  const clock = manualClock();
  const before = clock.now();
  await expect(retryStart(() => Promise.reject(spawnError("ENOENT")), clock)).rejects.toThrow("ENOENT");
  expect(clock.now()).toBe(before);
});

test("a process table that stays full is waited for once, and the error says what to free", async () => {
  const clock = manualClock();
  const start = () => retryStart(() => Promise.reject(spawnError("EAGAIN")), clock);
  await expect(start()).rejects.toMatchObject({ fix: expect.stringContaining("ulimit -u") });
  const gaveUpAt = clock.now();
  await expect(start()).rejects.toBeInstanceOf(Shortage);
  expect(clock.now()).toBe(gaveUpAt);
});

test.runIf(onLinux)("a program that is still being written starts once it is closed", async () => {
  const program = join(scratch(), "true");
  copyFileSync("/bin/true", program);
  const writing = openSync(program, "r+");
  setTimeout(() => closeSync(writing), 300);
  expect(await run([program])).toMatchObject({ how: "exited", exitCode: 0 });
});

test("a shell that could not fork runs again, and a job that only talks of shortages has failed", async () => {
  const once = "test -e ran || { touch ran; echo 'sh: 1: Cannot fork' >&2; exit 2; }";
  expect(await run(["sh", "-c", once])).toMatchObject({ exitCode: 0 });
  const talk = "echo 'not ok: handles ENOSPC'; echo 'fork: Resource temporarily unavailable' >&2; exit 1";
  expect(await run(["sh", "-c", talk])).toMatchObject({ exitCode: 1 });
});

test.each([
  ["ENOSPC: no space left on device, write", "The disk is full"],
  ["git add failed:\nfatal: sha1 file write error: Disk quota exceeded", "The disk is full"],
  ["EMFILE: too many open files, open 'a'", "Too many files are open"],
  ["spawn ENOMEM", "The machine is out of memory"],
])("%j is explained", (message, problem) => {
  const explained = explainShortage(new Error(message));
  expect(explained).toBeInstanceOf(UserError);
  expect(explained).toMatchObject({ message: expect.stringContaining(problem) });
});
