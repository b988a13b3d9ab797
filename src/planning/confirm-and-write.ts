/** The end of every planning command: show the proposal, ask, and only then write. */
import { isDeepStrictEqual } from "node:util";
import { Interrupted, UserError } from "../errors.ts";
import { readOwnDocument } from "../files.ts";
import type { PlanningContext } from "./context.ts";
import type { DraftingContext } from "./draft-store.ts";
import { type PrdChange, touchedTasks } from "../model/prd.ts";
import { filingFaults } from "./prd/check.ts";
import { outlineOf } from "./prd/outline.ts";
import { isEmpty, proposalLines, type Proposal, summarizeProposal } from "./proposal.ts";

/** Returns true once the proposal is written, or if it holds nothing to write. The user can ask for changes if it is `revisable`. */
export async function confirmAndWrite(
  context: DraftingContext,
  propose: () => Promise<Proposal>,
  { revisable = true } = {},
): Promise<boolean> {
  const { draftStore, output, dryRun, place } = context;
  try {
    const agreedBefore = draftStore.saved.agreed ? draftStore.saved.proposal : undefined;
    const proposal = agreedBefore ?? (await reviseUntilAgreed(context, propose, revisable));
    if (!proposal) return false;
    if (isEmpty(proposal)) {
      output.print("There is nothing to add or change.");
    } else if (dryRun) {
      const summary = `Without --dry-run, Ralph would ${summarizeProposal(proposal, place)}.`;
      output.print(...proposalLines(proposal), "", summary);
      return false;
    } else {
      await writeProposal(context, proposal);
    }
    await draftStore.discard();
    return true;
  } catch (error) {
    if (error instanceof Interrupted) output.notice("Your answers and drafts are kept: the same command carries on.");
    throw error;
  }
}

/** Returns the proposal that the user agreed to, or undefined if they declined. A dry run asks nothing. */
async function reviseUntilAgreed(
  context: DraftingContext,
  propose: () => Promise<Proposal>,
  revisable: boolean,
): Promise<Proposal | undefined> {
  const { draftStore, output, asker } = context;
  const kept = draftStore.saved.proposal;
  const outdated = kept && (await whyOutdated(context, kept));
  if (outdated) output.notice(`The draft from last time no longer fits. ${outdated}`);
  for (let proposal = outdated ? undefined : kept; ; proposal = undefined) {
    proposal ??= await propose();
    await draftStore.write({ proposal, feedback: undefined });
    if (context.dryRun || isEmpty(proposal)) return proposal;
    output.print(...proposalLines(proposal), "");

    const choice = context.yes ? "yes" : await askToWrite(context, proposal, revisable);
    if (choice === "no") {
      output.print("Nothing was written. The same command brings this draft back.");
      return undefined;
    }
    if (choice === "yes") {
      const clash = await whyOutdated(context, proposal);
      if (clash) throw new UserError(clash, "Nothing was written. Run the same command again for a new draft.");
      return proposal;
    }
    const question = "What should change in the draft?";
    const answer = await asker.text({
      message: question,
      flag: "--yes",
      check: (text) => (text ? undefined : "Describe the change."),
    });
    const answers = [...draftStore.saved.answers, { question, answer }];
    await draftStore.write({ proposal: undefined, feedback: answer, answers });
  }
}

function askToWrite(
  { asker, output, place }: PlanningContext,
  proposal: Proposal,
  revisable: boolean,
): Promise<"yes" | "change" | "no"> {
  const added = proposal.prds.filter(({ old }) => !old).map(({ prd }) => prd);
  // An outline goes right above the question, since the full text has scrolled out of sight.
  if (added.length > 0)
    output.print({ text: "In short", format: "bold" }, { text: outlineOf(added), margin: "  " }, "");
  const choices = [
    { value: "yes", label: "Yes" },
    { value: "change", label: "Change something first" },
    { value: "no", label: "Not now", hint: "the draft is kept" },
  ] as const;
  return asker.select({
    message: `Shall Ralph ${summarizeProposal(proposal, place)}?`,
    flag: "--yes",
    choices: choices.filter(({ value }) => revisable || value !== "change"),
  });
}

/** Names a change, made since the proposal was drafted, that writing the proposal would overwrite or clash with. */
async function whyOutdated(context: PlanningContext, { files, prds }: Proposal): Promise<string | undefined> {
  for (const { path, old } of files) {
    if ((await readOwnDocument(context.project.root, path)) !== old) return `${path} has changed meanwhile.`;
  }
  if (prds.length === 0) return undefined;
  const tracker = await context.tracker();
  for (const change of prds) {
    if (change.old && !isUnaffected(change, { ...change, old: (await tracker.find(change.old.id)).prd })) {
      return `${change.old.id} has changed meanwhile.`;
    }
  }
  return filingFaults(prds, await tracker.list())[0];
}

/** Compares only the tasks that the change touches, since a run may finish the PRD's other tasks meanwhile. */
function isUnaffected(drafted: PrdChange, now: PrdChange): boolean {
  const ids = touchedTasks(drafted).map(({ task }) => task.id);
  const relevant = ({ old }: PrdChange): unknown =>
    old && { ...old, tasks: old.tasks.filter(({ id }) => ids.includes(id)) };
  return isDeepStrictEqual(relevant(drafted), relevant(now));
}

async function writeProposal(context: DraftingContext, { files, prds }: Proposal): Promise<void> {
  const { draftStore, documents, output, local } = context;
  await draftStore.write({ agreed: true });
  for (const [index, { path, text }] of files.entries()) {
    await documents.write(path, text);
    // The file leaves the saved proposal, so that resuming after a crash cannot overwrite the user's later edits.
    await draftStore.write({ proposal: { files: files.slice(index + 1), prds } });
    output.print(`Wrote ${path}.`);
  }
  for (const [index, change] of prds.entries()) {
    const tracker = await context.tracker();
    const written = await output
      .during(`Filing ${change.prd.title}`, () => tracker.save(change))
      .catch(rethrowWithResumeHint);
    await draftStore.write({ proposal: { files: [], prds: prds.slice(index + 1) } });
    output.print(...written);
  }
  const first = prds.find((change) => touchedTasks(change).some(({ old }) => !old));
  if (first) output.print("", `Next: ralph run ${local ? "--local " : ""}--label ${first.prd.slug}`);
}

function rethrowWithResumeHint(error: unknown): never {
  if (!(error instanceof UserError)) throw error;
  const fix = `${error.fix}\nThe draft is kept: the same command files what is missing, and nothing twice.`;
  throw new UserError(error.message, fix, { cause: error });
}
