import { mkdirSync } from "node:fs";
import { join, posix } from "node:path";
import type { Project } from "../config/project.ts";
import type { Emit } from "../events.ts";
import { GateCache } from "../evidence/gate-cache.ts";
import { entries, type Git } from "../git/git.ts";
import { loadingCache } from "../cache.ts";
import type { Workspace } from "../model/ports/workspace.ts";
import type { Tree } from "../model/task.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import { toBytes } from "../git/trees.ts";
import { BareTarget } from "./bare-target.ts";
import { findCopiedFiles } from "./copied-files.ts";
import { CopiedSecrets } from "./copied-secrets.ts";
import { describeWithheld } from "./copy-consent.ts";
import { copiedBlobs, findLeak } from "./secret-leak-check.ts";
import { treeSummarizer, type TreeSummary } from "./tree-summary.ts";
import { partialHistory } from "./partial-history.ts";
import { takeRunLock } from "./run-lock.ts";
import { removeSavedWorktrees, recoverDeadRuns, recoverOwnWork } from "./recover.ts";
import { readGitSettings } from "./git-settings.ts";
import type { WorkspaceContext } from "./context.ts";
import { hasUnsavedWork } from "./recovery-marker.ts";
import { GitWorktree } from "./worktree.ts";

export interface WorkspaceOptions {
  project: Project;
  git: Git;
  sandbox: Sandbox;
  /** Files or folders that only Ralph writes, relative to the top of the checkout. */
  reserved: readonly string[];
  emit?: Emit;
}

async function openContext(
  { project, git, sandbox, emit = () => {}, ...options }: WorkspaceOptions,
  bareTarget: BareTarget,
): Promise<WorkspaceContext> {
  const [settings, { copied: copiedFiles, withheld }] = await Promise.all([
    readGitSettings(git),
    findCopiedFiles(git, project),
  ]);
  if (withheld.length > 0) emit({ type: "notice", level: "warn", text: describeWithheld(withheld) });
  const reserved = new Set(options.reserved.map((path) => toBytes(posix.normalize(path).replace(/\/$/, ""))));
  const setup = toBytes(project.config.setup ?? "");
  const summaries = loadingCache(200, treeSummarizer(git, { reserved, copiedFiles, setup }));
  const summarize = (tree: Tree): Promise<TreeSummary> => summaries.forceFetch(tree);
  const historyEnds = partialHistory(git, settings.promisor);
  return { project, git, sandbox, settings, reserved, copiedFiles, emit, summarize, historyEnds, bareTarget };
}

function gateCache(context: WorkspaceContext, folder: string): GateCache {
  const { project, reserved } = context;
  return new GateCache(join(project.stateDir, folder), project.config, async (tree) =>
    reserved.size > 0 ? (await context.summarize(tree)).contentDigest : tree,
  );
}

export async function openWorkspace(options: WorkspaceOptions): Promise<Workspace & { close(): Promise<void> }> {
  let bareWorktree: GitWorktree | undefined;
  const bareTarget = new BareTarget(options.project, options.emit ?? (() => {}), async (head) => {
    bareWorktree ??= create({ ...context, isBareTarget: true });
    await bareWorktree.checkout({ tree: await options.git.run(["rev-parse", `${head}^{tree}`]), parents: [head] });
    return bareWorktree;
  });
  const context = await openContext(options, bareTarget);
  const blobs = copiedBlobs(context);
  const copiedSecrets = new CopiedSecrets(context);
  await copiedSecrets.refresh();
  const [passes, failures] = [gateCache(context, "passed"), gateCache(context, "failed")];
  const lock = takeRunLock(context.project.stateDir);
  const folder = join(lock.parent, lock.name);
  const idle: GitWorktree[] = [];
  const unsaved = new Set<string>();
  let made = 0;

  const create = (worktreeContext = context): GitWorktree => {
    const path = join(folder, String(++made));
    mkdirSync(path, { recursive: true });
    return new GitWorktree(worktreeContext, path);
  };

  return {
    setTarget: (head) => void (bareTarget.head = head),
    async use(tree, work) {
      await copiedSecrets.refresh();
      const match = idle.findIndex((candidate) => candidate.tree === tree);
      // Without a match the index is -1, which takes the worktree that was used last. Its caches are the warmest.
      const [worktree = create()] = idle.splice(match, 1);
      try {
        return await work(worktree);
      } finally {
        // A worktree with unsaved work is not lent again.
        if (hasUnsavedWork(worktree.path)) unsaved.add(worktree.path);
        else idle.push(worktree);
      }
    },
    async recover(save) {
      await recoverDeadRuns(context, lock, save);
      await recoverOwnWork(context, unsaved, save);
    },
    findLeak: (draft, message) => findLeak(context, blobs, draft, message),
    hasPassed: async (tree) => (await passes.read(tree)) !== undefined,
    dirtiedByGate: (tree) => passes.read(tree).then((text) => (text === undefined ? undefined : entries(text))),
    markPassed: (tree, dirtied) => passes.write(tree, dirtied.join("\0")),
    knownFailure: (tree) => failures.read(tree),
    markFailed: (tree, output) => failures.write(tree, output),
    close: () => removeSavedWorktrees(folder).finally(() => lock.release()),
  };
}
