import { resolve } from "node:path";
import { type BaseContext, Command, Option } from "clipanion";
import { type CommandContext, commandContext } from "../commands/context.ts";
import type { Config } from "../config/config.ts";
import type { Io } from "../io.ts";
import type { Secrets } from "../text/secrets.ts";

export type CliContext = BaseContext &
  Io & {
    /** A signal that aborts on SIGINT, SIGTERM and SIGHUP. After this is called, they no longer end the process. */
    interruption: () => AbortSignal;
  };

/**
 * A command that works on a checkout. Every command's file is loaded at start-up, so it holds only flags and help, and
 * `execute` imports the rest.
 */
export abstract class CheckoutCommand extends Command<CliContext> {
  workingDir = Option.String("-C,--working-dir", { description: "Act as if started in this folder" });

  /** The open project's secrets, to redact from an error's message. */
  secrets?: Secrets;

  get io(): Io {
    return { ...this.context, cwd: resolve(this.context.cwd, this.workingDir ?? ".") };
  }

  /** Opens the project while `code`, the pending import of the command's implementation, loads. `flags` beat every other source of settings. */
  async open<Code>(code: Promise<Code>, flags: Partial<Config> = {}): Promise<[Code, CommandContext]> {
    const { io } = this;
    const opening = import("../config/open.ts").then(({ openProject }) => openProject(io.cwd, io.env, flags));
    const [loaded, project] = await Promise.all([code, opening]);
    this.secrets = project.secrets;
    return [loaded, commandContext(project, io, this.context.interruption())];
  }
}
