export interface ProcessSpec {
  argv: readonly string[];
  cwd: string;
  /** The whole environment. Nothing is inherited. */
  env: Record<string, string>;
  /** The program only confines the real one, and kills it when it ends itself. */
  wrapper?: boolean;
  /** What to run if Ralph is killed meanwhile, for a job that does not end with its processes here. */
  ifOrphaned?: readonly string[];
}

export interface Supervision {
  /** Standard input, which is closed after it. */
  input?: string;
  signal: AbortSignal;
  timeoutMs: number;
  /** How long the command may print nothing. */
  silenceMs?: number;
  /** Each line of standard output. A line of more than some megabytes is cut. */
  onLine?(line: string): void;
  /** The same for standard error. */
  onErrorLine?(line: string): void;
}

export interface ProcessResult {
  /** Anything but `exited` means that it never ran, or that Ralph stopped it. */
  how: "exited" | "not-started" | "timed-out" | "silent" | "aborted";
  /** Missing if a signal ended it. */
  exitCode?: number;
  /** The bounded end of each stream, and of both in the order of arrival. */
  stdout: string;
  stderr: string;
  output: string;
}
