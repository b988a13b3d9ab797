import type { CommandClass } from "clipanion";
import type { Context } from "../command.ts";

export const commands: CommandClass<Context>[] = [];
