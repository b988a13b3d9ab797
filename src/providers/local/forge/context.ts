import type { Project } from "../../../config/project.ts";
import { Git } from "../../../git/git.ts";
import { FileProgressStore } from "../../../git/progress-store.ts";
import { GitRepository } from "../../../git/repository.ts";
import type { ProgressStore, Repository } from "../../../model/ports.ts";
import { Records } from "./records.ts";
import { Target } from "./target.ts";

/** All that the local forge and its backlogs read and write. */
export interface Site {
  project: Project;
  git: Git;
  repository: Repository;
  progress: ProgressStore;
  records: Records;
  target: Target;
}

export async function openSite(project: Project, options: { label?: string; write: boolean }): Promise<Site> {
  const git = new Git(project);
  return {
    project,
    git,
    repository: new GitRepository(git),
    progress: new FileProgressStore(git, project.gitDir),
    records: new Records(project.gitDir),
    target: await Target.open(git, project, options),
  };
}
