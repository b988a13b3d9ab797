import { resolve } from "node:path";
import { type BaseContext, Command, Option } from "clipanion";
import type { Config } from "../config/config.ts";
import type { Project } from "../config/project.ts";
import type { Io } from "../io.ts";
import type { Secrets } from "../text/secrets.ts";

export type CliContext = BaseContext &
  Io & {
    /** Aborted with `Interrupted` on SIGINT, SIGTERM and SIGHUP. Asking for it makes the command handle them. */
    interruption(): AbortSignal;
  };

/**
 * A command that works on a checkout. Every command's file is loaded at start-up, so it holds only flags and help, and
 * `execute` imports the rest.
 */
export abstract class CheckoutCommand extends Command<CliContext> {
  workingDir = Option.String("-C,--working-dir", { description: "Act as if started in this folder" });

  /** Those of the open project, which an error's message must not show. */
  secrets?: Secrets;

  get cwd(): string {
    return resolve(this.context.cwd, this.workingDir ?? ".");
  }

  /** `flags` beat every other source of settings; an undefined one is not set. */
  async project(flags: Partial<Config> = {}): Promise<Project> {
    const { openProject } = await import("../config/open.ts");
    const project = await openProject(this.cwd, this.context.env, flags);
    this.secrets = project.secrets;
    return project;
  }
}
