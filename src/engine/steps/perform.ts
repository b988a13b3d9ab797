import { UserError } from "../../errors.ts";
import type { Engine } from "../engine.ts";
import type { ActiveStep } from "../route/step.ts";
import type { StepContext } from "./context.ts";
import { escalate, refundAttempts } from "./escalate.ts";
import { evidenceOn } from "./evidence.ts";
import { rerunChecks } from "./failed-checks.ts";
import { finish } from "./finish.ts";
import { fix } from "./fix.ts";
import { landChange } from "./land-change.ts";
import { planRound } from "./plan-round.ts";
import { publish } from "./publish.ts";
import { rebase } from "./rebase.ts";
import { redo, reopen, reverse, withdraw } from "./reversal.ts";
import { askBot, post, review } from "./review.ts";
import { updateBranch } from "./update-branch.ts";
import { editFiles } from "./edit-files.ts";

export async function perform(context: StepContext<keyof Engine>, step: ActiveStep): Promise<void> {
  const { task } = context;
  const { backlog, forge, memory } = context.ports;
  switch (step.kind) {
    case "implement":
    case "merge":
      return editFiles(context, { mode: step.kind, brief: await backlog.brief(task), withTarget: true });
    case "fix":
    case "fix-bot":
      return fix(context, step.kind, step.findings);
    case "plan":
      return planRound(context);
    case "publish":
      return publish(context, step.work);
    case "check-tests":
      await evidenceOn(context, step.change.head);
      return;
    case "review":
      return review(context, step.change);
    case "ask-bot":
      return askBot(context, step.change);
    case "post":
      return post(context, step.note);
    case "rerun":
      return rerunChecks(context, step.change, step.failed);
    case "ready":
      return context.write(() => forge.markReady(task));
    case "update":
      return updateBranch(context, step.change);
    case "land":
      return landChange(context, step.change);
    case "dequeue":
      return context.write(() => forge.dequeue(task));
    case "shelve":
      return context.shelveWork(step.because);
    case "rebase":
      return rebase(context, step);
    case "finish":
      return finish(context, step.change);
    case "unblock":
      return context.write(() => backlog.unblock(task));
    case "escalate":
      return escalate(context, step);
    case "reverse":
      return reverse(context, step.reversal);
    case "withdraw":
      return withdraw(context, step.why);
    case "reopen":
      return reopen(context, step.change, step.reversal);
    case "redo":
      return redo(context, step.reversal);
    case "excuse":
      await refundAttempts(context);
      return memory.target.excuse(task.key);
    case "halt":
      throw new UserError(step.why, step.next);
  }
}
