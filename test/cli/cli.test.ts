import { once } from "node:events";
import { execa } from "execa";
import { expect, test } from "vitest";
import { commands } from "../../src/cli/commands/index.ts";
import { reportFailure } from "../../src/cli/failure.ts";
import { commandName } from "../../src/cli/help.ts";
import { Interrupted, UserError } from "../../src/errors.ts";
import { ralph } from "../support/cli.ts";

test.each([["version"], ["--version"], ["-v"]])("%s prints the version", async (word) => {
  expect(await ralph([word])).toEqual({
    code: 0,
    stdout: expect.stringMatching(/^ralph \d+\.\d+\.\d+\n$/),
    stderr: "",
  });
});

test("help lists every command, and each has examples", async () => {
  const { stdout: general } = await ralph(["--help"]);
  expect((await ralph(["-h"])).stdout).toBe(general);
  expect((await ralph(["help"])).stdout).toBe(general);
  expect(general.match(/(?<=^ {2})\w+(?= {2})/gm)?.sort()).toEqual([...commands.map(commandName), "help"].sort());
  for (const name of commands.map(commandName)) {
    const { stdout } = await ralph([name, "--help"]);
    expect(stdout).toContain(`Usage\n\n$ ralph ${name}`);
    expect(stdout).toContain("Examples\n");
    expect(stdout).not.toContain("#0");
    expect((await ralph(["help", name])).stdout).toBe(stdout);
  }
});

test.each([
  ["inti", 'Did you mean "ralph init"?'],
  ["help inti", 'Did you mean "ralph init"?'],
  ["rnu", 'Did you mean "ralph run"?'],
  ["xyzzy", '"xyzzy".\n"ralph --help"'],
  ["run -x", '-x.\n"ralph run --help"'],
  ["run -m5", "Did you mean -m 5?"],
  ["run --max-iter 5", "Did you mean --max-iterations?"],
  ["run add search", "several words goes in quotes"],
  ["PROMPT.md", "ralph run"],
  ["init --langauge=go", "Did you mean --language?"],
  ["-C . init -yes", "Did you mean --yes?"],
  ["init --language", "--language needs a value"],
  ["init --language --yes", "--language needs a value"],
  ["init --yes=no", "--yes takes no value"],
  ["init rust", '"ralph init rust" has the wrong number of arguments'],
  ["review --label=", "--label is empty."],
  ["edit 12", "Usage: ralph edit <ID> <REQUEST>."],
])("ralph %s gets two lines", async (line, hint) => {
  const { code, stdout, stderr } = await ralph(line.split(" "));
  expect({ code, stdout, lines: stderr.trimEnd().split("\n").length }).toEqual({ code: 1, stdout: "", lines: 2 });
  expect(stderr).toContain(hint);
});

const TOKEN = "a-secret-of-some-length";

test.each([
  [new UserError(`\x1b[2JBad ${TOKEN}.`, "Mend it."), 1, /^error: Bad \[redacted\]\.\nMend it\.\n$/],
  [new Error("Oops", { cause: new Error(TOKEN) }), 1, /Oops\n +at [^]*Caused by Error: \[redacted\]/],
  [new Interrupted("SIGINT"), 130, /^Interrupted/],
  [new Interrupted("SIGTERM"), 143, /^Interrupted/],
  [new Interrupted("SIGHUP"), 129, /^Interrupted/],
])("reports %s", (error, code, text) => {
  let printed = "";
  const io = { env: { GH_TOKEN: TOKEN }, stderr: { write: (line: string) => (printed += line) } };
  expect(reportFailure(error, { io: io as never })).toBe(code);
  expect(printed).toMatch(text);
});

test("a second Ctrl-C and a reader that has gone do not cut the saving of work short", async () => {
  const script = `
    import { once } from "node:events";
    import { Command } from "clipanion";
    import { runCli } from "./src/cli/cli.ts";
    import { commands } from "./src/cli/commands/index.ts";
    commands.push(class extends Command {
      static paths = [["work"]];
      async execute() {
        const { stdin, stdout, stderr, interruption } = this.context;
        const signal = interruption();
        const ended = once(stdin.resume(), "end");
        stderr.write("started\\n");
        await once(signal, "abort");
        stderr.write("saving\\n");
        stdout.write("nobody reads this\\n");
        await ended;
        stderr.write("saved\\n");
        signal.throwIfAborted();
      }
    });
    const { stdin, stdout, stderr, env } = process;
    process.exitCode = await runCli(["work"], { stdin, stdout, stderr, env, cwd: "." });`;
  const child = execa(process.execPath, ["--import=tsx", "--input-type=module", "--eval", script], { reject: false });
  await once(child.stderr, "data");
  child.stdout.destroy();
  for (const _press of ["first", "second"]) {
    process.kill(child.pid!, "SIGINT");
    await once(child.stderr, "data");
  }
  child.stdin.end();
  const { exitCode, stderr } = await child;
  expect(stderr).toMatch(/^started\nsaving\nStill stopping.*\nsaved\nInterrupted\.$/);
  expect(exitCode).toBe(130);
});
