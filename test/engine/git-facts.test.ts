import { expect, test } from "vitest";
import { readGitFacts } from "../../src/engine/observe/git-facts.ts";
import { Git } from "../../src/git/git.ts";
import { GitRepository } from "../../src/git/repository.ts";
import { scratchCheckout } from "../support/scratch.ts";
import { evidence, situation } from "./situation.ts";

test("a commit that a person merged into the branch is found once a force-push removes it from the target", async () => {
  const user = scratchCheckout({ "a.txt": "a\n" });
  const start = user.git("rev-parse", "HEAD");
  const removed = user.commit({ "secret.txt": "Oops\n" });
  user.git("switch", "--detach", start);
  user.commit({ "task.txt": "Done\n" });
  user.git("merge", "--no-edit", removed);
  const head = user.git("rev-parse", "HEAD");
  const { task, progress } = situation({
    task: { target: { name: "main", head: start }, branch: { name: "ralph/issue-1", head, spent: false } },
    change: { head, basis: { revision: "first", targets: [start] } },
    progress: { evidence: { ...evidence("sound", head), base: removed } },
  });

  const facts = await readGitFacts(new GitRepository(new Git(user)), task, progress, () => false);

  expect(facts.removedFromTarget.branch).toBe(removed);
});
