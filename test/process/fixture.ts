import { spawn } from "node:child_process";
import { randomInt } from "node:crypto";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { execa } from "execa";
import { onTestFinished } from "vitest";

const SOURCE = new URL("../../src/", import.meta.url).href;

/** Another process of Ralph's, for a test to kill. The script gets a module with `load("git/git")`. */
export function startScript(script: string) {
  const source = `const load = (name) => import(${JSON.stringify(SOURCE)} + name + ".ts");\n${script}`;
  const child = spawn(process.execPath, ["--import=tsx", "--input-type=module"], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  child.stdin.end(source);
  const ended = once(child, "exit");
  const kill = async () => {
    child.kill("SIGKILL");
    await ended;
  };
  onTestFinished(kill);
  const firstLine = Promise.race([
    once(createInterface(child.stdout), "line").then(([line]) => line as string),
    ended.then(() => Promise.reject(new Error("The script ended without a word."))),
  ]);
  return { firstLine, kill };
}

/** A command that runs for minutes, and that can be told from every other in the list of processes. */
export function sleeper() {
  const command = `sleep 300.${randomInt(1e8, 1e9)}`;
  const running = async () =>
    (await execa("ps", ["-axo", "command="])).stdout.split("\n").filter((line) => line.trim() === command).length;
  return { command, running };
}
