import type { Pushed } from "../model/ports.ts";
import type { Commit } from "../model/task.ts";
import { isContention, isTooLarge, refusal, RemoteFault } from "./faults.ts";
import { cut } from "./git.ts";
import { parseRefs } from "./local-refs.ts";
import type { Remote } from "./remote.ts";

export interface Update {
  ref: string;
  to: Commit | undefined;
  expected: Commit | undefined;
  settle(result: Pushed): void;
}

const PUSH = ["push", "--porcelain", "--progress", "--no-verify", "--no-follow-tags", "--recurse-submodules=no"];

/** The flag and summary that `--porcelain` gives for each ref. */
function parseReport(stdout: string): Map<string, { accepted: boolean; summary: string }> {
  const rows = stdout.split("\n").map((line) => line.split("\t"));
  return new Map(
    rows.map(([flag, spec = "", summary = ""]) => [cut(spec, ":")[1], { accepted: flag !== "!", summary }]),
  );
}

/**
 * Sends updates of different refs in one push, and settles each with its own result. To repeat it after a lost reply is
 * safe: git first reads the remote's refs, and sends nothing for one that has arrived or is no longer as expected.
 */
export async function push(remote: Remote, updates: readonly Update[]): Promise<void> {
  const open = new Set(updates);
  const settle = (update: Update, result: Pushed): void => {
    open.delete(update);
    update.settle(result);
  };

  await remote.persist(async () => {
    const sent = [...open];
    const leases = sent.map(({ ref, expected = "" }) => `--force-with-lease=${ref}:${expected}`);
    const specs = sent.map(({ ref, to = "" }) => `${to}:${ref}`);
    const { stdout, stderr } = await remote.attempt([...PUSH, ...leases, remote.url, ...specs]);
    const report = parseReport(stdout);
    const contended: Update[] = [];

    for (const update of sent) {
      const { accepted = false, summary = "" } = report.get(update.ref) ?? {};
      if (accepted) settle(update, { kind: "done" });
      else if (summary.includes("stale info") && update.to) settle(update, { kind: "moved" });
      else if (isContention(summary) && !isTooLarge(stderr)) contended.push(update);
      else if (summary.includes("rejected") || isTooLarge(stderr)) {
        // A remote refuses a whole push for one bad ref, so each gets a hearing of its own.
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
    // A ref that is back where it was expected was held by another runner for a moment.
    const racing = contended.some((update) => open.has(update));
    if (open.size > 0) throw new RemoteFault(`${stderr}\n${stdout}`, racing ? "network" : undefined);
  });
}
