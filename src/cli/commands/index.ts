import type { CommandClass } from "clipanion";
import type { Context } from "../command.ts";
import { VersionCommand } from "./version.ts";

/** In the order in which `ralph --help` lists them. */
// prettier-ignore
export const commands: CommandClass<Context>[] = [
  VersionCommand,
];
