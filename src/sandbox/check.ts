/** Shows by trial that the sandbox keeps its promises on this machine. */
import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Project } from "../config/project.ts";
import { UserError } from "../errors.ts";
import type { ProcessResult } from "../process/command.ts";
import { oneLine } from "../text/bound.ts";
import { matchesName } from "./environment.ts";
import { findNetworkBreaches } from "./network/check.ts";
import { existingPaths, homesOf, folderHolds } from "./paths.ts";
import type { Sandbox } from "./sandbox.ts";

export type SandboxCheck = { ok: true; detail: string } | { ok: false; detail: string; fix: string };

const TIMEOUT_MS = 60_000;
const LOGINS = [".git-credentials", ".netrc", ".config/gh/hosts.yml", ".aws/credentials", ".kube/config"];

/** Prints the name of each argument that it can reach, and nothing of what is in it. */
const READ = `for path; do if [ -S "$path" ] || [ -n "$(head -c 1 "$path")" ]; then echo "$path"; fi; done`;
const WRITE = `for path; do touch "$path"; done; true`;

function secretFiles({ env, gitDir }: Project): string[] {
  const inHome = homesOf(env)
    .slice(0, 1)
    .flatMap((home) => {
      const keys = existingPaths([join(home, ".ssh")]).flatMap((ssh) =>
        readdirSync(ssh).map((name) => join(ssh, name)),
      );
      return [...keys, ...LOGINS.map((name) => join(home, name))];
    });
  return existingPaths([...inHome, join(gitDir, "config"), env.SSH_AUTH_SOCK]);
}

/** What a job managed that it should not have, as phrases. What `sandbox_allow` opens is the user's choice. */
async function findBreaches(
  project: Project,
  sh: (script: string, args?: string[]) => Promise<string>,
): Promise<string[]> {
  const { root, gitDir, env, config, secrets } = project;
  const { read, write, env: variables } = config.sandboxAllow;
  const outside = (allowed: string[]) => (path: string) =>
    !existingPaths(allowed).some((folder) => folderHolds(folder, path));

  const readable = await sh(READ, secretFiles(project).filter(outside([...read, ...write])));

  const name = `.ralph-check-${randomUUID()}`;
  const folders = existingPaths([root, gitDir, join(gitDir, "hooks"), join(gitDir, "objects"), env.HOME]).filter(
    outside(write),
  );
  await sh(
    WRITE,
    folders.map((folder) => join(folder, name)),
  );
  const writable = folders.filter((folder) => existsSync(join(folder, name)));
  for (const folder of writable) rmSync(join(folder, name));

  const leaked = (await sh("env")).split("\n").flatMap((line) => {
    const [variable = ""] = line.split("=", 1);
    return secrets.values.some((secret) => line.includes(secret)) && !matchesName(variables, variable) ? variable : [];
  });
  const node = config.sandbox === "container" ? "node" : process.execPath;
  const network = await findNetworkBreaches((script, argument) => sh('exec "$@"', [node, "--eval", script, argument]));
  return [
    ...network,
    ...readable.split("\n").flatMap((path) => (path ? `read ${path}` : [])),
    ...writable.map((folder) => `write to ${folder}`),
    ...leaked.map((variable) => `see the secret in ${variable}`),
  ];
}

/** Runs jobs that try to reach the user's keys, tokens, checkout and ports. Nothing that they write is left behind. */
export async function checkSandbox(project: Project, sandbox: Sandbox): Promise<SandboxCheck> {
  if (project.config.sandbox === "off") {
    return { ok: true, detail: "off: the agent and the project's commands can do all that you can" };
  }
  const parent = join(project.stateDir, "sandbox");
  mkdirSync(parent, { recursive: true, mode: 0o700 });
  const cwd = mkdtempSync(join(parent, "check-"));
  const run = (script: string, args: string[] = []): Promise<ProcessResult> =>
    sandbox.run(
      { argv: ["/bin/sh", "-c", script, "sh", ...args], cwd },
      { signal: new AbortController().signal, timeoutMs: TIMEOUT_MS },
    );
  try {
    const trial = await run(`touch made && head -c 1 made && git --version`);
    if (trial.exitCode !== 0 || !existsSync(join(cwd, "made"))) {
      return {
        ok: false,
        detail: `a job cannot write to its folder or run git: ${oneLine(trial.output, 300) || trial.how}`,
        fix: "Try it with `ralph shell`. A container's image needs sh, git and Node; other tools can be listed in sandbox_allow.read.",
      };
    }
    const breaches = await findBreaches(project, async (script, args) => {
      const { exitCode, stdout, stderr } = await run(script, args);
      // A probe that did not finish has shown nothing.
      if (exitCode !== 0)
        throw new UserError(`A check in the sandbox failed: ${oneLine(stderr, 300)}`, "Try `ralph shell`.");
      return stdout;
    });
    if (breaches.length > 0) {
      return {
        ok: false,
        detail: `a job could ${breaches.join(", ")}`,
        fix: "Folders on PATH and those that toolchain variables name are readable inside. Keep secrets out of them.",
      };
    }
    const opened = Object.values(project.config.sandboxAllow).flat();
    const except = opened.length > 0 ? `, apart from sandbox_allow (${opened.join(", ")})` : "";
    return {
      ok: true,
      detail: `a job could not reach your keys, your tokens or this machine's ports, or write outside its folder${except}`,
    };
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
