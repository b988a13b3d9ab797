import { StringDecoder } from "node:string_decoder";
import { LRUCache } from "lru-cache";
import { launch } from "../process/launcher.ts";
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

/**
 * Whether git itself gave this exit code. A shell gives 128 plus the number of a signal that killed git, and 126 or 127
 * with a message if it cannot run git. Without a message, those two are a count of conflicts from `git merge-file`.
 */
const isFromGit = (exitCode: number, stderr: string): boolean =>
  exitCode === 126 || exitCode === 127 ? stderr === "" : exitCode <= 129 || exitCode === 255;

const OBJECT_ID = /^[0-9a-f]{40,64}$/;
/** The answers that `attemptCached` has had, for every repository of this process. The size is in characters. */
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
  async attemptCached(revisions: readonly string[], args: readonly string[]): Promise<GitResult> {
    const key = [this.#root, ...args].join("\0");
    const result = answers.get(key) ?? (await this.attempt(args));
    // A complaint may be about an object that is yet to be fetched.
    const isAnswer = result.exitCode <= 1 && result.stderr === "";
    if (isAnswer && revisions.every((revision) => OBJECT_ID.test(revision))) answers.set(key, result);
    return result;
  }

  /** Like `run`, with the cache of `attemptCached`. */
  async runCached(revisions: readonly string[], args: readonly string[]): Promise<string> {
    return outputOf(args, await this.attemptCached(revisions, args));
  }

  /** Like `run`, for a command that exits with 1 when it finds nothing or meets a conflict. */
  query(args: readonly string[], options?: GitOptions): Promise<string> {
    return this.run(args, { ...options, highestExitCode: 1 });
  }

  /** Returns the exit code, and leaves it to the caller to decide what counts as failure. */
  attempt(args: readonly string[], options: GitOptions = {}): Promise<GitResult> {
    return retryStart(async () => {
      const pieces: Buffer[] = [];
      const ended = await this.#launch(args, options, (piece) => pieces.push(piece));
      return { ...ended, stdout: textOf(pieces, options.encoding ?? "utf8", options.keepNewline) };
    });
  }

  /** Passes on standard output of any size, line by line with the line ends. Throws if git fails. */
  async eachLine(args: readonly string[], options: GitOptions, onLine: (line: string) => void): Promise<void> {
    const decoder = new StringDecoder();
    let unfinished = "";
    let hasPrinted = false;
    const onStdout = (piece: Buffer): void => {
      hasPrinted ||= piece.length > 0;
      for (const part of decoder.write(piece).split(/(?<=\n)/)) {
        unfinished += part;
        if (!part.endsWith("\n")) continue;
        onLine(unfinished);
        unfinished = "";
      }
    };
    const ended = await retryStart(() =>
      this.#launch(args, options, onStdout).catch((error: unknown) => {
        // Another try would pass on the same lines again.
        throw hasPrinted && error instanceof StartFailed ? new Error(error.message, { cause: error }) : error;
      }),
    );
    outputOf(args, { ...ended, stdout: "" });
    if (unfinished) onLine(unfinished);
  }

  /** The user's settings whose keys match, in git's order: the last value of a key applies. */
  async settings(keys: string): Promise<GitSetting[]> {
    const { stdout } = await this.attempt(["config", "-z", "--get-regexp", keys]);
    return entries(stdout).map((entry) => cut(entry, "\n"));
  }

  async #launch(
    args: readonly string[],
    { input = "", encoding, env, cwd = this.#root, config = [], silenceMs, signal }: GitOptions,
    onStdout: (piece: Buffer) => void,
  ): Promise<Omit<GitResult, "stdout">> {
    const errors: Buffer[] = [];
    const stopped = new AbortController();
    const stop = (): void => stopped.abort();
    const silence = silenceMs === undefined ? undefined : setTimeout(stop, silenceMs);
    signal?.addEventListener("abort", stop);
    const exitCode = await launch({
      argv: ["git", "-C", cwd, ...SAFE_SETTINGS, ...args],
      env: this.#env,
      extraEnv: { ...this.#asVariables(config), ...env },
      input: Buffer.from(input, encoding),
      signal: stopped.signal,
      onStdout(piece) {
        silence?.refresh();
        onStdout(piece);
      },
      onStderr(piece) {
        silence?.refresh();
        errors.push(piece);
      },
    }).finally(() => {
      clearTimeout(silence);
      signal?.removeEventListener("abort", stop);
    });

    const stderr = textOf(errors, "utf8");
    if (stopped.signal.aborted) return { exitCode: STOPPED, stderr: `${stderr}\ngit timed out` };
    if (exitCode !== 0) throwIfMachineFailed(stderr, cwd);
    if (exitCode !== undefined && isFromGit(exitCode, stderr)) return { exitCode, stderr };
    const problem = `git ${args.join(" ")} could not start, or was killed: ${stderr || `exit code ${exitCode}`}`;
    throw mayPass(stderr) ? new StartFailed(problem) : new Error(problem);
  }

  #asVariables(config: readonly GitSetting[]): Record<string, string> {
    const first = Number(this.#env.GIT_CONFIG_COUNT ?? 0);
    const variables: Record<string, string> = { GIT_CONFIG_COUNT: String(first + config.length) };
    for (const [index, [key, value]] of config.entries()) {
      variables[`GIT_CONFIG_KEY_${first + index}`] = key;
      variables[`GIT_CONFIG_VALUE_${first + index}`] = value;
    }
    return variables;
  }
}
