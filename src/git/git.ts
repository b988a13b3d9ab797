import { spawn } from "node:child_process";
import { once } from "node:events";
import { execa } from "execa";
import { LRUCache } from "lru-cache";
import { mayPass, retryStart, StartFailed } from "../process/start-retry.ts";
import { resourceIn, Shortage } from "../shortage.ts";

export interface GitOptions {
  input?: string;
  env?: Record<string, string>;
  cwd?: string;
  /** Settings that override the user's. They are passed in the environment, so that no process list shows them. */
  config?: readonly GitSetting[];
  /** The encoding of input and output. `latin1` preserves file names that are not UTF-8. */
  encoding?: "utf8" | "latin1";
  /** Keeps the line feed at the end of standard output. */
  keepNewline?: boolean;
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

export type GitSetting = readonly [key: string, value: string];

/** Turns off hooks and file monitors, which an agent may have written, and housekeeping, which can take minutes. */
const SAFE_SETTINGS = [
  "core.hooksPath=/dev/null",
  "core.fsmonitor=false",
  "gc.auto=0",
  "maintenance.auto=false",
].flatMap((setting) => ["-c", setting]);

/** A git hook or alias that starts Ralph sets these variables, which would aim Ralph's commands at the wrong files. */
const UNSET_LOCATION = {
  GIT_DIR: undefined,
  GIT_WORK_TREE: undefined,
  GIT_INDEX_FILE: undefined,
  GIT_PREFIX: undefined,
};

/** The exit code reported for a git that was stopped. It is the one that `timeout` uses. */
const STOPPED = 124;

const OBJECT_ID = /^[0-9a-f]{40,64}$/;
/** The answers that `attemptOnce` has had, for every repository of this process. The size is in characters. */
const answers = new LRUCache<string, GitResult>({
  max: 5000,
  maxSize: 5_000_000,
  sizeCalculation: ({ stdout }, key) => stdout.length + key.length,
});

const textOf = (pieces: Buffer[], encoding: BufferEncoding, keepNewline = false): string => {
  const text = Buffer.concat(pieces).toString(encoding);
  return keepNewline ? text : text.replace(/\r?\n$/, "");
};

/** Git's own complaints about the machine must not pass for an answer, such as a conflict or a missing object. */
function throwIfMachineFailed(stderr: string, cwd: string): void {
  for (const line of stderr.split("\n").filter((said) => !/^(?:error: )?remote\b/.test(said))) {
    if (resourceIn(line) === "disk") throw new Shortage("disk", `git, in ${cwd}, says "${line}"`);
    if (/(?:cannot|unable to) (?:fork|create .*(?:thread|pipe))/i.test(line) && mayPass(line))
      throw new StartFailed(line);
  }
}

function outputOf(args: readonly string[], { exitCode, stdout, stderr }: GitResult, highestExitCode = 0): string {
  if (exitCode > highestExitCode) throw new Error(`git ${args.join(" ")} failed: ${stderr || `exit code ${exitCode}`}`);
  return stdout;
}

/** Splits the output of a git command that was given `-z`. */
export const entries = (output: string): string[] => output.split("\0").filter(Boolean);

/** The text before the first separator, and the text after it. */
export function cut(text: string, separator: string): [string, string] {
  const at = text.indexOf(separator);
  return at < 0 ? [text, ""] : [text.slice(0, at), text.slice(at + separator.length)];
}

/** Runs git's plumbing in the user's repository, with hooks off and no questions asked. */
export class Git {
  /** The setting `signoff`, which holds for every commit that Ralph makes in this repository. */
  readonly signoff?: boolean;
  readonly #root: string;
  readonly #env: NodeJS.ProcessEnv;

  constructor({ root, env, config }: { root: string; env: NodeJS.ProcessEnv; config?: { signoff?: boolean } }) {
    this.signoff = config?.signoff;
    this.#root = root;
    this.#env = { ...env, ...UNSET_LOCATION, GIT_TERMINAL_PROMPT: "0", LC_ALL: "C" };
  }

  /** Standard output without its last line feed. Throws if git fails. */
  async run(args: readonly string[], options: GitOptions & { highestExitCode?: number } = {}): Promise<string> {
    return outputOf(args, await this.attempt(args, options), options.highestExitCode);
  }

  /** Like `attempt`, for a question about `revisions` alone. If they are object ids, the answer cannot change, so git is asked once. */
  async attemptOnce(revisions: readonly string[], args: readonly string[]): Promise<GitResult> {
    const key = [this.#root, ...args].join("\0");
    const result = answers.get(key) ?? (await this.attempt(args));
    // A complaint may be about an object that is yet to be fetched.
    const isAnswer = result.exitCode <= 1 && result.stderr === "";
    if (isAnswer && revisions.every((revision) => OBJECT_ID.test(revision))) answers.set(key, result);
    return result;
  }

  /** Like `run`, but as `attemptOnce` does. */
  async runOnce(revisions: readonly string[], args: readonly string[]): Promise<string> {
    return outputOf(args, await this.attemptOnce(revisions, args));
  }

  /** Like `run`, for a command that exits with 1 when it finds nothing or meets a conflict. */
  query(args: readonly string[], options?: GitOptions): Promise<string> {
    return this.run(args, { ...options, highestExitCode: 1 });
  }

  /** Returns the exit code, and leaves it to the caller to decide what counts as failure. */
  attempt(args: readonly string[], options: GitOptions = {}): Promise<GitResult> {
    return retryStart(async () => {
      const result = await this.#spawn(args, options);
      if (result.exitCode !== 0) throwIfMachineFailed(result.stderr, options.cwd ?? this.#root);
      return result;
    });
  }

  async #spawn(args: readonly string[], options: GitOptions): Promise<GitResult> {
    const { input = "", encoding = "utf8", silenceMs, signal } = options;
    // A task runs git dozens of times, and execa's own overhead is greater than most of those commands.
    const child = spawn("git", [...SAFE_SETTINGS, ...args], this.#spawnOptions(options));
    // A child that failed to start may have no pipes. Waiting for it to start throws its error.
    if (child.pid === undefined) await once(child, "spawn");
    const [out, err]: [Buffer[], Buffer[]] = [[], []];
    child.stdout.on("data", (piece: Buffer) => out.push(piece));
    child.stderr.on("data", (piece: Buffer) => err.push(piece));
    // Git may exit without reading its input. The exit code reports that failure.
    child.stdin.on("error", () => {}).end(input, encoding);

    let stopped = false;
    const stop = (): void => {
      stopped = true;
      try {
        // The whole process group is stopped, since ssh or a remote helper would hold the pipes open.
        if (child.pid) process.kill(-child.pid, "SIGTERM");
      } catch {
        // The process has already exited.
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
    const [stdout, stderr] = [textOf(out, encoding, options.keepNewline), textOf(err, "utf8")];
    if (stopped && exitCode !== 0) return { exitCode: STOPPED, stdout, stderr: `${stderr}\ngit timed out` };
    if (exitCode === null) throw new Error(`git ${args.join(" ")} was ended by ${signalCode}.`);
    return { exitCode, stdout, stderr };
  }

  /** Standard output of any size, line by line with the line ends. Throws if git fails. */
  lines(args: readonly string[], options: Pick<GitOptions, "config"> = {}): AsyncIterable<string> {
    return execa("git", [...SAFE_SETTINGS, ...args], {
      ...this.#spawnOptions(options),
      extendEnv: false,
      stdin: "ignore",
      buffer: { stdout: false },
    }).iterable({ preserveNewlines: true });
  }

  /** The user's settings whose keys match, in git's order: the last value of a key applies. */
  async settings(keys: string): Promise<GitSetting[]> {
    const { stdout } = await this.attempt(["config", "-z", "--get-regexp", keys]);
    return entries(stdout).map((entry) => cut(entry, "\n"));
  }

  #spawnOptions({ env, cwd = this.#root, config = [] }: GitOptions): {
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
    // Git is detached because Ctrl-C reaches the whole process group, and must not stop the commands that save work.
    return { cwd, env: { ...this.#env, ...settings, ...env }, detached: true };
  }
}
