import { execa } from "execa";

export interface GitOptions {
  input?: string;
  env?: Record<string, string>;
  cwd?: string;
}

export interface GitResult {
  exitCode: number;
  stdout: string;
  stderr: string;
}

/** Hooks and file monitors are programs, and an agent may have written them. */
const GUARDS = ["-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false"];

/** Set when Ralph is started from a git hook or alias, where they would aim its commands at the wrong files. */
const LOCATION = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined, GIT_PREFIX: undefined };

/** Runs git's plumbing in the user's repository, with hooks off and no questions asked. */
export class Git {
  readonly #root: string;
  readonly #env: NodeJS.ProcessEnv;

  constructor({ root, env }: { root: string; env: NodeJS.ProcessEnv }) {
    this.#root = root;
    this.#env = { ...env, ...LOCATION, GIT_TERMINAL_PROMPT: "0", LC_ALL: "C" };
  }

  /** Standard output without its last line feed. Throws if git fails. */
  async run(args: readonly string[], options?: GitOptions): Promise<string> {
    const { exitCode, stdout, stderr } = await this.attempt(args, options);
    if (exitCode !== 0) throw new Error(`git ${args.join(" ")} failed: ${stderr || `exit code ${exitCode}`}`);
    return stdout;
  }

  /** For commands whose exit code is an answer. */
  async attempt(args: readonly string[], { input = "", env, cwd = this.#root }: GitOptions = {}): Promise<GitResult> {
    const result = await execa("git", [...GUARDS, ...args], {
      cwd,
      input,
      env: { ...this.#env, ...env },
      extendEnv: false,
      reject: false,
      // Ctrl-C goes to the whole process group, and must not cut off the commands that save the work.
      detached: true,
    });
    if (result.exitCode === undefined) throw new Error(`git could not run: ${result.shortMessage}`);
    return { exitCode: result.exitCode, stdout: result.stdout, stderr: result.stderr };
  }
}
