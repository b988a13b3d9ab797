/** The other files that tell the agent about a task: its `specFile`, and the requirements and design beside its plan. */
import { realpath, stat } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { UserError } from "../../../errors.ts";
import { ifMissing, namesIn, readDocument, shorten } from "../../../files.ts";
import type { Git } from "../../../git/git.ts";
import { TASK_KILOBYTES } from "../../../prompts/variables.ts";
import { bound, equalShare } from "../../../text/bound.ts";
import type { CatalogPlan, CatalogTask, FileProblem } from "./catalog.ts";
import { keptOutOfGit, PLAN_DOCUMENTS, TASKS_FILE } from "./location.ts";

/** A prompt holds 20,000 characters of a task's background. */
const BACKGROUND_LIMIT = 19_000;
const MOST_DOCUMENTS = 10;

export interface PlanDocument {
  path: string;
  text: string;
}

export class DocumentReader {
  /** The versions of files that a plan may show to the agent, so that git is asked once about each. */
  readonly #allowed = new Set<string>();

  constructor(
    private readonly git: Git,
    private readonly root: string,
  ) {}

  /** The text of the task's `specFile`, which is empty if it has none. */
  async spec({ item, parent }: CatalogTask): Promise<string | FileProblem> {
    if (!item.specFile) return "";
    const read = await this.#read(parent, item.specFile.replaceAll("\\", "/"), TASK_KILOBYTES);
    if (typeof read === "string") return read;
    const text = `The specFile ${item.specFile} ${read.why}`;
    const fix = "Name a text file of the project, by its path from the top of the checkout.";
    return { path: parent.path, line: item.line, text, fix, fatal: !read.missing };
  }

  /** The requirements and design that spec-kit, Kiro, OpenSpec and Task Master keep beside a plan. */
  async besidePlan(plan: CatalogPlan): Promise<PlanDocument[]> {
    const documents: PlanDocument[] = [];
    for (const path of (await documentPaths(this.root, plan)).slice(0, MOST_DOCUMENTS)) {
      const read = await this.#read(plan, path);
      if (typeof read === "string") documents.push({ path, text: read });
      else if (!read.missing) documents.push({ path, text: `Not shown: this file ${read.why}` });
    }
    return documents;
  }

  /** A committed task file may be someone else's, so it cannot have Ralph read what the user keeps out of git. */
  async #read(
    plan: CatalogPlan,
    name: string,
    kilobytes?: number,
  ): Promise<string | { why: string; missing?: boolean }> {
    const root = await realpath(this.root);
    const real = await realpath(resolve(root, name)).catch(ifMissing);
    const path = shorten(root, real ?? resolve(root, name));
    if (isAbsolute(path) || path.toLowerCase().split("/").includes(".git")) return { why: "is outside the project." };
    if (!real) return { why: "does not exist.", missing: true };
    const version = [plan.path, path, (await stat(real).catch(ifMissing))?.ctimeMs].join("\0");
    const ignored = this.#allowed.has(version) ? [] : await keptOutOfGit(this.git, [path, plan.path]);
    if (ignored.includes(path) && !ignored.includes(plan.path))
      return { why: "is ignored by git, and the task file is not." };
    this.#allowed.add(version);
    try {
      return (await readDocument(root, path, kilobytes)) ?? "";
    } catch (error) {
      if (error instanceof UserError) return { why: `cannot be read: ${error.message}` };
      throw error;
    }
  }
}

async function documentPaths(root: string, { path, file }: CatalogPlan): Promise<string[]> {
  const pathsIn = async (folder: string): Promise<string[]> =>
    (await namesIn(resolve(root, folder))).sort().map((name) => join(folder, name));
  const folder = dirname(path);
  if (file.format === "task-master") {
    return (await pathsIn(join(folder, "../docs"))).filter((other) => /prd.*\.(md|txt)$/i.test(basename(other)));
  }
  if (basename(path) !== TASKS_FILE) return [];
  const specs = file.format === "openspec" ? await pathsIn(join(folder, "specs")) : [];
  const beside = await pathsIn(folder);
  const documents = PLAN_DOCUMENTS.map((name) => join(folder, name)).filter((other) => beside.includes(other));
  return [...documents, ...specs.map((capability) => join(capability, "spec.md"))];
}

/** The plan's own text and its documents. The short ones are whole, and the long ones share the room that is left. */
export function backgroundOf(body: string, documents: readonly PlanDocument[]): string {
  if (documents.length === 0) return body;
  const room = BACKGROUND_LIMIT - documents.reduce((sum, { path }) => sum + path.length + 50, 0);
  const share = equalShare([body, ...documents.map(({ text }) => text)], room);
  const parts = documents.map(
    ({ path, text }) =>
      `# ${path}${text.length > share ? " (shortened: read the file itself)" : ""}\n\n${bound(text, share)}`,
  );
  return [bound(body, share), ...parts].join("\n\n");
}
