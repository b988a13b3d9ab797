/**
 * A partial clone fetches old files on demand, which an agent's git cannot: it has no remote and no credentials. So the
 * files of the latest commits are fetched beforehand, and the agent's history ends there, as in a shallow clone.
 */
import { loadingCache } from "../cache.ts";
import type { Git } from "../git/git.ts";
import type { Commit } from "../model/task.ts";
import { MINUTE } from "../text/units.ts";

const COMMITS = 100;
/** A clone without trees finds the missing files only once it has their trees. */
const ROUNDS = 3;
const FETCH = ["fetch", "--progress", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--stdin"];

/** Returns a function that gives the commits at which the history of `heads` must end. A whole clone has none. */
export function partialHistory(
  git: Git,
  promisor: string | undefined,
): (heads: readonly Commit[]) => Promise<Commit[]> {
  if (promisor === undefined) return async () => [];
  const ends = loadingCache(100, (key) => fetchLatestFiles(git, promisor, key.split(" ")));
  return async (heads) => (heads.length === 0 ? [] : ends.forceFetch(heads.join(" ")));
}

async function fetchLatestFiles(git: Git, promisor: string, heads: Commit[]): Promise<Commit[]> {
  const latest = [`--max-count=${COMMITS}`, ...heads];
  for (let round = 0; round < ROUNDS; round++) {
    const missing = await git.run(["rev-list", "--quiet", "--objects", "--missing=print", ...latest]);
    if (missing === "") return endsOf(await git.run(["rev-list", "--parents", ...latest]), heads);
    const { exitCode } = await git.attempt([...FETCH, "--filter=blob:none", promisor], {
      input: `${missing.replace(/^\?/gm, "")}\n`,
      config: [["fetch.negotiationAlgorithm", "noop"]],
      silenceMs: 2 * MINUTE,
    });
    if (exitCode !== 0) break;
  }
  // An agent can work without history, so a remote that cannot be reached stops nothing.
  return heads;
}

/** The listed commits that have a parent which is not listed, and the heads that are too old to be listed. */
function endsOf(listing: string, heads: readonly Commit[]): Commit[] {
  const rows = listing.split("\n").map((line) => line.split(" "));
  const listed = new Set(rows.map(([commit]) => commit));
  const cut = rows.flatMap(([commit = "", ...parents]) => (parents.every((id) => listed.has(id)) ? [] : commit));
  return [...cut, ...heads.filter((head) => !listed.has(head))];
}
