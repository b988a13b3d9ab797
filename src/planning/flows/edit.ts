import { UserError } from "../../errors.ts";
import { readOwnDocument } from "../../files.ts";
import { CONSTITUTION, quote } from "../../prompts/variables.ts";
import { refuseIfFaulty } from "../agent/answer.ts";
import { interview } from "../agent/interview.ts";
import { markdown, Revision } from "../agent/schemas.ts";
import type { PlanningContext } from "../context.ts";
import { type DraftingContext, openDraft } from "../draft-store.ts";
import { revise } from "../prd/from-answer.ts";
import { PROMPT_LIMIT, quoteInFull } from "../prompt-limit.ts";
import type { Proposal } from "../proposal.ts";
import { confirmAndWrite } from "../confirm-and-write.ts";
import { readExistingPlans, VISION } from "../existing-plans.ts";

const DOCUMENTS = new Map([
  ["constitution", { path: CONSTITUTION, writtenBy: "ralph bootstrap" }],
  ["vision", { path: VISION, writtenBy: "ralph new --vision" }],
]);

/** Revises a PRD, a task, the constitution or the vision. */
export async function edit(planning: PlanningContext, name: string, request: string): Promise<void> {
  if (!request.trim()) throw new UserError("The request is empty.", 'Say what to change: ralph edit ID "REQUEST"');
  const REQUEST = quoteInFull("The request", request);
  const context = await openDraft(planning, ["edit", name, request]);
  const document = DOCUMENTS.get(name.toLowerCase());
  await confirmAndWrite(context, () =>
    document ? editDocument(context, document, REQUEST) : editPrd(context, name, REQUEST),
  );
}

async function editDocument(
  context: DraftingContext,
  { path, writtenBy }: { path: string; writtenBy: string },
  REQUEST: string,
): Promise<Proposal> {
  const old = await readOwnDocument(context.project.root, path);
  if (old === undefined)
    throw new UserError(`There is no ${path} to edit.`, `Write it yourself, or with \`${writtenBy}\`.`);
  return interview(context, {
    mode: "edit-document",
    activity: `Revising ${path}`,
    subject: path,
    failIfUnclear: true,
    values: { REQUEST, PATH: path, DOCUMENT: quoteInFull(path, old) },
    shape: markdown(PROMPT_LIMIT).describe("The whole file after the change"),
    toProposal: (text) => ({ files: [{ path, old, text }], prds: [] }),
  });
}

async function editPrd(context: DraftingContext, name: string, REQUEST: string): Promise<Proposal> {
  const { prd: old, task, comments } = await (await context.tracker()).find(name);
  const { values, accept } = await readExistingPlans(context);
  const tasks = old.tasks.map((each) =>
    each.state === "done" || each.state === "dropped" ? { ...each, body: undefined } : each,
  );
  return interview(context, {
    mode: "edit",
    activity: `Revising ${task ?? old.id}`,
    subject: name,
    failIfUnclear: true,
    values: {
      ...values,
      REQUEST,
      TASK_NAME: task,
      SLUG: old.slug,
      PRD: quoteInFull(old.id, JSON.stringify({ ...old, tasks }, undefined, 1), "json"),
      COMMENTS: quote(comments.join("\n\n"), 16_000),
    },
    shape: Revision,
    toProposal(revision) {
      const { prd, faults } = revise(old, revision);
      if (!prd.slug && prd.tasks.length + prd.after.length > 0)
        faults.push("This issue can have only a title and a body.");
      if (prd.done && revision.add.length > 0) faults.push("This PRD is finished, so no task can be added to it.");
      refuseIfFaulty(faults);
      return { files: [], prds: accept([{ old, prd }]) };
    },
  });
}
