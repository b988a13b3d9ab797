import type { Clock } from "../clock.ts";
import type { Project } from "../config/project.ts";
import { RefClaims } from "../git/claims/ref-claims.ts";
import { Git } from "../git/git.ts";
import { FileProgressStore } from "../git/progress-store.ts";
import type { Refs } from "../git/refs.ts";
import { GitRepository } from "../git/repository.ts";
import type { Workspace } from "../model/ports/workspace.ts";

/** What Ralph keeps in git. A command that starts no job uses this alone, and so loads no sandbox or agent. */
export class GitStorage {
  readonly git: Git;
  readonly repository: GitRepository;
  readonly store: FileProgressStore;

  constructor(
    readonly project: Project,
    readonly clock: Clock,
  ) {
    this.git = new Git(project);
    this.repository = new GitRepository(this.git);
    this.store = new FileProgressStore(this.git, project.gitDir);
  }

  /** The claims that are kept in `refs`. `findLeak` checks unfinished work before it is pushed with a claim. */
  claims(refs: Refs, findLeak?: Workspace["findLeak"]): RefClaims {
    const { git, store, clock, project } = this;
    return new RefClaims({ refs, git, store, clock, secrets: project.secrets, findLeak });
  }
}
