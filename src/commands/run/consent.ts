import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Project } from "../../config/project.ts";
import { UserError } from "../../errors.ts";
import type { Observation } from "../../engine/observe/observer.ts";
import { toText } from "../../git/trees.ts";
import type { GitStorage } from "../../runtime/git-storage.ts";
import type { Source } from "../../model/ports/source.ts";
import { isPending } from "../../engine/route/step.ts";
import { firstFew, oneLine } from "../../text/bound.ts";
import { printable } from "../../text/inert.ts";
import { count } from "../../text/units.ts";
import type { Asker } from "../../ui/ask.ts";
import { findCopiedFiles } from "../../workspace/copied-files.ts";
import { agreeToCopies } from "../../workspace/copy-consent.ts";

const LISTED = 20;
/** Empty files in the state directory. An agreement to merge also covers opening pull requests, but not the reverse. */
const AGREED_TO_MERGE = "agreed";
const AGREED_TO_PULL_REQUESTS = "agreed-no-merge";

interface FirstRun {
  project: Project;
  source: Source;
  asker: Asker;
  observeAll: () => Promise<Observation[]>;
}

/** Someone who tries `ralph run` out may not expect it to merge every open issue, so the first such run asks. */
export async function confirmFirstRun({ project, source, asker, observeAll }: FirstRun): Promise<void> {
  const { stateDir, config } = project;
  const agreement = config.merge ? AGREED_TO_MERGE : AGREED_TO_PULL_REQUESTS;
  const hasAgreed = [AGREED_TO_MERGE, agreement].some((name) => existsSync(join(stateDir, name)));
  if (!asker.interactive || hasAgreed) return;
  const tasks = (await observeAll()).filter(({ step }) => isPending(step));
  if (tasks.length === 0) return;

  const lines = tasks.map(({ task }) => `${task.name} ${oneLine(task.title, 60)}`);
  asker.note(firstFew(lines, LISTED).join("\n"), source.scope);
  const [them, pulls] = tasks.length === 1 ? ["it", "a pull request"] : ["them", "pull requests"];
  const outcome = config.merge ? `merge ${them} into` : `open ${pulls} against`;
  const message = `Work on ${count(tasks.length, "issue")} with ${config.agent.join(", ")}, and ${outcome} ${source.target}?`;
  if (!(await asker.confirm({ message, flag: "--yes", initial: false }))) {
    throw new UserError("Nothing was started.", "To take fewer issues, use --issue or --label, or set require_label.");
  }
  await mkdir(stateDir, { recursive: true, mode: 0o700 });
  await writeFile(join(stateDir, agreement), "");
}

/** Asks about the files that a tracked list would copy for the agent. After a no, the run goes on without them. */
export async function confirmCopies({ project, git }: GitStorage, asker: Asker): Promise<void> {
  if (!asker.interactive) return;
  const { withheld } = await findCopiedFiles(git, project);
  if (withheld.length === 0) return;
  asker.note(
    withheld.map((path) => printable(toText(path))).join("\n"),
    "A tracked ralph.toml or .worktreeinclude asks for",
  );
  const message = `Let the agent read ${withheld.length === 1 ? "this file" : "these files"} of yours?`;
  if (await asker.confirm({ message, flag: "RALPH_COPY", initial: false })) await agreeToCopies(project, withheld);
}
