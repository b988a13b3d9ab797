import { PassThrough } from "node:stream";
import { WriteStream } from "node:tty";
import { runCli } from "../../src/cli/cli.ts";
import type { Io } from "../../src/io.ts";

/** Runs a command line within the test's own process, which is much quicker than starting one. */
export async function ralph(
  args: string[],
  { root = "/", env = {}, isTTY = false }: { root?: string; env?: NodeJS.ProcessEnv; isTTY?: boolean } = {},
) {
  const printed = { stdout: "", stderr: "" };
  const stream = (name: keyof typeof printed) =>
    Object.assign(new PassThrough(), {
      isTTY,
      hasColors: (env: object) => WriteStream.prototype.hasColors(env),
      write: (text: string) => Boolean((printed[name] += text)),
    });
  const io = { stdin: new PassThrough(), stdout: stream("stdout"), stderr: stream("stderr"), env, cwd: root };
  return { code: await runCli(args, io as unknown as Io), ...printed };
}
