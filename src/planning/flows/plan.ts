import { dirname, join, resolve } from "node:path";
import { UserError } from "../../errors.ts";
import { readDocument, readOwnDocument } from "../../files.ts";
import { locate, PRD_FOLDER } from "../../providers/local/backlog/location.ts";
import { readTaskFileAsPrds } from "../../providers/local/provider.ts";
import type { PlanningContext } from "../context.ts";
import { VISION } from "../existing-plans.ts";
import { planDocument } from "./plan-document.ts";
import { importTaskFile } from "./import-task-file.ts";

const DEFAULT_ITERATIONS = 20;
const STOPPED_AT_LIMIT = 2;

interface PlanRequest {
  file?: string;
  label?: string;
  maxIterations?: number;
  asDocument: boolean;
}

/** Files a task file as it is, and has any other document planned. Returns the exit code. */
export async function planFile(
  context: PlanningContext,
  { file, label, maxIterations, asDocument }: PlanRequest,
): Promise<number> {
  const { root } = context.project;
  if (file === undefined && (await readOwnDocument(root, VISION)) === undefined) {
    throw new UserError(
      `There is no ${VISION}.`,
      "Write it with `ralph new --vision`, or name a file: ralph plan FILE",
    );
  }
  const { folder, file: path } = await locate(
    root,
    file === undefined ? join(root, VISION) : resolve(context.cwd, file),
  );
  if (!path) throw new UserError(`${folder} is a folder.`, "Name one file.");
  const text = (await readDocument(root, path)) ?? "";
  if (!text.trim()) throw new UserError(`${path} is empty.`, "Say in it what is to be built.");

  const location = { folder, file: path };
  // The vision is never read as a task file, even if it has checkboxes.
  const prds = asDocument || path === VISION ? undefined : await readTaskFileAsPrds(context.git, root, location);
  if (!prds) {
    if (label) throw new UserError(`${path} may become several PRDs, each with its own label.`, "Drop --label.");
    return (await planDocument(context, path, text, maxIterations ?? DEFAULT_ITERATIONS)) ? 0 : STOPPED_AT_LIMIT;
  }
  if (context.local && dirname(path) === PRD_FOLDER) {
    throw new UserError(`${path} is in the local backlog already.`, "Work through it with `ralph run --local`.");
  }
  context.output.notice(
    `${path} is a task file, so its tasks are filed as they are. --as-document has it planned instead.`,
  );
  await importTaskFile(context, path, prds, label);
  return 0;
}
