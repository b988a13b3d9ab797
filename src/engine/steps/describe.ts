import { afterImplementing, type Description, type DescriptionDraft } from "../../model/description.ts";
import type { Work } from "../../model/progress.ts";
import type { Change } from "../../model/task.ts";
import type { StepContext } from "./context.ts";

/** What an implementation's calls have said of it. Work that was recovered, or saved by a release, has only its summary. */
export const draftOf = ({ description, summary }: Pick<Work, "description" | "summary">): DescriptionDraft =>
  description ?? afterImplementing({}, { text: summary }, true);

/**
 * Replaces parts of an open change's description. It comes before the push, so that checks on the new commit read the
 * new title. With no new commit, the checks that the edit starts again are noted, and routing waits for them.
 */
export async function redescribe(
  context: StepContext<"forge">,
  { head, checks }: Change,
  parts: Partial<Description>,
): Promise<void> {
  const { ports, task } = context;
  const replaced = checks.filter(({ state, rerunsOnEdit }) => rerunsOnEdit ?? state === "failed").map(({ id }) => id);
  // A check that the edit does not start may still read the new title when it is re-run, so it gets another re-run.
  await context.update({ edited: { head, replaced, at: ports.clock.now() }, rerun: undefined });
  await context.write(() => ports.forge.describe(task, parts));
}
