import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { keepAwake } from "../../src/process/keep-awake.ts";
import { findProcess } from "../../src/process/process-list.ts";
import { writeProgram } from "../git/fixture.ts";
import { scratch } from "../support/scratch.ts";

const PATIENCE = { timeout: 60_000 };

test.each([
  ["caffeinate", "-i -s cat"],
  ["systemd-inhibit", "--what=idle:sleep"],
])("%s runs until the machine may sleep again", async (name, args) => {
  const bin = scratch();
  writeProgram(join(bin, name), `echo "$$ $*" > '${bin}/log'; exec /bin/cat`);
  const letSleep = keepAwake({ PATH: bin }, () => {});
  const log = () => readFileSync(join(bin, "log"), "utf8");
  await vi.waitFor(() => expect(log()).toContain(args), PATIENCE);
  const pid = Number.parseInt(log());
  expect(findProcess(pid)).toBeDefined();
  letSleep();
  await vi.waitFor(() => expect(findProcess(pid)).toBeUndefined(), PATIENCE);
});

test("a refusal is only mentioned", async () => {
  const [bin, emit] = [scratch(), vi.fn()];
  writeProgram(join(bin, "systemd-inhibit"), "echo 'Failed to inhibit: Access denied' >&2; exit 1");
  const letSleep = keepAwake({ PATH: bin }, emit);
  await vi.waitFor(() => expect(emit.mock.calls[0]?.[0].text).toContain("Access denied"), PATIENCE);
  letSleep();
});
