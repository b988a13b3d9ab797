import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Git } from "../../src/git/git.ts";
import { scratch } from "../support/scratch.ts";

/** A git that prints a line and then cannot start a process, the first time only. */
function gitThatFailsOnce() {
  const root = scratch();
  const script = `echo line; [ -e '${root}/failed' ] && exit; : > '${root}/failed'
    echo 'error: cannot fork() for fetch: Resource temporarily unavailable' >&2; exit 128`;
  writeFileSync(join(root, "git"), `#!/bin/sh\n${script}`, { mode: 0o755 });
  return new Git({ root, env: { PATH: root } });
}

test("a command that is repeated gives the output of its last try alone", async () => {
  expect(await gitThatFailsOnce().run(["log"])).toBe("line");
});

test("a command whose lines have been passed on is not repeated", async () => {
  const lines: string[] = [];
  await expect(gitThatFailsOnce().eachLine(["log"], {}, (line) => lines.push(line))).rejects.toThrow(/cannot fork/);
  expect(lines).toEqual(["line\n"]);
});

test("git's count of many conflicts is not taken for a git that could not start", async () => {
  const root = scratch();
  const versions = ["ours", "base", "theirs"];
  for (const name of versions) {
    const lines = Array.from({ length: 200 }, (_, index) => `${name} ${index}\n${`same ${index}\n`.repeat(5)}`);
    writeFileSync(join(root, name), lines.join(""));
  }
  const attempt = (PATH) => new Git({ root, env: { PATH } }).attempt(["merge-file", ...versions]);
  expect(await attempt(process.env.PATH)).toMatchObject({ exitCode: 127 });
  await expect(attempt(root)).rejects.toThrow(/could not start/);
});
