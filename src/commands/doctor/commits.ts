/** Whether git can make the commits that a run would. */
import { signsCommits } from "../../git/commits.ts";
import type { Git } from "../../git/git.ts";
import type { GitStorage } from "../../runtime/git-storage.ts";
import { type NamedDiagnosis, check, failed, type Diagnosis, ok, skipped } from "./check.ts";

async function checkIdentity(git: Git): Promise<Diagnosis> {
  // Without useConfigOnly, git may invent an address from the machine's name, and commits would publish it.
  const { exitCode, stdout } = await git.attempt(["var", "GIT_AUTHOR_IDENT"], {
    config: [["user.useConfigOnly", "true"]],
  });
  if (exitCode === 0) return ok(stdout.replace(/>.*/s, ">"));
  return failed(
    "git does not know who you are.",
    'Tell it: git config --global user.name "Your Name" && git config --global user.email you@example.com',
  );
}

/** Signs a commit that no ref names, and that git will discard. */
async function checkSigning({ git, repository }: GitStorage): Promise<Diagnosis> {
  await repository.sign({ tree: await git.run(["mktree"]), parents: [] }, "Try signing");
  return ok("a trial commit was signed");
}

export async function checkCommits(storage: GitStorage): Promise<NamedDiagnosis[]> {
  const identity = await check("identity", () => checkIdentity(storage.git));
  const signing = await check("signing", async () => {
    if (!(await signsCommits(storage.git))) return ok("off");
    return identity.status === "ok" ? checkSigning(storage) : skipped("an identity");
  });
  return [identity, signing];
}
