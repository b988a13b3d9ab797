import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Git } from "../../src/git/git.ts";
import type { RemoteOptions } from "../../src/git/remote.ts";
import { RemoteRefs } from "../../src/git/remote-refs.ts";
import { noProgress, type Progress } from "../../src/model/progress.ts";
import { scratch, scratchCheckout } from "../support/scratch.ts";

/** Time that passes only when somebody sleeps, or when a test says so. */
export function manualClock() {
  const clock = {
    time: 1_800_000_000_000,
    /** How far the wall time is ahead, as after a sleep. */
    jump: 0,
    now: () => clock.time,
    wallTime: () => clock.time + clock.jump,
    sleep: async (ms: number) => void (clock.time += ms),
  };
  return clock;
}

export const writeProgram = (path: string, script: string) =>
  writeFileSync(path, `#!/bin/sh\n${script}\n`, { mode: 0o755 });

/** A bare repository with one commit on main, and the way to make clones of it. */
export function scratchRemote() {
  const author = scratchCheckout();
  const url = join(author.home, "remote.git");
  author.git("clone", "--bare", "--template=", ".", url);
  const gitIn =
    (cwd: string) =>
    (...args: string[]) =>
      execFileSync("git", args, { cwd, env: author.env, stdio: "pipe" }).toString().trim();

  function connect(root: string, options: Partial<RemoteOptions> = {}) {
    const git = new Git({ root, env: author.env });
    const clock = manualClock();
    const refs = new RemoteRefs(git, { url, clock, signal: new AbortController().signal, emit() {}, ...options });
    return { root, git, clock, refs, run: gitIn(root) };
  }
  function clone(...flags: string[]) {
    const root = scratch();
    author.git("clone", "--template=", ...flags, `file://${url}`, root);
    return connect(root);
  }
  function onPush(script: string) {
    writeProgram(join(author.home, "pre-receive"), script);
    gitIn(url)("config", "core.hooksPath", author.home);
  }
  return { author, url, remote: gitIn(url), connect, clone, onPush };
}

export const withWork = (commit: string): Progress => ({
  ...noProgress,
  attempts: { implement: 1 },
  work: { commit, mode: "implement", sealed: false, finished: false, summary: "", answers: [], conflicts: [] },
});
