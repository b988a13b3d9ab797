import type { Project } from "../../../config/project.ts";
import type { Refs } from "../../../git/refs.ts";
import type { Features, Tracker } from "../../../model/prd.ts";
import type { Surroundings } from "../client/retry.ts";
import { connect, requireIssues, requirePush } from "../connect.ts";
import { FeaturePulls } from "./features.ts";
import { IssueTracker } from "./tracker.ts";

/** A person is waiting, and whatever they have said is kept. */
const PATIENCE_MS = 60_000;

/** Without the right to push, GitHub would drop the labels of new issues in silence. */
export async function openPlanning(
  project: Project,
  surroundings: Surroundings,
  { write }: { write: boolean },
): Promise<{ tracker: Tracker; features: Features; refs: Refs }> {
  const connection = await connect(project, { ...surroundings, patienceMs: PATIENCE_MS });
  requireIssues(connection);
  if (write) requirePush(connection);
  const tracker = new IssueTracker(connection);
  return { tracker, features: new FeaturePulls(connection, tracker), refs: connection.refs };
}
