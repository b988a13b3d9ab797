/** Carries a task's progress from one clone to another, inside its claim. */
import { isOn, readCommit } from "../commits.ts";
import type { Git } from "../git.ts";
import type { FileProgressStore, SavedProgress } from "../progress-store.ts";
import type { Workspace } from "../../model/ports/workspace.ts";
import type { Work } from "../../model/progress.ts";
import type { Secrets } from "../../text/secrets.ts";
import type { Claim } from "./claim-format.ts";

type CarriedProgress = NonNullable<Claim["cargo"]>;

export interface TransferContext {
  git: Git;
  store: FileProgressStore;
  secrets: Secrets;
  /** Checks work that has not been checked for secrets yet. Without `findLeak`, such work stays in this clone. */
  findLeak?: Workspace["findLeak"];
}

export const withoutWork = ({ clone, saved }: CarriedProgress): CarriedProgress => ({
  clone,
  saved: { ...saved, progress: { ...saved.progress, work: undefined } },
});

/** Progress holds what agents said, and anyone who can read the repository can read a claim. */
const redacted = (saved: SavedProgress, secrets: Secrets): SavedProgress =>
  JSON.parse(JSON.stringify(saved, secrets.replacer)) as SavedProgress;

/** The part of the task's progress that may be published. Undefined if the task has none. */
export async function exportProgress(context: TransferContext, key: string): Promise<CarriedProgress | undefined> {
  const saved = context.store.saved(key);
  if (!saved) return undefined;
  const carried = { clone: await context.store.id(), saved: redacted(saved, context.secrets) };
  const { work } = saved.progress;
  return !work || (await mayPublish(context, work)) ? carried : withoutWork(carried);
}

async function mayPublish({ git, findLeak }: TransferContext, work: Work): Promise<boolean> {
  if (work.sealed || !findLeak) return work.sealed;
  const { message, ...draft } = await readCommit(git, work.commit);
  return (await findLeak(draft, message)) === undefined;
}

/** Adopts another clone's progress, unless this clone's is newer. Local work that it would replace is shelved. */
export async function importProgress(
  { git, store }: TransferContext,
  key: string,
  { clone, saved }: CarriedProgress,
): Promise<void> {
  const own = store.saved(key);
  if (clone === (await store.id()) || (own && own.savedAt >= saved.savedAt)) return;
  const mine = own?.progress.work?.commit;
  const theirs = saved.progress.work?.commit;
  const included = mine && theirs && (await isOn(git, theirs, mine));
  if (mine && !included) await store.shelve(key, mine);
  await store.restore(key, saved);
}
