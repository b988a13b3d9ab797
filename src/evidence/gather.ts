/** Makes the checks on a change's tests, by running the gate on mixes of the change's and the target's files. */
import type { Evidence, GateSettings, TestCheckName } from "../model/evidence.ts";
import type { Repository } from "../model/ports/repository.ts";
import type { GateRun } from "../model/ports/workspace.ts";
import type { Commit, Tree } from "../model/task.ts";
import { judgeChecks } from "./doubts.ts";
import { fileRoles } from "./file-roles.ts";
import { withSecondTry } from "./flaky.ts";
import { type GateContext, runWithEvents } from "./gate.ts";
import { type ChangedFile, type ChangeFacts, mayConcernTests, type Mix, needsText, planChecks } from "./plan.ts";
import { expandTestCommand, usesTaskRunner } from "./runner-settings.ts";

interface Trees {
  base: Tree;
  change: Tree;
}

/** `flaky` is the first failure of old tests that passed on their second try. */
export async function gatherEvidence(
  context: GateContext,
  commit: Commit,
  settings: GateSettings,
): Promise<{ evidence: Evidence; flaky?: string }> {
  const { repository, workspace } = context.ports;
  const target = context.task.target.head;
  // The target's head may have tests for work that the change does not hold yet.
  const base = (await repository.mergeBase(commit, target)) ?? target;
  const trees = { base: (await repository.read(base)).tree, change: (await repository.read(commit)).tree };
  const commands = [settings.build, settings.test].filter((command) => command !== undefined);
  const gateEvidence = { commit, base, commands, gated: await workspace.hasPassed(trees.change) };
  if (settings.test === undefined) return { evidence: { ...gateEvidence, checks: [] } };

  const paths = await repository.changedPaths(target, commit);
  const plan = planChecks(await readFacts(repository, trees, paths, settings));
  const run = async (check: TestCheckName, mix?: Mix): Promise<GateRun | undefined> =>
    mix && runMixed(context, check, await mixedTree(repository, trees, mix), commit);
  const oldTests = await run("old-tests", plan.oldTests.mix);
  const newTests = await run("new-tests", plan.newTests.mix);
  const checks = judgeChecks(plan, { "old-tests": oldTests, "new-tests": newTests });
  return { evidence: { ...gateEvidence, checks }, flaky: oldTests?.flaky };
}

async function readFacts(
  repository: Repository,
  trees: Trees,
  paths: string[],
  settings: GateSettings,
): Promise<ChangeFacts> {
  const { test: command = "", testFiles } = settings;
  const usualRoleOf = fileRoles(settings);
  const edited = paths.map((path): ChangedFile => ({ path, role: usualRoleOf(path), status: "edited" }));
  // Listing the whole repository, which may be large, is needed only where a changed file may concern the tests.
  if (!usesTaskRunner(command) && !edited.some(mayConcernTests))
    return { files: edited, test: command, targetFiles: [] };

  const [before, after] = await Promise.all([repository.listFiles(trees.base), repository.listFiles(trees.change)]);
  const test = await expandTestCommand(command, before, (path) => repository.readFile(trees.base, path));
  const roleOf = fileRoles({ test, testFiles });
  const [existed, exists] = [new Set(before), new Set(after)];
  const files: ChangedFile[] = [];
  for (const path of paths) {
    const status = !existed.has(path) ? "added" : exists.has(path) ? "edited" : "removed";
    const file: ChangedFile = { path, role: roleOf(path), status };
    if (needsText(file)) {
      file.before = existed.has(path) ? await repository.readFile(trees.base, path) : "";
      file.after = exists.has(path) ? await repository.readFile(trees.change, path) : "";
    }
    files.push(file);
  }
  return { files, test, targetFiles: before.map((path) => ({ path, role: roleOf(path) })) };
}

async function mixedTree(repository: Repository, { base, change }: Trees, mix: Mix): Promise<Tree> {
  return repository.writeFiles(await repository.takeFiles(change, base, mix.fromTarget), mix.rewritten);
}

/** Both outcomes are cached, since new tests are meant to fail. For the same reason, only old tests get a second try. */
async function runMixed(context: GateContext, check: TestCheckName, tree: Tree, commit: Commit): Promise<GateRun> {
  const { workspace } = context.ports;
  if (await workspace.hasPassed(tree)) return { passed: true };
  const output = await workspace.knownFailure(tree);
  if (output !== undefined) return { passed: false, output };

  const attempt = (mayRetry: boolean): Promise<GateRun> =>
    runWithEvents(context, { tree, parents: [commit] }, { check, mayRetry });
  const run = await (check === "old-tests" ? withSecondTry(attempt) : attempt(false));
  // Setup often fails for a reason that passes, such as the network.
  if (!run.passed && !run.setupFailed) await workspace.markFailed(tree, run.output);
  return run;
}
