import { messageOf } from "../../errors.ts";
import { liveRuns } from "../../journal/run-reader.ts";
import { GitStorage } from "../../runtime/git-storage.ts";
import { count } from "../../text/units.ts";
import { type Asker, terminalAsker } from "../../ui/ask.ts";
import { printLines } from "../../ui/terminal/output.ts";
import { inline, paintFor } from "../../ui/terminal/style.ts";
import type { CommandContext } from "../context.ts";
import { mergedBranches } from "./branches.ts";
import { type CleanItem, isAction, type CleanContext } from "./action.ts";
import { claimsOnGitHub, localClaims } from "./claims.ts";
import { oldLogs } from "./logs.ts";
import { finishedPrds } from "./prds.ts";
import { leftoverWorktrees } from "./worktrees.ts";

export interface CleanOptions {
  keepDays: number;
  yes: boolean;
  dryRun: boolean;
}

/** Shows what there is to tidy up, and does it once the user agrees. False if any of it failed. */
export async function clean(
  { project, io, clock, signal }: CommandContext,
  { keepDays, yes, dryRun }: CleanOptions,
  asker: Asker = terminalAsker(io, signal),
): Promise<boolean> {
  const context = Object.assign(new GitStorage(project, clock), { dryRun, signal });
  const paint = paintFor(io.stdout, io.env);
  const safe = (text: string): string => inline(project.secrets.redact(text), 2000);
  const print = (...lines: string[]): void => printLines(io.stdout, lines);
  const section = (title: string, lines: string[]): void => {
    if (lines.length > 0) print(paint("bold", title), ...lines.map((line) => `  ${line}`), "");
  };

  const items = await findItems(context, keepDays);
  const shown = items.filter(isAction);
  const kept = items.flatMap((found) =>
    isAction(found) ? [] : [safe(found.what) + paint("dim", ` · ${safe(found.why)}`)],
  );
  section("Stays", kept);
  section(
    "To do",
    shown.map(({ what }) => safe(what)),
  );
  if (shown.length === 0) {
    print("Nothing to clean.");
    return true;
  }
  const question = { message: "Go ahead?", flag: "--yes", initial: false };
  if (dryRun || !(yes || (asker.interactive && (await asker.confirm(question))))) {
    print("Nothing was changed. `ralph clean --yes` does it.");
    return true;
  }

  // The question may have been open for hours, so the list is made again.
  const current = yes ? shown : (await findItems(context, keepDays)).filter(isAction);
  let done = 0;
  for (const { what } of shown) {
    signal.throwIfAborted();
    try {
      const action = current.find((other) => other.what === what);
      if (!action) throw new Error("Things have changed since it was shown.");
      await action.act();
      done += 1;
    } catch (error) {
      io.stderr.write(`Not done: ${safe(what)}. ${safe(messageOf(error))}\n`);
    }
  }
  print(`Did ${done} of ${count(shown.length, "thing")}.`);
  return done === shown.length;
}

/** GitHub is asked first, because it is the slowest and the local findings would go stale meanwhile. */
async function findItems(context: CleanContext, keepDays: number): Promise<CleanItem[]> {
  const remote = await claimsOnGitHub(context);
  const { dead, held } = await localClaims(context);
  const busy = held || (await liveRuns(context.project.stateDir)).length > 0;
  const inRepository = busy
    ? [{ what: "All branches and PRDs", why: "A run is going." }]
    : [...(await mergedBranches(context)), ...(await finishedPrds(context))];
  return [
    ...(await oldLogs(context, keepDays)),
    ...(await leftoverWorktrees(context)),
    ...dead,
    ...remote,
    ...inRepository,
  ];
}
