import { mkdirSync } from "node:fs";
import { join, posix } from "node:path";
import type { Project } from "../config/project.ts";
import type { Emit } from "../events.ts";
import type { Git } from "../git/git.ts";
import { Memo } from "../git/memo.ts";
import type { Workspace } from "../model/ports.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import { findCopies } from "./copied-files.ts";
import { toBytes } from "./disk.ts";
import { copiedBlobs, findLeak } from "./leak-check.ts";
import { outline, type Outline } from "./tree-summary.ts";
import { becomeOwner } from "./run-lock.ts";
import { Passes } from "./gate-cache.ts";
import { clear, recover } from "./recover.ts";
import { readSettings } from "./git-settings.ts";
import type { Site } from "./context.ts";
import { isTagged } from "./recovery-marker.ts";
import { GitWorktree } from "./worktree.ts";

export interface WorkspaceOptions {
  project: Project;
  git: Git;
  sandbox: Sandbox;
  /** Files or folders, from the top of the checkout. */
  reserved: readonly string[];
  emit?: Emit;
}

async function openSite({ project, git, sandbox, reserved: paths, emit = () => {} }: WorkspaceOptions): Promise<Site> {
  const [settings, copies] = await Promise.all([readSettings(git), findCopies(git, project)]);
  const reserved = new Set(paths.map((path) => toBytes(posix.normalize(path).replace(/\/$/, ""))));
  const interests = { reserved, copies, setup: toBytes(project.config.setup ?? "") };
  const outlines = new Memo<Outline>(200);
  return {
    project,
    git,
    sandbox,
    settings,
    reserved,
    copies,
    emit,
    outline: (tree) => outlines.get(tree, () => outline(git, tree, interests)),
  };
}

export async function openWorkspace(options: WorkspaceOptions): Promise<Workspace & { close(): Promise<void> }> {
  const site = await openSite(options);
  const blobs = copiedBlobs(site);
  const passes = new Passes(site);
  const owner = await becomeOwner(site.project.stateDir);
  const folder = join(owner.parent, owner.name);
  const idle: GitWorktree[] = [];
  let made = 0;

  const create = (): GitWorktree => {
    const path = join(folder, String(++made));
    mkdirSync(path, { recursive: true });
    return new GitWorktree(site, path);
  };

  return {
    async use(tree, work) {
      // Failing a match, -1 takes the one that was used last, whose caches are the warmest.
      const [worktree = create()] = idle.splice(
        idle.findIndex((candidate) => candidate.tree === tree),
        1,
      );
      try {
        return await work(worktree);
      } finally {
        // One that is still tagged holds work that nobody saved, and waits for `recover`.
        if (!isTagged(worktree.path)) idle.push(worktree);
      }
    },
    recover: (save) => recover(site, owner, save),
    findLeak: (draft, message) => findLeak(site, blobs, draft, message),
    hasPassed: (tree) => passes.has(tree),
    markPassed: (tree) => passes.add(tree),
    async close() {
      await clear(folder).finally(() => owner.leave());
    },
  };
}
