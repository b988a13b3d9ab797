import { dirname, isAbsolute, resolve } from "node:path";
import writeFileAtomic from "write-file-atomic";
import type { Project } from "../../config/project.ts";
import { Git } from "../../git/git.ts";
import {
  agentsIndex,
  readmeIndex,
  indexedPrds,
  type IndexFile,
  saveIndexes,
} from "../../providers/local/backlog/prd-index.ts";
import { isPrdFolder } from "../../providers/local/backlog/location.ts";
import { LocalTarget } from "../../providers/local/forge/target.ts";
import { oneLine } from "../../text/bound.ts";
import { inertText } from "../../text/inert.ts";
import { terminalAsker } from "../../ui/ask.ts";
import type { CommandContext } from "../context.ts";
import { agreedCommands, type AcceptanceConsent, runAcceptance } from "./acceptance.ts";
import { finalizedText, summaryOf } from "./summary.ts";
import { readPrdFile, type PrdFile, requireTasksDone } from "./prd.ts";

/** Closes a PRD whose tasks are done. `name` is its id, its label or its path. A second call only refreshes the indexes. */
export async function finalize(context: CommandContext, name: string, consent: AcceptanceConsent): Promise<void> {
  const { project, io, clock, signal, print } = context;
  const git = new Git(project);
  const commit = await (await LocalTarget.open(git, project, { write: true })).head();
  const found = await readPrdFile(project.root, io.cwd, name);
  if (found.plan.status === "done") {
    return print(`${found.name} is done already.\n${await save(project, git, found, found.file.edited([]))}`.trim());
  }
  requireTasksDone(found);
  // This throws if an index cannot be written, which is better known before the slow commands run.
  await indexesAfterFinalizing(found, project.root, git);
  const passed = await agreedCommands(found.tests, consent, terminalAsker(io, signal));
  await runAcceptance(context, passed, commit);

  // The file is read again, since the user may have edited it while the commands ran.
  const prd = await readPrdFile(project.root, io.cwd, name);
  requireTasksDone(prd);
  const finalization = { at: clock.wallTime(), commit, passed };
  const saved = await save(project, git, prd, finalizedText(prd, finalization));
  print(`${prd.name} is done: ${oneLine(prd.plan.title, 200)}\n\n${summaryOf(prd, finalization)}\n\n${saved}`.trim());
}

/** The indexes with this PRD marked as done. Only a `prds` folder has them: any other README.md is not Ralph's. */
async function indexesAfterFinalizing({ path }: PrdFile, root: string, git: Git): Promise<IndexFile[]> {
  const folder = dirname(path);
  const onDisk = isPrdFolder(folder) ? await indexedPrds(git, root, folder) : [];
  if (!onDisk.some((prd) => prd.path === path)) return [];
  const prds = onDisk.map((prd) => (prd.path === path ? { ...prd, status: "done" as const } : prd));
  return [await readmeIndex(root, folder, prds), await agentsIndex(root, folder, prds)];
}

async function save({ root }: Project, git: Git, prd: PrdFile, text: string): Promise<string> {
  const indexes = await indexesAfterFinalizing(prd, root, git);
  await writeFileAtomic(resolve(root, prd.path), text);
  const message = inertText(`Finalize ${oneLine(prd.name, 100)}`);
  return saveIndexes({ git, root }, indexes, { message, beside: isAbsolute(prd.path) ? [] : [prd.path] });
}
