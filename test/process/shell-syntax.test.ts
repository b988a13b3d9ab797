import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { findProgram } from "../../src/process/find-program.ts";
import { lineWithSecrets } from "../../src/process/shell-syntax.ts";

/** `/bin/sh` is dash on Debian, bash on macOS and Fedora, and busybox on Alpine. */
const SHELLS = [["dash"], ["bash", "--posix"], ["busybox", "sh"]].filter(([name]) =>
  findProgram(name, process.env.PATH),
);

test.for(SHELLS)("%s passes secrets on, and does not print them when the command is killed", ([shell, ...args]) => {
  const env = Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`V${index}`, `secret '${index}`]));
  const line = lineWithSecrets(["sh", "-c", 'cat; printf "$V11"; kill -s KILL $$'], env, Buffer.from("-secret %s\0"));
  const { stdout, stderr } = spawnSync(shell, args, { input: `${line}; printf $?\n`, encoding: "utf8" });
  expect(stdout).toBe("-secret %s\0secret '11137");
  expect(stderr).toContain("Killed");
  expect(stderr).not.toContain("secret");
});
