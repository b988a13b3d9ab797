import type { Pushed } from "../model/ports/source.ts";
import type { Commit } from "../model/task.ts";
import { isCheckTimeout, isContention, isTooLarge, refusal, RemoteError } from "./remote-errors.ts";
import { cut } from "./git.ts";
import { parseRefs } from "./local-refs.ts";
import type { Remote } from "./remote.ts";

export interface RefUpdate {
  ref: string;
  to: Commit | undefined;
  expected: Commit | undefined;
  settle(result: Pushed): void;
}

const PUSH = ["push", "--porcelain", "--progress", "--no-verify", "--no-follow-tags", "--recurse-submodules=no"];

/** How often a push is sent while the remote's check of it times out. */
const CHECK_TRIES = 8;

/** The flag and summary that `--porcelain` gives for each ref. */
function parseReport(stdout: string): Map<string, { accepted: boolean; summary: string }> {
  const rows = stdout.split("\n").map((line) => line.split("\t"));
  return new Map(
    rows.map(([flag, spec = "", summary = ""]) => [cut(spec, ":")[1], { accepted: flag !== "!", summary }]),
  );
}

/**
 * Sends updates of different refs in one push, and settles each with its own result. Repeating the push after a lost
 * reply is safe: git first reads the remote's refs, and skips an update that has arrived or whose ref has moved.
 */
export async function push(remote: Remote, updates: readonly RefUpdate[]): Promise<void> {
  const unsettled = new Set(updates);
  const settle = (update: RefUpdate, result: Pushed): void => {
    unsettled.delete(update);
    update.settle(result);
  };

  let checkTimeouts = 0;
  await remote.retry(async () => {
    const sent = [...unsettled];
    const leases = sent.map(({ ref, expected = "" }) => `--force-with-lease=${ref}:${expected}`);
    const specs = sent.map(({ ref, to = "" }) => `${to}:${ref}`);
    const { stdout, stderr } = await remote.attempt([...PUSH, ...leases, remote.url, ...specs]);
    const report = parseReport(stdout);
    const contended: RefUpdate[] = [];
    const checkAgain = isCheckTimeout(`${stdout}\n${stderr}`) && ++checkTimeouts < CHECK_TRIES;

    for (const update of sent) {
      const { accepted = false, summary = "" } = report.get(update.ref) ?? {};
      if (accepted) settle(update, { kind: "done" });
      else if (summary.includes("stale info") && update.to) settle(update, { kind: "moved" });
      else if (isContention(summary) && !isTooLarge(stderr)) contended.push(update);
      else if (!checkAgain && (summary.includes("rejected") || isTooLarge(stderr))) {
        // A remote refuses a whole push for one bad ref, so each ref is pushed again by itself.
        if (sent.length > 1) await push(remote, [{ ...update, settle: (result) => settle(update, result) }]);
        else settle(update, refusal(update.ref, `${summary}\n${stderr}`));
      }
    }

    if (contended.length > 0) {
      const now = parseRefs(await remote.run(["ls-remote", remote.url, ...contended.map(({ ref }) => ref)]));
      for (const update of contended) {
        const commit = now.get(update.ref);
        if (commit === update.to) settle(update, { kind: "done" });
        else if (commit !== update.expected) settle(update, { kind: "moved" });
      }
    }
    // If a contended ref is where it was expected, another runner held it for a moment, and a retry will succeed.
    const racing = contended.some((update) => unsettled.has(update));
    if (unsettled.size > 0) throw new RemoteError(`${stderr}\n${stdout}`, racing || checkAgain ? "network" : undefined);
  });
}
