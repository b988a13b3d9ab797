import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { requireGitVersion } from "../../src/config/git-version.ts";
import { scratch } from "../support/scratch.ts";

function withGit(script: string) {
  const PATH = scratch();
  writeFileSync(join(PATH, "git"), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return { PATH };
}

test.each([
  ["2.38.0", "2.38.0"],
  ["2.39.3 (Apple Git-146)", "2.39.3"],
  ["2.100.1.windows.1", "2.100.1"],
  ["3.0.0", "3.0.0"],
])("accepts git %s", async (printed, version) => {
  expect(await requireGitVersion(withGit(`echo "git version ${printed}"`))).toBe(version);
});

test.each([
  ["echo git version 2.37.7", "cannot work with git version 2.37.7"],
  ["echo git version 2.4.0", "cannot work with git version 2.4.0"],
  ["echo no developer tools >&2; exit 1", "no developer tools"],
])("refuses a git that does %j", async (script, message) => {
  await expect(requireGitVersion(withGit(script))).rejects.toMatchObject({
    message: expect.stringContaining(message),
    fix: expect.stringContaining("2.38"),
  });
});

test("says that git is missing", async () => {
  await expect(requireGitVersion({ PATH: scratch() })).rejects.toThrow("git is not installed");
});
