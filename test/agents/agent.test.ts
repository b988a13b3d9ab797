/** The agent as a run sees it, with shell scripts as the programs. */
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import type { SystemPrompt } from "../../src/agents/adapter.ts";
import { createAgent } from "../../src/agents/agent.ts";
import { installedAgents, requireAgents } from "../../src/agents/check.ts";
import { locateCommand } from "../../src/agents/locate-command.ts";
import { chainOf } from "../../src/agents/registry.ts";
import type { Config } from "../../src/config/config.ts";
import type { Project } from "../../src/config/project.ts";
import type { AgentCall } from "../../src/model/ports/agent.ts";
import { openSandbox } from "../../src/sandbox/open.ts";
import { writeFiles } from "../support/scratch.ts";
import { checkFirstAgent, jumpingClock, observedCall, projectWith } from "./support.ts";

async function ask(project: Project, changes: Partial<AgentCall> = {}, systemPrompt?: SystemPrompt) {
  const sandbox = await openSandbox(project);
  const { call, ...observed } = observedCall(changes);
  const agent = createAgent({ project, sandbox, systemPrompt, clock: jumpingClock(), emit() {} });
  return { answer: await agent.call(call), ...observed };
}

const own = (script: string, config: Partial<Config> = {}, command = ["mine"]) =>
  projectWith({ agent: ["mine"], agents: { mine: { command, args: ["--yes"] } }, ...config }, { mine: script });

describe("a command agent", () => {
  test("gets the prompt, its arguments and the variables, and reports no usage", async () => {
    const project = own('echo "$1 $RALPH_MODE $RALPH_TASK $RALPH_MODEL"; cat; echo noise >&2', { model: "big" });
    const { answer, used, actions } = await ask(project, {}, { text: "Be brief.", mode: "append" });
    expect(answer).toMatchObject({ kind: "answered", message: "--yes implement 7 big\nBe brief.\n\nAdd a greeting." });
    expect(used).toEqual([{ agent: "mine" }]);
    expect(actions[0]).toEqual({ kind: "text", text: "--yes implement 7 big" });
  });

  test("need not read a large prompt", async () => {
    const { answer } = await ask(own("echo Done"), { prompt: "x".repeat(2_000_000) });
    expect(answer).toMatchObject({ kind: "answered", message: "Done\n" });
  });

  test("runs the script in the user's checkout, not the branch's", async () => {
    const project = own("", {}, ["sh", "agent.sh"]);
    writeFiles(project.root, { "agent.sh": "echo Checkout", "branch/agent.sh": "echo Branch" });
    expect((await ask(project, { cwd: join(project.root, "branch") })).answer).toMatchObject({ message: "Checkout\n" });
  });

  test("that fails has crashed, whatever it says, and a key that it quotes is left out", async () => {
    const project = own("echo '429 rate limit for secret-key-0123456789' >&2; exit 3");
    project.secrets.add("secret-key-0123456789");
    expect((await ask(project)).answer).toEqual({
      kind: "failed",
      cause: "crash",
      agent: "mine",
      why: 'The agent "mine" failed: it exited with code 3: 429 rate limit for [redacted]',
    });
  });

  test("may be silent, until agent_timeout", async () => {
    const { answer } = await ask(own("sleep 100", { silenceTimeout: 1, agentTimeout: 200 }));
    expect(answer).toMatchObject({ cause: "timeout", why: expect.stringContaining("agent_timeout") });
  });

  test("that cannot start stops the run", async () => {
    await expect(ask(own("no-such-program"))).rejects.toThrow('The agent "mine" cannot start');
  });

  test("is checked without being run", async () => {
    const project = own('touch "$HOME/ran"');
    expect(await checkFirstAgent({ project, sandbox: await openSandbox(project) })).toContain("can be run");
    expect(readdirSync(project.root)).not.toContain("ran");
  });
});

test("a built-in agent that falls silent is stopped, and leaves no files", async () => {
  const project = projectWith({ agent: ["codex"], silenceTimeout: 100 }, { codex: "sleep 100" });
  const { answer } = await ask(project);
  expect(answer).toMatchObject({ cause: "timeout", why: expect.stringContaining("silence_timeout") });
  expect(readdirSync(join(project.stateDir, "calls"))).toEqual([]);
});

test("a login check that fails names the hosts that the agent needed and was refused", async () => {
  const project = projectWith({ agent: ["gemini"] }, { gemini: "exit 1" });
  const sandbox = await openSandbox(project);
  const refusedHosts = ["play.googleapis.com:443", "login.example.com:443"];
  const run: typeof sandbox.run = async (job, limits) => ({ ...(await sandbox.run(job, limits)), refusedHosts });
  await expect(checkFirstAgent({ project, sandbox: { ...sandbox, run } })).rejects.toThrow(
    'sandbox_allow.hosts = ["login.example.com:443"]',
  );
});

describe("before a run", () => {
  const project = (config: Partial<Config>) => projectWith(config, { claude: "", copilot: "" });

  test("the installed agents are known", () => {
    const { root } = project({});
    expect(installedAgents({ PATH: join(root, "bin") })).toEqual(["copilot", "claude"]);
  });

  test.each<[string, Partial<Config>, boolean, string]>([
    ["an unknown agent", { agent: ["cloud"] }, false, 'No agent is called "cloud"'],
    [
      "a missing program",
      { agent: ["claude", "x"], agents: { x: { command: ["./x"], args: [] } } },
      false,
      "not found",
    ],
    ["a cost limit for a reviewer without prices", { agent: ["claude"], reviewer: ["codex"] }, true, "--max-cost"],
  ])("%s is refused", (_name, config, needsCost, problem) => {
    expect(() => requireAgents(project(config), { needsCost })).toThrow(problem);
  });

  test("a container runs the image's programs, and the checkout's scripts", () => {
    const contained = projectWith({ sandbox: "container" }, { agent: "" });
    const { root } = contained;
    const found = (...command: string[]) => locateCommand(command, contained);
    expect(found("codex", "exec")).toEqual({ argv: ["codex", "exec"], read: [] });
    expect(found("sh", "bin/agent")?.argv).toEqual(["sh", join(root, "bin/agent")]);
    expect(found("bin/agent")?.read).toContain(join(root, "bin/agent"));
  });

  test("Ralph's own token is not handed to Copilot", () => {
    const shared = project({ agent: ["copilot"], sandbox: "on" });
    Object.assign(shared.env, { GH_TOKEN: "one", COPILOT_GITHUB_TOKEN: "one" });
    expect(() => requireAgents(shared, { needsCost: false })).toThrow("Ralph's own GitHub token");
  });

  test("a system prompt that cannot be replaced is refused", async () => {
    const replacing = ask(project({ agent: ["claude", "copilot"] }), {}, { text: "Be brief.", mode: "replace" });
    await expect(replacing).rejects.toThrow('"copilot" cannot replace');
  });
});

test.each<[string, Partial<Config>, unknown[]]>([
  ["the author's, if it is the same agent", {}, ["big", "small"]],
  ["its own", { reviewerModel: "critic" }, ["critic", "small"]],
  ["never another agent's", { reviewer: ["codex", "claude"] }, ["small", undefined]],
])("the reviewer's model is %s", (_name, change, models) => {
  const chain = ["claude", "codex"];
  const config = { agent: chain, reviewer: chain, model: "big", agents: { codex: { args: [], model: "small" } } };
  expect(chainOf({ ...config, ...change } as Config, "reviewer").map(({ model }) => model)).toEqual(models);
});
