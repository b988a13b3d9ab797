/** Finds an agent's program outside the sandbox, and says what of it must be readable inside. */
import { readFileSync, realpathSync, statSync } from "node:fs";
import { delimiter, isAbsolute, resolve } from "node:path";
import type { Project } from "../config/project.ts";
import { findProgram, isProgram } from "../process/find-program.ts";

const SCRIPT = /\.(?:[cm]?[jt]s|py|rb|pl|php|lua|jar|(?:ba|z)?sh)$/;
const LONGEST_SCRIPT = 1_000_000;

export interface LocatedCommand {
  argv: string[];
  read: string[];
}

/** Relative entries of PATH are skipped, because they would name files of the branch being worked on. */
export const findOnPath = (name: string, { PATH = "" }: NodeJS.ProcessEnv): string | undefined =>
  findProgram(name, PATH.split(delimiter).filter(isAbsolute).join(delimiter));

/** A link is judged by its target, so that a setting cannot bring a key into the sandbox by calling it a script. */
function isScript(path: string): boolean {
  try {
    const found = statSync(path);
    if (!found.isFile()) return false;
    if (SCRIPT.test(realpathSync(path))) return true;
    return found.size <= LONGEST_SCRIPT && readFileSync(path, "utf8").startsWith("#!");
  } catch {
    // Most arguments are no path at all.
    return false;
  }
}

/** The file itself and, if it is part of an npm package, the node_modules that it loads from. */
function filesToRun(path: string): string[] {
  const real = realpathSync(path);
  return [/^.*?\/node_modules(?=\/)/.exec(real)?.[0] ?? real, path];
}

/** The command with its program and scripts as absolute paths. Relative ones start from the user's checkout. */
export function locateCommand(
  [name = "", ...args]: readonly string[],
  { root, env, config }: Project,
): LocatedCommand | undefined {
  const scripts = new Set(args.filter((arg) => isScript(resolve(root, arg))));
  const rest = args.map((arg) => (scripts.has(arg) ? resolve(root, arg) : arg));
  const read = [...scripts].flatMap((path) => filesToRun(resolve(root, path)));
  // A container has programs of its own, and this machine's may not run there.
  if (config.sandbox === "container" && (isAbsolute(name) || !name.includes("/")))
    return { argv: [name, ...rest], read };
  const program = name.includes("/") ? resolve(root, name) : findOnPath(name, env);
  if (program === undefined || !isProgram(program)) return undefined;
  return { argv: [program, ...rest], read: [...filesToRun(program), ...read] };
}
