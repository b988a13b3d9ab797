import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { describe } from "vitest";
import type { Config } from "../../src/config/config.ts";
import type { Project } from "../../src/config/project.ts";
import type { Job, Sandbox } from "../../src/sandbox/sandbox.ts";
import { Secrets } from "../../src/text/secrets.ts";
import { sandboxStarts } from "../support/bubblewrap.ts";
import { scratchCheckout } from "../support/scratch.ts";

export const TOKEN = "dummy-github-token-0123456789";
export const signal = new AbortController().signal;
export const limits = { signal, timeoutMs: 100_000 };

export function withSandbox(name: string, tests: () => void) {
  if (!sandboxStarts) console.warn(`bubblewrap cannot start here, so these tests are skipped: ${name}.`);
  describe.skipIf(!sandboxStarts)(name, tests);
}

/** A user's checkout as a project. */
export function scratchProject(config: Partial<Config> = {}, files?: Record<string, string>) {
  const checkout = scratchCheckout(files);
  const { home, root } = checkout;
  const env: Record<string, string> = { ...checkout.env, GH_TOKEN: TOKEN };
  const defaults = {
    sandbox: "on",
    sandboxAllow: { read: [], write: [], env: [], hosts: [] },
    copy: [],
    gateTimeout: 100_000,
  };
  const project: Project = {
    root,
    gitDir: join(root, ".git"),
    stateDir: join(home, ".local/state/ralph/app"),
    config: { ...defaults, ...config } as Config,
    env,
    secrets: new Secrets(env),
  };
  return { ...checkout, env, project };
}

/** A project, and an empty folder where its first worktree would be. */
export function sandboxProject(config: Partial<Config> = {}) {
  const user = scratchProject(config);
  const cwd = join(user.project.stateDir, "worktrees/1");
  mkdirSync(cwd, { recursive: true });
  const sh = (sandbox: Sandbox, script: string, job: Partial<Job> = {}) =>
    sandbox.run({ argv: ["sh", "-c", script], cwd, ...job }, limits);
  return { ...user, cwd, limits, sh };
}
