/** A command's streams and surroundings, passed in so that a test can supply its own. */
export interface Io {
  stdin: NodeJS.ReadStream;
  /** Results. */
  stdout: NodeJS.WriteStream;
  /** Progress, questions and errors. */
  stderr: NodeJS.WriteStream;
  env: NodeJS.ProcessEnv;
  cwd: string;
}
