import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { type Launch, launch } from "../../src/process/launcher.ts";
import { sleeper } from "./fixture.ts";

const env = { PATH: process.env.PATH };

async function run(argv: string[], options: Partial<Launch> = {}) {
  const [out, err]: Buffer[][] = [[], []];
  const exitCode = await launch({
    argv,
    env,
    extraEnv: {},
    signal: new AbortController().signal,
    onStdout: (piece) => out!.push(piece),
    onStderr: (piece) => err!.push(piece),
    ...options,
  });
  return { exitCode, stdout: Buffer.concat(out!), stderr: Buffer.concat(err!).toString() };
}
const sh = async (script: string, options?: Partial<Launch>) => {
  const result = await run(["sh", "-c", script], options);
  return { ...result, stdout: result.stdout.toString() };
};

test("any argument, variable and input arrive as they are", async () => {
  const hostile = fc.constantFrom("'", '"', "\\", "\n", "$(exit 1)", "`", "%s", "-n", "}", "\u0081", "é", "😀");
  const text = fc.array(fc.oneof(hostile, fc.string())).map((parts) => parts.join(""));
  const property = fc.asyncProperty(text, text, fc.uint8Array(), async (word, value, bytes) => {
    const input = Buffer.from(bytes);
    const argv = ["sh", "-c", 'printf %s%s "$1" "$VALUE"; cat', "sh", word];
    const { stdout } = await run(argv, { input, extraEnv: { VALUE: value } });
    expect(stdout).toEqual(Buffer.concat([Buffer.from(word + value), input]));
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test("passes megabytes both ways", async () => {
  const input = Buffer.alloc(3_000_000, "path/to/a file\0");
  expect((await run(["cat"], { input })).stdout.equals(input)).toBe(true);
});

test("a command leaves nothing to the next, even if it ignores its input", async () => {
  const first = await sh("printf out; printf err >&2; exit 3", {
    input: Buffer.alloc(500_000, "x"),
    extraEnv: { TOKEN: "secret" },
  });
  expect(first).toMatchObject({ exitCode: 3, stdout: "out", stderr: expect.stringContaining("err") });
  expect(await sh('cat; printf "$TOKEN"')).toEqual({ exitCode: 0, stdout: "", stderr: "" });
});

test("commands run side by side, each in its own environment", async () => {
  const names = ["a", "b", "c", "a", "b", "c"];
  const results = await Promise.all(names.map((NAME) => sh('printf "$NAME"', { env: { ...env, NAME } })));
  expect(results.map(({ stdout }) => stdout)).toEqual(names);
});

test("stopping a command ends what it started, and keeps what it printed", async () => {
  const [{ command, running }, stop] = [sleeper(), new AbortController()];
  const ended = sh(`echo begun >&2; ${command} & wait`, { signal: stop.signal });
  await expect.poll(running, { timeout: 60_000 }).toBe(1);
  stop.abort();
  expect(await ended).toMatchObject({ exitCode: undefined, stderr: "begun\n" });
  expect(await running()).toBe(0);
});

test("a shell that is killed is replaced", async () => {
  expect((await sh("kill -s KILL $PPID")).exitCode).toBeUndefined();
  expect((await sh("true")).exitCode).toBe(0);
});

test("stopping a command does not wait for a daemon that an earlier one left", async () => {
  const options = { env: { ...env, NAME: "a shell of its own" } };
  const daemon = `child_process.spawn("sleep", ["300"], { detached: true, stdio: "inherit" })`;
  const started = await run([process.execPath, "-p", `const d = ${daemon}; d.unref(); String(d.pid)`], options);
  onTestFinished(() => void process.kill(Number(started.stdout.toString())));

  vi.useFakeTimers({ toFake: ["setTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const [stop, ended] = [new AbortController(), vi.fn()];
  void run(["sleep", "300"], { ...options, signal: stop.signal }).then(ended);
  stop.abort();
  await vi.waitFor(() => (vi.runAllTimers(), expect(ended).toHaveBeenCalled()), { timeout: 10_000 });
});

test("the options and functions that a user's bash exports do not reach the shell", async () => {
  const exported = { SHELLOPTS: "errexit:xtrace", "BASH_FUNC_sh%%": "() { echo replaced; }" };
  const result = await sh('printf "$SHELLOPTS"; exit 1', { env: { ...env, ...exported } });
  expect(result).toEqual({ exitCode: 1, stdout: expect.not.stringContaining("xtrace"), stderr: "" });
});
