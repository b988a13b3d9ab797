import type { CommandClass } from "clipanion";
import type { Context } from "../command.ts";
import { CleanCommand } from "./clean.ts";
import { DoctorCommand } from "./doctor.ts";
import { FinalizeCommand } from "./finalize.ts";
import { InitCommand } from "./init.ts";
import { LogCommand } from "./log.ts";
import { ShellCommand } from "./shell.ts";
import { RunCommand } from "./run.ts";
import { StatusCommand } from "./status.ts";
import { UiCommand } from "./ui.ts";
import { VersionCommand } from "./version.ts";

/** In the order in which `ralph --help` lists them. */
// prettier-ignore
export const commands: CommandClass<Context>[] = [
  RunCommand,
  StatusCommand,
  InitCommand,
  DoctorCommand,
  FinalizeCommand,
  LogCommand,
  UiCommand,
  CleanCommand,
  ShellCommand,
  VersionCommand,
];
