import type { RalphCommand } from "../help.ts";
import { CleanCommand } from "./clean.ts";
import { HoldCommand, ResumeCommand, RevertCommand, StopCommand } from "./control.ts";
import { DoctorCommand } from "./doctor.ts";
import { FinalizeCommand } from "./finalize.ts";
import { InitCommand } from "./init.ts";
import { LogCommand } from "./log.ts";
import { BootstrapCommand, EditCommand, NewCommand, PlanCommand, SuggestCommand } from "./planning.ts";
import { ReviewCommand } from "./review.ts";
import { ShellCommand } from "./shell.ts";
import { RunCommand } from "./run.ts";
import { StatusCommand } from "./status.ts";
import { UiCommand } from "./ui.ts";
import { VersionCommand } from "./version.ts";

/** Each command also has a line in ../overview.ts. */
export const commands: RalphCommand[] = [
  RunCommand,
  StatusCommand,
  HoldCommand,
  ResumeCommand,
  RevertCommand,
  StopCommand,
  InitCommand,
  DoctorCommand,
  NewCommand,
  PlanCommand,
  SuggestCommand,
  BootstrapCommand,
  EditCommand,
  ReviewCommand,
  FinalizeCommand,
  LogCommand,
  UiCommand,
  CleanCommand,
  ShellCommand,
  VersionCommand,
];
