import { spawn } from "node:child_process";
import { once } from "node:events";
import { execa } from "execa";

export interface GitOptions {
  input?: string;
  env?: Record<string, string>;
  cwd?: string;
  /** Settings that beat the user's, in order. They go by environment, so no process list shows them. */
  config?: readonly Setting[];
  /** For input and output. `latin1` carries any file name unharmed. */
  encoding?: "utf8" | "latin1";
  /** How long git may print nothing before it is stopped. */
  silenceMs?: number;
  /** Stops git, which then counts as failed. */
  signal?: AbortSignal;
}

export interface GitResult {
  exitCode: number;
  stdout: string;
  stderr: string;
}

export type Setting = readonly [key: string, value: string];

/** Hooks and file monitors are programs, and an agent may have written them. Housekeeping can take minutes. */
const GUARDS = ["core.hooksPath=/dev/null", "core.fsmonitor=false", "gc.auto=0", "maintenance.auto=false"].flatMap(
  (setting) => ["-c", setting],
);

/** Set when Ralph is started from a git hook or alias, where they would aim its commands at the wrong files. */
const LOCATION = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined, GIT_PREFIX: undefined };

/** What `timeout` exits with. */
const STOPPED = 124;

const textOf = (pieces: Buffer[], encoding: BufferEncoding): string =>
  Buffer.concat(pieces)
    .toString(encoding)
    .replace(/\r?\n$/, "");

/** The entries of output that was asked for with `-z`. */
export const entries = (output: string): string[] => output.split("\0").filter(Boolean);

/** The text before the first separator, and the text after it. */
export function cut(text: string, separator: string): [string, string] {
  const at = text.indexOf(separator);
  return at < 0 ? [text, ""] : [text.slice(0, at), text.slice(at + separator.length)];
}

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
  async attempt(args: readonly string[], options: GitOptions = {}): Promise<GitResult> {
    const { input = "", encoding = "utf8", silenceMs, signal } = options;
    // A task takes dozens of these, and execa would spend longer on each than git does.
    const child = spawn("git", [...GUARDS, ...args], this.#spawning(options));
    const [out, err]: [Buffer[], Buffer[]] = [[], []];
    child.stdout.on("data", (piece: Buffer) => out.push(piece));
    child.stderr.on("data", (piece: Buffer) => err.push(piece));
    // Git may end without reading its input. Its exit code tells why.
    child.stdin.on("error", () => {}).end(input, encoding);

    let stopped = false;
    const stop = (): void => {
      stopped = true;
      try {
        // The whole group, since ssh or a remote helper would hold the pipes open.
        if (child.pid) process.kill(-child.pid, "SIGTERM");
      } catch {
        // It has just ended by itself.
      }
    };
    const watchdog = silenceMs === undefined ? undefined : setTimeout(stop, silenceMs);
    for (const stream of [child.stdout, child.stderr]) stream.on("data", () => watchdog?.refresh());
    signal?.addEventListener("abort", stop);
    await once(child, "close").finally(() => {
      clearTimeout(watchdog);
      signal?.removeEventListener("abort", stop);
    });

    const { exitCode, signalCode } = child;
    const [stdout, stderr] = [textOf(out, encoding), textOf(err, "utf8")];
    if (stopped && exitCode !== 0) return { exitCode: STOPPED, stdout, stderr: `${stderr}\ngit timed out` };
    if (exitCode === null) throw new Error(`git ${args.join(" ")} was ended by ${signalCode}.`);
    return { exitCode, stdout, stderr };
  }

  /** Standard output of any size, line by line with the line ends. Throws if git fails. */
  lines(args: readonly string[], options: Pick<GitOptions, "config"> = {}): AsyncIterable<string> {
    return execa("git", [...GUARDS, ...args], {
      ...this.#spawning(options),
      extendEnv: false,
      stdin: "ignore",
      buffer: { stdout: false },
    }).iterable({ preserveNewlines: true });
  }

  /** The user's settings whose keys match, in git's order: the last of a key is in force. */
  async settings(keys: string): Promise<Setting[]> {
    const { stdout } = await this.attempt(["config", "-z", "--get-regexp", keys]);
    return entries(stdout).map((entry) => cut(entry, "\n"));
  }

  #spawning({ env, cwd = this.#root, config = [] }: GitOptions): {
    cwd: string;
    env: NodeJS.ProcessEnv;
    detached: true;
  } {
    const first = Number(this.#env.GIT_CONFIG_COUNT ?? 0);
    const settings: NodeJS.ProcessEnv = { GIT_CONFIG_COUNT: String(first + config.length) };
    for (const [index, [key, value]] of config.entries()) {
      settings[`GIT_CONFIG_KEY_${first + index}`] = key;
      settings[`GIT_CONFIG_VALUE_${first + index}`] = value;
    }
    // Ctrl-C goes to the whole process group, and must not cut off the commands that save the work.
    return { cwd, env: { ...this.#env, ...settings, ...env }, detached: true };
  }
}
