import type { CommandClass } from "clipanion";
import type { CliContext } from "../command.ts";
import { BootstrapCommand } from "./bootstrap.ts";
import { CleanCommand } from "./clean.ts";
import { DoctorCommand } from "./doctor.ts";
import { EditCommand } from "./edit.ts";
import { FinalizeCommand } from "./finalize.ts";
import { HoldCommand } from "./hold.ts";
import { InitCommand } from "./init.ts";
import { LogCommand } from "./log.ts";
import { NewCommand } from "./new.ts";
import { PlanCommand } from "./plan.ts";
import { ResumeCommand } from "./resume.ts";
import { RevertCommand } from "./revert.ts";
import { ReviewCommand } from "./review.ts";
import { ShellCommand } from "./shell.ts";
import { RunCommand } from "./run.ts";
import { StatusCommand } from "./status.ts";
import { StopCommand } from "./stop.ts";
import { SuggestCommand } from "./suggest.ts";
import { UiCommand } from "./ui.ts";
import { VersionCommand } from "./version.ts";

/** Each command also has a line in ../overview.ts. */
export const commands: CommandClass<CliContext>[] = [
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
