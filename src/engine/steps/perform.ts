import { UserError } from "../../errors.ts";
import type { Move } from "../route/step.ts";
import type { Turn } from "./context.ts";
import { escalate } from "./escalate.ts";
import { finish } from "./finish.ts";
import { fix } from "./fix.ts";
import { land } from "../land/land.ts";
import { plan } from "./plan-round.ts";
import { publish } from "./publish.ts";
import { rerun } from "./rerun-checks.ts";
import { askBot, post, review } from "./review.ts";
import { update } from "./update-branch.ts";
import { write } from "./edit-files.ts";

export async function perform(turn: Turn, step: Move): Promise<void> {
  const { task } = turn;
  const { backlog, forge } = turn.engine.source;
  switch (step.kind) {
    case "implement":
    case "merge":
      return write(turn, { mode: step.kind, brief: await backlog.brief(task), withTarget: true });
    case "fix":
    case "fix-bot":
      return fix(turn, step.kind, step.findings);
    case "plan":
      return plan(turn);
    case "publish":
      return publish(turn, step.work);
    case "review":
      return review(turn, step.change);
    case "ask-bot":
      return askBot(turn, step.change);
    case "post":
      return post(turn, step.note);
    case "rerun":
      return rerun(turn, step.change, step.failed);
    case "ready":
      return turn.write(() => forge.markReady(task));
    case "update":
      return update(turn, step.change);
    case "land":
      return land(turn, step.change);
    case "finish":
      return finish(turn, step.change);
    case "unblock":
      return turn.write(() => backlog.unblock(task));
    case "escalate":
      return escalate(turn, step);
    case "halt":
      throw new UserError(step.why, step.next);
  }
}
