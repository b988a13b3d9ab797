/** A real CLI in the real sandbox, with a scripted model. */
import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import type { SystemPrompt } from "../../../src/agents/adapter.ts";
import type { Config } from "../../../src/config/config.ts";
import { openProject } from "../../../src/config/open.ts";
import type { AgentCall } from "../../../src/model/ports/agent.ts";
import { openSandbox } from "../../../src/sandbox/open.ts";
import type { Reply } from "../../support/model.ts";
import { scratchCheckout } from "../../support/scratch.ts";
import { type Entry, recorder, save } from "../recording.ts";
import type { Cli } from "../scenarios.ts";
import { runOnce } from "../support.ts";
import { installedBin } from "./install.ts";
import { provide } from "./provider.ts";

interface Options {
  config?: Partial<Config>;
  systemPrompt?: SystemPrompt;
  files?: Record<string, string>;
}

export async function rig(
  cli: Cli,
  reply: Reply | ((prompt: string) => Reply),
  { config, systemPrompt, files }: Options = {},
) {
  const { home, root, env, git } = scratchCheckout(files);
  const cwd = join(home, "worktree");
  git("clone", ".", cwd);
  // Codex cannot start its own sandbox from a home inside the temporary folder.
  mkdirSync((env.TMPDIR = join(home, "tmp")));
  const requests: { prompt: string; system: string; model: string }[] = [];
  const provided = await provide(cli, home, (prompt, request) => {
    requests.push({ prompt, ...request });
    return typeof reply === "function" ? reply(prompt) : reply;
  });
  onTestFinished(provided.stop);
  const project = await openProject(root, { ...env, ...provided.env }, { agent: [cli], reviewer: [cli], ...config });
  const entries: Entry[] = [];
  const sandbox = recorder(await openSandbox(project), entries);
  return {
    home,
    project,
    sandbox,
    requests,
    model: provided.model,
    changes: () => git("-C", cwd, "status", "--porcelain", "--ignored"),
    run: (changes: Partial<AgentCall> = {}) => runOnce({ project, sandbox, systemPrompt }, { cwd, ...changes }),
    record: (name: string) => {
      if (!process.env.RECORD) return;
      const slug = home.replace(/\W/g, "-");
      const paths = { [home]: "/home/user", [slug]: "-home-user", [dirname(installedBin)]: "/opt/node_modules" };
      save(`${cli}/${name}`, entries, paths);
    },
  };
}
