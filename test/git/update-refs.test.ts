import { existsSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Git, type GitOptions } from "../../src/git/git.ts";
import { updateRefs } from "../../src/git/update-refs.ts";
import { scratchCheckout, writeFiles } from "../support/scratch.ts";

/** A git that does not sit out its wait for a lock. */
class ImpatientGit extends Git {
  override attempt(args: readonly string[], options: GitOptions = {}) {
    return super.attempt(args, { ...options, config: [] });
  }
}

test.each([
  ["an old lock on a claim is removed", "refs/ralph/claims/task/issue-1", 60, true],
  ["an old lock on a task's branch is removed", "refs/heads/ralph/issue-1", 60, true],
  ["a lock from before the clock was set back is removed", "refs/ralph/work/issue-1", -3600, true],
  ["a lock that a living git may hold stays", "refs/ralph/work/issue-1", -5, false],
  ["a lock on the user's branch stays", "refs/heads/topic", 60, false],
])("%s", async (_name, ref, ageSeconds, updated) => {
  const checkout = scratchCheckout();
  const head = checkout.git("rev-parse", "HEAD");
  const lock = join(checkout.root, ".git", `${ref}.lock`);
  writeFiles(checkout.root, { [`.git/${ref}.lock`]: "" });
  const at = Date.now() / 1000 - ageSeconds;
  utimesSync(lock, at, at);

  const { exitCode } = await updateRefs(new ImpatientGit(checkout), "test", [`create ${ref} ${head}`]);

  expect([exitCode === 0, existsSync(lock)]).toEqual([updated, !updated]);
});
