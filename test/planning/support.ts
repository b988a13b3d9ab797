import { PassThrough } from "node:stream";
import { stripVTControlCharacters } from "node:util";
import { expect } from "vitest";
import { runCli } from "../../src/cli/cli.ts";
import type { Io } from "../../src/io.ts";
import type { User } from "../support/world/user.ts";

export const [ENTER, DOWN, CTRL_C] = ["\r", "\u001b[B", "\u0003"];

/** Once the text is on the screen, these keys are pressed. A function may first change the world. */
export type Reply = [seen: string, keys: string | (() => string)];

/** Runs a command within the test's process. With `replies`, it has a terminal. */
export async function ralph(user: User, args: string[], replies?: Reply[]) {
  const result = { stdout: "", stderr: "" };
  const isTTY = replies !== undefined;
  const stdin = Object.assign(new PassThrough(), { isTTY, setRawMode: () => stdin });
  const waiting = [...(replies ?? [])];
  let screen = "";
  let isAsking = false;

  // An impatient user has pressed Enter already, which must answer nothing.
  if (isTTY) stdin.write(ENTER);

  function answer() {
    isAsking = false;
    const [seen, keys] = waiting.shift() ?? ["", CTRL_C];
    if (!screen.includes(seen)) return void stdin.write(CTRL_C);
    screen = "";
    stdin.write(typeof keys === "string" ? keys : keys());
  }
  // A question listens for keys from the moment at which it is shown.
  stdin.on("newListener", (event) => {
    if (event === "keypress" && !isAsking) [isAsking] = [true, setImmediate(answer)];
  });

  const stream = (name: keyof typeof result) =>
    Object.assign(new PassThrough(), {
      isTTY,
      columns: 200,
      hasColors: () => false,
      write(text: string) {
        result[name] += text;
        screen += stripVTControlCharacters(text);
        return true;
      },
    });
  const io = { stdin, stdout: stream("stdout"), stderr: stream("stderr"), env: user.env, cwd: user.root };
  const code = await runCli(args, io as unknown as Io);
  expect(waiting, result.stderr).toEqual([]);
  return { code, ...result };
}

export async function succeeds(user: User, args: string[], replies?: Reply[]) {
  const result = await ralph(user, args, replies);
  expect(result.code, result.stderr).toBe(0);
  return result;
}

export const task = (id: string, dependsOn: string[] = [], more = {}) => ({
  id,
  title: `Build ${id}`,
  description: `All about ${id}.`,
  criteria: [`${id} works`],
  dependsOn,
  ...more,
});

/** Its tasks are listed against the order in which they must be built. */
export const prd = (more = {}) => ({
  title: "Round widgets",
  body: "Widgets are round.",
  tasks: [task("B", ["A"]), task("A", [], { urgent: true })],
  ...more,
});

export const json = (answer: object) => JSON.stringify(answer);
export const draft = (content: unknown) => json({ draft: content });

export const PRD_FILE = "ralph/prds/PRD-0001-widget.md";
export const AGREE: Reply = ["Shall Ralph", ENTER];
