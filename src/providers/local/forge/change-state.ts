/** Reads a task's branch and change from its record and from git. Where the two disagree, git is right. */
import { branchHead, isOn } from "../../../git/commits.ts";
import { parseRefs } from "../../../git/local-refs.ts";
import type { MergedChange } from "../../../model/target.ts";
import type { Branch, Change, Commit } from "../../../model/task.ts";
import { splitMessage } from "../../../text/commit-message.ts";
import type { StoredChange, TaskRecord } from "./records.ts";
import type { LocalContext } from "./context.ts";

interface ChangeState {
  branch: Branch;
  change?: Change;
  /** Another branch on which the task is done, and which the target has not merged. */
  doneOn?: string;
}

export const branchOf = (key: string): string => `ralph/${key}`;

interface BranchRefs {
  /** Where the task's branch is. */
  actual?: Commit;
  /** Where the progress store last put the branch, to show work that is saved and not yet pushed. */
  shown?: Commit;
}

/** The target's head and every task's branch, at one moment. */
export interface RefSnapshot {
  head: Commit;
  of(key: string): BranchRefs;
}

export async function readRefs({ git, target }: LocalContext): Promise<RefSnapshot> {
  const patterns = [`refs/heads/${target.name}`, "refs/heads/ralph/", "refs/ralph/shown/"];
  const refs = parseRefs(await git.run(["for-each-ref", "--format=%(objectname)%09%(refname)", ...patterns]));
  return {
    head: refs.get(`refs/heads/${target.name}`) ?? (await target.head()),
    of: (key) => ({ actual: refs.get(`refs/heads/${branchOf(key)}`), shown: refs.get(`refs/ralph/shown/${key}`) }),
  };
}

/** The branch's head as a forge would see it: a person's commits count as pushed, and merely saved work does not. */
export async function lastPushed(
  { git }: LocalContext,
  { published }: TaskRecord,
  { actual, shown }: BranchRefs,
): Promise<Commit | undefined> {
  if (actual === undefined || actual !== shown) return actual;
  return published && (await isOn(git, actual, published)) ? published : undefined;
}

export async function readChangeState(
  context: LocalContext,
  refs: RefSnapshot,
  { key, closed, record }: { key: string; closed: boolean; record: TaskRecord },
): Promise<ChangeState> {
  const head = await lastPushed(context, record, refs.of(key));
  const { actual, shown } = refs.of(key);
  const workDiscarded = actual !== undefined && shown !== undefined && !(await isOn(context.git, actual, shown));
  const branch = { name: branchOf(key), head, spent: false, workDiscarded };
  const stored = record.change;
  if (!stored || stored.state === "dropped") return { branch };

  const landing = stored.state === "merged" ? stored.landing : await findLanding(context, stored, refs.head, head);
  // Deleting the branch is how a person throws a change away.
  if (!landing) return head ? { branch, change: toChange({ ...stored, head }) } : { branch };

  const spent = head === stored.head;
  if (stored.basis?.reversal?.kind === "revert")
    return { branch: { ...branch, spent }, change: toChange(stored, landing.commit) };
  // A task that is open although Ralph had marked it as done was reopened by a person, and starts a new change.
  const reopened = !closed && (stored.state === "merged" || landing.closes);
  if (reopened) return { branch: { ...branch, spent }, doneOn: await doneElsewhere(context, stored, refs.head) };
  return {
    branch: { ...branch, head: spent && record.published ? head : undefined, spent },
    change: toChange(stored, landing.commit),
  };
}

/** The task's merged changes, oldest first. `head` is where the branch was. */
export function mergesOf({ earlier = [], change }: TaskRecord): (MergedChange & { head: Commit })[] {
  return [...earlier, ...(change?.state === "merged" ? [change] : [])].flatMap(({ number, head, basis, landing }) =>
    landing ? { number, commit: landing.commit, reversal: basis?.reversal, head } : [],
  );
}

/** Finds the change on the target: as the commit that Ralph made for it, or as a branch that a person merged. */
async function findLanding(
  { git }: LocalContext,
  change: StoredChange,
  target: Commit,
  head = change.head,
): Promise<StoredChange["landing"]> {
  if (change.landing && (await isOn(git, target, change.landing.commit))) return change.landing;
  const merged = (await isOn(git, target, head)) && (await isOn(git, head, change.head));
  return merged ? { commit: head, closes: false } : undefined;
}

/** The branch that the change landed on, if that is not the target and the target has not merged it. */
async function doneElsewhere(
  context: LocalContext,
  { base, landing }: StoredChange,
  target: Commit,
): Promise<string | undefined> {
  if (base === context.target.name || !landing || (await isOn(context.git, target, landing.commit))) return undefined;
  const head = await branchHead(context.git, base);
  return head && (await isOn(context.git, head, landing.commit)) ? base : undefined;
}

const toChange = ({ number, head, base, basis, notes, message, summary }: StoredChange, landed?: Commit): Change => ({
  number,
  state: landed ? "merged" : "open",
  head,
  base,
  landed,
  basis,
  description: { title: splitMessage(message).subject, body: summary, locked: [] },
  notes,
  draft: false,
  flagged: false,
  checks: [],
  uncertainChecks: [],
  mergeability: "clear",
});
