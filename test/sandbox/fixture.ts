import { spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Config } from "../../src/config/config.ts";
import type { Project } from "../../src/config/project.ts";
import type { Job, Sandbox } from "../../src/sandbox/sandbox.ts";
import { Secrets } from "../../src/text/secrets.ts";
import { scratchCheckout } from "../support/scratch.ts";

export const TOKEN = "dummy-github-token-0123456789";

export const bubblewrapStarts =
  spawnSync("bwrap", ["--unshare-pid", "--ro-bind", "/", "/", "--proc", "/proc", "true"]).status === 0;
if (!bubblewrapStarts) console.warn("bubblewrap cannot start here, so the tests that need the sandbox are skipped.");

/** A project, and an empty folder where its first worktree would be. */
export function sandboxProject(config: Partial<Config> = {}) {
  const checkout = scratchCheckout();
  const { home, root } = checkout;
  const env: Record<string, string> = { ...checkout.env, GH_TOKEN: TOKEN };
  const stateDir = join(home, ".local/state/ralph/app");
  const cwd = join(stateDir, "worktrees/1");
  mkdirSync(cwd, { recursive: true });
  const project: Project = {
    root,
    gitDir: join(root, ".git"),
    stateDir,
    config: { sandbox: "on", sandboxAllow: { read: [], write: [], env: [] }, ...config } as Config,
    env,
    secrets: new Secrets(env),
  };
  const limits = { signal: new AbortController().signal, timeoutMs: 100_000 };
  const sh = (sandbox: Sandbox, script: string, job: Partial<Job> = {}) =>
    sandbox.run({ argv: ["sh", "-c", script], cwd, ...job }, limits);
  return { ...checkout, env, project, cwd, limits, sh };
}
