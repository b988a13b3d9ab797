import type { Project } from "../../../config/project.ts";
import { UserError } from "../../../errors.ts";
import type { Emit } from "../../../events.ts";
import { branchHead, isOn } from "../../../git/commits.ts";
import type { Source } from "../../../model/ports/source.ts";
import { inertText } from "../../../text/inert.ts";
import { moveBranch } from "../forge/branches.ts";
import { type BuildLanding, LocalForge } from "../forge/forge.ts";
import type { TaskRecord } from "../forge/records.ts";
import { openLocalContext, type LocalContext } from "../forge/context.ts";
import { branchOf } from "../forge/change-state.ts";
import { taskKey } from "../keys.ts";
import { PromptBacklog } from "./backlog.ts";
import { readRequest } from "./request.ts";

interface PromptOptions {
  /** A prompt, or the name of a file that holds one. */
  argument: string;
  /** What a file's name is relative to. By default, the top of the checkout. */
  cwd?: string;
  label?: string;
  fresh: boolean;
  write: boolean;
  emit: Emit;
}

export async function openPrompt(project: Project, options: PromptOptions): Promise<Source> {
  const request = await readRequest(project.root, options.cwd ?? project.root, options.argument);
  const context = await openLocalContext(project, options);
  const { target, records } = context;
  // People write job after job into one PROMPT.md, so new text gets a new key and inherits no unfinished work.
  const key = taskKey(["prompt", project.secrets.redact(request.title)], [target.name, request.text]);
  if (options.write && options.fresh) await startOver(context, key, options.emit);
  if (options.write) await records.lift(key);
  return {
    scope: request.path ? `the prompt in ${request.path}` : "one prompt",
    target: target.name,
    backlog: new PromptBacklog(context, key, request, await recordAtStart(context, key, options.write)),
    forge: new LocalForge(context, mergeWithoutSquashing(context)),
    feature: target.feature,
    linear: false,
    reserved: [],
  };
}

/**
 * The record at the start of this run. If the last run merged the prompt and crashed before deleting its branch, its
 * closing is counted as this run's, which then only deletes the branch.
 */
async function recordAtStart({ git, records }: LocalContext, key: string, write: boolean): Promise<TaskRecord> {
  const record = await records.load(key);
  const { change, published, closings = 0, escalation } = record;
  const isBranchLeft =
    change?.state === "merged" && published === change.head && published === (await branchHead(git, branchOf(key)));
  return { ...record, closings: closings - Number(isBranchLeft), escalation: write ? undefined : escalation };
}

const mergeWithoutSquashing =
  ({ repository, project }: LocalContext): BuildLanding =>
  async (task, { head, target, tree }) => {
    const isAhead = (await repository.contains(head, target)) && (await repository.read(head)).tree === tree;
    const subject = inertText(project.secrets.redact(`Merge: ${task.title}`));
    const commit = isAhead ? head : await repository.sign({ tree, parents: [target, head] }, subject);
    return { commit, tip: commit };
  };

/** Copies earlier work to a branch of its own before deleting anything, so that a crash loses nothing. */
async function startOver({ git, progress, records, target }: LocalContext, key: string, emit: Emit): Promise<void> {
  const branch = branchOf(key);
  const actual = await branchHead(git, branch);
  const saved = (await progress.load(key)).work?.commit;
  for (const commit of new Set([actual, saved])) {
    if (!commit || (await isOn(git, await target.head(), commit))) continue;
    emit({ type: "notice", level: "info", text: `The earlier work is kept on ${await progress.shelve(key, commit)}.` });
  }
  const removed = await moveBranch(git, branch, undefined, await branchHead(git, branch));
  if (removed.kind === "refused") throw new UserError(`Ralph cannot start over: ${removed.why}`, removed.next);
  await progress.remove(key);
  await records.update(key, ({ change }) => ({
    published: undefined,
    escalation: undefined,
    change: change && { ...change, state: "dropped" },
  }));
}
