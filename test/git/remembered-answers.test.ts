import { renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Git } from "../../src/git/git.ts";
import { scratchCheckout } from "../support/scratch.ts";

test("an answer about an object id is remembered, but not one about a name, nor a failure", async () => {
  const checkout = scratchCheckout();
  const git = new Git(checkout);
  const subjectOf = (revision: string) => git.runCached([revision], ["log", "-1", "--format=%s", revision]);
  const [objects, away] = [join(checkout.root, ".git/objects"), join(checkout.root, "away")];
  const commitSaying = (subject: string) => {
    checkout.git("commit", "--allow-empty", "--message", subject);
    return checkout.git("rev-parse", "HEAD");
  };

  const first = commitSaying("First");
  expect([await subjectOf(first), await subjectOf("HEAD")]).toEqual(["First", "First"]);
  const second = commitSaying("Second");
  renameSync(objects, away);
  expect(await subjectOf(first)).toBe("First");
  await expect(subjectOf(second)).rejects.toThrow(/failed/);
  renameSync(away, objects);
  expect([await subjectOf(second), await subjectOf("HEAD")]).toEqual(["Second", "Second"]);
});
