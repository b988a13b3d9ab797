import { isAbsolute } from "node:path";
import type { Project } from "../../../config/project.ts";
import { UserError } from "../../../errors.ts";
import type { Emit } from "../../../events.ts";
import { resolveCommit } from "../../../git/commits.ts";
import type { Source } from "../../../model/ports/source.ts";
import type { Commit } from "../../../model/task.ts";
import { checkedOutBranch, commitAlone, uncommitted } from "../forge/branches.ts";
import { LocalForge } from "../forge/forge.ts";
import { openLocalContext, type LocalContext } from "../forge/context.ts";
import { FileBacklog, type SelectedTasks } from "./backlog.ts";
import { type Catalog, type CatalogPlan, placeOf, type FileProblem, refuseFatal, tasksOf } from "./catalog.ts";
import { exclusionOf } from "./holds.ts";
import { filesOnDisk, isPrdFolder, keptOutOfGit, locate, type Location, roleOf, suggestTaskFiles } from "./location.ts";
import { parkedIn, skippedIn } from "./omissions.ts";
import { type Overview, overviewOf } from "./overview.ts";
import { TaskFileWriter } from "./task-file-writer.ts";
import { type Selection, select } from "./find.ts";
import { readCatalog, TaskFileReader } from "./task-file-reader.ts";
import { DocumentReader } from "./documents.ts";

export interface TaskFileOptions {
  /** A file or a folder, absolute or relative to the top of the checkout. */
  file?: string;
  label?: string;
  tasks?: string[];
  /** False for `status` and `doctor`: nothing changes, files are read from disk, and fatal problems are only listed. */
  write: boolean;
  emit: Emit;
}

type TaskFiles = Source & { overview(): Promise<Overview> };

export async function openTaskFiles(project: Project, options: TaskFileOptions): Promise<TaskFiles> {
  const { write, emit } = options;
  const location = await locate(project.root, options.file);
  const context = await openLocalContext(project, options);
  const { git, target } = context;
  const paths = await filesOnDisk(project.root, location);
  const onDisk = await readCatalog(project.root, location, paths);
  if (onDisk.plans.length === 0 && !onDisk.problems.some(({ fatal }) => fatal)) {
    const fix = await suggestTaskFiles(project.root);
    onDisk.problems.push({ path: location.folder, text: "No task file was found here.", fix, fatal: true });
  }
  if (write) refuseFatal(onDisk.problems);
  const selection = select(onDisk.plans, onDisk.plans.length > 0 ? options : {});
  const chosen = onDisk.plans.filter(selection.hasPlan);
  const documents = new DocumentReader(git, project.root);
  const problems = [...onDisk.problems, ...(await specProblems(documents, chosen))];
  const reader = new TaskFileReader(git, project.root, location, await keptOutOfGit(git, paths));
  const writer = new TaskFileWriter(context, reader);

  if (write) {
    refuseFatal(problems);
    requireWork(onDisk.plans, selection);
    for (const omission of parkedIn(onDisk.plans, selection))
      emit({ type: "notice", level: "info", text: `${placeOf(omission)}: ${omission.text}` });
    for (const problem of problems)
      emit({ type: "notice", level: "warn", text: `${placeOf(problem)}: ${problem.text}` });
    await commitTaskFiles(context, reader, location, onDisk, emit);
    await requireOnTarget(context, reader, chosen);
    for (const key of selection.named) await writer.liftEscalation(key);
  }

  // A feature's progress is recorded only on its branch, so `status` reads it there too.
  const readsGit = write || (target.name !== (await checkedOutBranch(git)) && (await target.feature?.read())?.head);
  async function catalogAt(head: Commit): Promise<Catalog> {
    if (!readsGit) return onDisk;
    const catalog = await reader.catalog(head);
    if (write) refuseFatal(catalog.problems);
    // A PRD that is newer than the feature's branch gets there when the base is merged in.
    const missing = chosen.filter(({ name }) => !catalog.plans.some((plan) => plan.name === name));
    if (target.feature) return { ...catalog, plans: [...catalog.plans, ...missing] };
    if (catalog.plans.length > 0) return catalog;
    throw new UserError(`The task files are no longer on ${target.name}.`, "Bring them back, and run Ralph again.");
  }

  const selected: SelectedTasks = {
    at: async (head) => tasksOf(await catalogAt(head)).filter(selection.hasTask),
    edited: async (head, path) => (write ? reader.edited(head, path) : []),
    has: selection.hasTask,
    resumeFlags: resumeFlagsOf(location, options),
  };
  return {
    scope: scopeOf(location, options),
    target: target.name,
    backlog: new FileBacklog(context, selected, documents, writer),
    forge: new LocalForge(context, writer.buildLanding),
    feature: target.feature && {
      ...target.feature,
      lacksBacklogEdits: async () => (await unmergedEdits(context, chosen)).length > 0,
    },
    linear: false,
    reserved: reservedIn(location, onDisk).filter((path) => !isAbsolute(path) && !reader.outsideGit.includes(path)),
    async overview() {
      const { plans } = await catalogAt(await target.head());
      return overviewOf(plans, selection, [...problems, ...(await unmergedEdits(context, chosen))]);
    },
  };
}

/** A whole PRD folder is reserved, because a file that an agent added to it would become new work. */
const reservedIn = (location: Location, { plans }: Catalog): string[] => [
  ...new Set(plans.map(({ path }) => path)),
  ...(isPrdFolder(location.folder) ? [location.folder] : []),
];

const scopeOf = ({ file, folder }: Location, { label, tasks }: TaskFileOptions): string =>
  `${tasks?.join(", ") ?? "tasks"}${label ? ` of ${label}` : ""} in ${file ?? `${folder}/`}`;

function resumeFlagsOf(location: Location, { file, label }: TaskFileOptions): string {
  const quoted = (text: string): string =>
    /^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", String.raw`'\''`)}'`;
  return (
    (file ? ` --file ${quoted(location.file ?? location.folder)}` : "") + (label ? ` --label ${quoted(label)}` : "")
  );
}

/** A run over nothing but drafts would otherwise end by saying that everything is done. */
function requireWork(plans: readonly CatalogPlan[], selection: Selection): void {
  const tasks = plans.flatMap((plan) => plan.tasks).filter(selection.hasTask);
  if (tasks.length === 0) {
    const reasons = skippedIn(plans, selection).map(({ text }) => text);
    throw new UserError(
      "There is nothing to work on: no task was found.",
      reasons.join("\n") || "Add one under `tasks`.",
    );
  }
  const first = tasks.map((task) => exclusionOf(task)).find(Boolean);
  const leftOut = parkedIn(plans, selection).reduce((sum, { count }) => sum + count, 0);
  if (first && leftOut === tasks.length) throw new UserError(`There is nothing to work on. ${first.why}`, first.next);
}

async function specProblems(documents: DocumentReader, plans: readonly CatalogPlan[]): Promise<FileProblem[]> {
  const problems: FileProblem[] = [];
  for (const task of plans.flatMap(({ plan, tasks }) => (plan.status === "active" ? tasks : []))) {
    const spec = task.item.status === "todo" ? await documents.spec(task) : "";
    if (typeof spec !== "string") problems.push(spec);
  }
  return problems;
}

/** The task files that were edited on a feature's base since the base was last merged into its branch. */
async function unmergedEdits(
  { target, repository }: LocalContext,
  plans: readonly CatalogPlan[],
): Promise<FileProblem[]> {
  const { base, head } = (await target.feature?.read()) ?? {};
  if (!base || !head) return [];
  const edited = (await repository.changedPaths(head, base.head)).filter((path) =>
    plans.some((plan) => plan.path === path),
  );
  const text = `It has edits on ${base.name} that ${target.name} lacks.`;
  return edited.map((path) => ({ path, text, fix: "The next run merges them in.", fatal: false }));
}

/** Commits new, edited and deleted task files. Without the deletion, a deleted file's tasks would be worked on. */
async function commitTaskFiles(
  { git }: LocalContext,
  reader: TaskFileReader,
  location: Location,
  onDisk: Catalog,
  emit: Emit,
): Promise<void> {
  const head = await resolveCommit(git, "HEAD");
  const committed = head ? (await reader.catalog(head)).plans : [];
  const paths = new Set([...onDisk.plans, ...committed].map(({ path }) => path));
  const tracked = [...paths].filter((path) => !reader.outsideGit.includes(path) && roleOf(location, path));
  const names = (await uncommitted(git, tracked)).map(({ path }) => path);
  if (names.length === 0) return;
  await commitAlone(git, names, names.length === 1 ? `Save ${names[0]}` : "Save the task files");
  emit({ type: "notice", level: "info", text: `Committed ${names.join(", ")}.` });
}

/** A feature's branch starts from its base, which may lack a file that the checked-out branch has. */
async function requireOnTarget(
  { target }: LocalContext,
  reader: TaskFileReader,
  plans: readonly CatalogPlan[],
): Promise<void> {
  const start = await target.feature?.read();
  if (!start) return;
  const files = [...(await reader.filesAt(start.base.head)), ...(start.head ? await reader.filesAt(start.head) : [])];
  const absent = plans.find(
    ({ path }) => !reader.outsideGit.includes(path) && !files.some((file) => file.path === path),
  );
  if (!absent) return;
  const fix = `Commit it on ${start.base.name}, or set \`base\` to the branch that has it.`;
  throw new UserError(`${absent.path} is not on ${start.base.name}, which ${target.name} starts from.`, fix);
}
