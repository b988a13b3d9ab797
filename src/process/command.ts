export interface ProcessSpec {
  argv: readonly string[];
  cwd: string;
  /** The whole environment. Nothing is inherited. */
  env: Record<string, string>;
  /** The program is a sandbox around the real command, which is killed when the sandbox exits. */
  wrapper?: boolean;
  /**
   * A command that removes what the job leaves behind, such as its container, if Ralph itself is killed. It gets none of
   * the job's variables, which hold keys and may have names that a shell refuses to set, such as `UID`.
   */
  ifOrphaned?: { argv: readonly string[]; env?: Record<string, string> };
}

export interface Supervision {
  /** The whole of standard input. */
  input?: string;
  signal: AbortSignal;
  timeoutMs: number;
  /** How long the command may print nothing. */
  silenceMs?: number;
  /** Gets each line of standard output, cut to `LINE_LIMIT`. */
  onLine?: (line: string) => void;
  /** Gets each line of standard error. */
  onErrorLine?: (line: string) => void;
}

export interface ProcessResult {
  /** Anything but `exited` means that the command never ran, or that Ralph stopped it. */
  how: "exited" | "not-started" | "timed-out" | "silent" | "aborted";
  /** Missing if a signal ended the command. */
  exitCode?: number;
  /** The end of each stream, cut to `TAIL_LIMIT`. `output` has both streams, in the order of arrival. */
  stdout: string;
  stderr: string;
  output: string;
}
