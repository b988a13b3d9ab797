/** How a task's progress gets from one clone to another. */
import { isOn, readCommit } from "../commits.ts";
import type { Git } from "../git.ts";
import type { FileProgressStore, Saved } from "../progress-store.ts";
import type { Workspace } from "../../model/ports.ts";
import type { Work } from "../../model/progress.ts";
import type { Secrets } from "../../text/secrets.ts";
import type { Claim } from "./claim.ts";

type Cargo = NonNullable<Claim["cargo"]>;

export interface Hold {
  git: Git;
  store: FileProgressStore;
  secrets: Secrets;
  /** Without it, only sealed work leaves this clone. */
  findLeak?: Workspace["findLeak"];
}

export const withoutWork = ({ clone, saved }: Cargo): Cargo => ({
  clone,
  saved: { ...saved, progress: { ...saved.progress, work: undefined } },
});

/** It holds what agents said, and all who can read the repository can read a claim. */
const redacted = (saved: Saved, secrets: Secrets): Saved =>
  JSON.parse(JSON.stringify(saved, secrets.replacer)) as Saved;

/** The task's progress as far as it may be published, if it has any. */
export async function pack(hold: Hold, key: string): Promise<Cargo | undefined> {
  const saved = hold.store.saved(key);
  if (!saved) return undefined;
  const cargo = { clone: await hold.store.id(), saved: redacted(saved, hold.secrets) };
  const { work } = saved.progress;
  return !work || (await mayLeave(hold, work)) ? cargo : withoutWork(cargo);
}

async function mayLeave({ git, findLeak }: Hold, work: Work): Promise<boolean> {
  if (work.sealed || !findLeak) return work.sealed;
  const { message, ...draft } = await readCommit(git, work.commit);
  return (await findLeak(draft, message)) === undefined;
}

/** Takes another clone's progress, unless this one's is newer. Work that it displaces is shelved. */
export async function unpack({ git, store }: Hold, key: string, { clone, saved }: Cargo): Promise<void> {
  const own = store.saved(key);
  if (clone === (await store.id()) || (own && own.savedAt >= saved.savedAt)) return;
  const mine = own?.progress.work?.commit;
  const theirs = saved.progress.work?.commit;
  const included = mine && theirs && (await isOn(git, theirs, mine));
  if (mine && !included) await store.shelve(key, mine);
  await store.restore(key, saved);
}
