import type { Io } from "../io.ts";
import { OVERVIEW, versionLine } from "./overview.ts";

/** Runs one command line and returns the exit code. */
export async function runCli(argv: string[], io: Io): Promise<number> {
  // A closed pipe or terminal must not stop a run half-way.
  for (const stream of [io.stdout, io.stderr]) stream.on("error", () => {});
  const line = argv.join(" ");
  if (["--version", "-v", "-V"].includes(line)) io.stdout.write(versionLine());
  else if (["--help", "-h", "help"].includes(line)) io.stdout.write(OVERVIEW);
  else return (await import("./dispatch.ts")).dispatch(argv, io);
  return 0;
}
