import type { Project } from "../../../config/project.ts";
import { Git } from "../../../git/git.ts";
import { FileProgressStore } from "../../../git/progress-store.ts";
import { GitRepository } from "../../../git/repository.ts";
import type { Repository } from "../../../model/ports/repository.ts";
import type { ProgressStore } from "../../../model/ports/state.ts";
import { type InstructionStore, openInstructions } from "./instructions.ts";
import { TaskRecords } from "./records.ts";
import { LocalTarget } from "./target.ts";

/** All that the local forge and its backlogs read and write. */
export interface LocalContext {
  project: Project;
  git: Git;
  repository: Repository;
  progress: ProgressStore;
  records: TaskRecords;
  instructions: InstructionStore;
  target: LocalTarget;
}

export async function openLocalContext(
  project: Project,
  options: { label?: string; write: boolean },
): Promise<LocalContext> {
  const git = new Git(project);
  return {
    project,
    git,
    repository: new GitRepository(git),
    progress: new FileProgressStore(git, project.gitDir),
    records: new TaskRecords(project.gitDir),
    instructions: openInstructions(project.gitDir),
    target: await LocalTarget.open(git, project, options),
  };
}
