/** Finds an agent's program outside the sandbox, and says what of it must be readable inside. */
import { accessSync, constants, readFileSync, realpathSync, statSync } from "node:fs";
import { delimiter, isAbsolute, join, resolve } from "node:path";

const SCRIPT = /\.(?:[cm]?[jt]s|py|rb|pl|php|lua|jar|(?:ba|z)?sh)$/;
const LONGEST_SCRIPT = 1_000_000;

export interface Program {
  argv: string[];
  read: string[];
}

function isFile(path: string, mode: number): boolean {
  try {
    accessSync(path, mode);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Relative entries of PATH are passed over: they would name files of the branch being worked on. */
export const findOnPath = (name: string, env: NodeJS.ProcessEnv): string | undefined =>
  (env.PATH ?? "")
    .split(delimiter)
    .filter((folder) => isAbsolute(folder))
    .map((folder) => join(folder, name))
    .find((path) => isFile(path, constants.X_OK));

/** Judged by where a link leads, so that a setting cannot bring a key into the sandbox by calling it a script. */
function isScript(path: string): boolean {
  if (!isFile(path, constants.R_OK)) return false;
  if (SCRIPT.test(realpathSync(path))) return true;
  return statSync(path).size <= LONGEST_SCRIPT && readFileSync(path, "utf8").startsWith("#!");
}

/** The file, and for one from an npm package, the packages that it loads. */
function installation(path: string): string[] {
  const real = realpathSync(path);
  return [/^.*?\/node_modules(?=\/)/.exec(real)?.[0] ?? real, path];
}

/** The command with its program and scripts as absolute paths. Relative ones start from `root`, the user's checkout. */
export function locate(command: readonly string[], root: string, env: NodeJS.ProcessEnv): Program | undefined {
  const [name = "", ...args] = command;
  const program = name.includes("/") ? resolve(root, name) : findOnPath(name, env);
  if (program === undefined || !isFile(program, constants.X_OK)) return undefined;
  const scripts = new Set(args.filter((arg) => isScript(resolve(root, arg))));
  return {
    argv: [program, ...args.map((arg) => (scripts.has(arg) ? resolve(root, arg) : arg))],
    read: [...new Set([program, ...scripts].flatMap((path) => installation(resolve(root, path))))],
  };
}
