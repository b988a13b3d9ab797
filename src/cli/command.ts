import { resolve } from "node:path";
import { type BaseContext, Command, Option } from "clipanion";
import type { Config } from "../config/config.ts";
import type { Project } from "../config/project.ts";
import type { Io } from "../io.ts";
import type { Secrets } from "../text/secrets.ts";

export type CliContext = BaseContext &
  Io & {
    /** A signal that aborts on SIGINT, SIGTERM and SIGHUP. After this is called, they no longer end the process. */
    interruption(): AbortSignal;
  };

/**
 * A command that works on a checkout. Every command's file is loaded at start-up, so it holds only flags and help, and
 * `execute` imports the rest.
 */
export abstract class CheckoutCommand extends Command<CliContext> {
  workingDir = Option.String("-C,--working-dir", { description: "Act as if started in this folder" });

  /** The open project's secrets, to redact from an error's message. */
  secrets?: Secrets;

  get cwd(): string {
    return resolve(this.context.cwd, this.workingDir ?? ".");
  }

  /** `flags` beat every other source of settings; an undefined flag is ignored. */
  async project(flags: Partial<Config> = {}): Promise<Project> {
    const { openProject } = await import("../config/open.ts");
    const project = await openProject(this.cwd, this.context.env, flags);
    this.secrets = project.secrets;
    return project;
  }
}
