/** The built `ralph run` with each real CLI in the sandbox, against the GitHub stand-in and a scripted model. */
import { expect } from "vitest";
import { ADAPTERS } from "../../../src/agents/registry.ts";
import { expectLanded } from "../../support/landed.ts";
import type { Script } from "../../support/model.ts";
import { approved, complete, test as base } from "../../support/world.ts";
import type { Settings } from "../../support/world/user.ts";
import type { World } from "../../support/world/world.ts";
import { type Cli, CLIS } from "../scenarios.ts";
import { installedBin } from "./install.ts";
import { provide } from "./provider.ts";
import { PATIENT, silenceFor } from "./silence.ts";

async function start(world: World, cli: Cli, script: Script, settings: Settings = {}) {
  const { repo, user } = world.onGitHub({ settings: { agent: cli, sandbox: "on", review: "comments", ...settings } });
  const { env, ...provider } = await provide(cli, user.home, script);
  Object.assign(user.env, env);
  return { repo, user, issue: repo.openIssue(), ...provider };
}

type Start = (cli: Cli, script: Script, settings?: Settings) => ReturnType<typeof start>;

const test = base.extend<{ using: Start }>({
  using: ({ world, onTestFinished }, use) =>
    use(async (...args) => {
      const started = await start(world, ...args);
      onTestFinished(started.stop);
      return started;
    }),
});

const diligent: Script = (prompt) =>
  prompt.includes("<verdict>")
    ? { shell: ["echo Reviewer >> src/task-1.txt"], say: approved() }
    : { files: { "src/task-1.txt": "Task 1\n" }, shell: ["env"], say: complete() };

test.for(CLIS)("%s takes an issue to a merge", async (cli, { using }) => {
  const { repo, user, issue, model } = await using(cli, diligent);

  const { events } = await user.ralph("run", "--json").exits(0);

  expectLanded(issue);
  expect(repo.read("src/task-1.txt")).toBe("Task 1\n");
  const used = events.filter(({ type }) => type === "agent-used");
  expect(used.map(({ agent, usage }) => `${agent} ${usage.outputTokens}`)).toEqual([`${cli} 60`, `${cli} 40`]);
  expect(model.results[1]).toContain("RALPH_MODE=implement");
  expect(model.results[1]).toContain(`${installedBin}:`);
  expect(model.results[1]).not.toContain(user.env.GH_TOKEN);
});

test.for(CLIS)("%s: a 401 stops the run with the remedy, and leaves the issue alone", async (cli, { using, agent }) => {
  const refusal = { status: 401, message: "Who is this?", code: "authentication_error" };
  const { user, issue } = await using(cli, () => refusal, { agent: [cli, "scripted"] });

  const { output } = await user.ralph("run").exits(1);

  expect(output).toContain(`The agent "${cli}" has no login that works`);
  expect(output).toContain(ADAPTERS.get(cli)?.loginRemedy.slice(0, 20));
  expect(agent.story).toEqual([]);
  expect([issue.state, [...issue.labels]]).toEqual(["open", []]);
});

test.for(CLIS)(
  "%s: after a 429 the next agent takes over, within the same iteration",
  async (cli, { using, agent }) => {
    const message = "You exceeded your current quota. Please retry in 3600s.";
    const refusal = { status: 429, message, code: "insufficient_quota", retryAfter: 3600 };
    const { user, issue } = await using(cli, () => refusal, { agent: [cli, "scripted"] });

    const { events } = await user.ralph("run", "--json", "--max-iterations=2").exits(0);

    expectLanded(issue);
    expect(agent.story).toEqual(["implement 1", "review 1"]);
    expect(events).toContainEqual(expect.objectContaining({ type: "agent-paused", agent: cli }));
  },
);

test.concurrent.for(CLIS)(
  "%s: a provider that never answers ends the call",
  PATIENT,
  async (cli, { using, expect, task }) => {
    let asked = false;
    const hang: Script = () => ((asked = true), "hang");
    const { user, issue } = await using(cli, hang, { silence_timeout: `${silenceFor(task)}ms` });

    const { events } = await user.ralph("run", "--json", "--max-iterations=1").exits(2);

    expect(asked).toBe(true);
    expect(events.find(({ type }) => type === "call-ended").message).toContain("(silence_timeout)");
    expect(issue.state).toBe("open");
  },
);

test("one agent writes and another reviews, each with its model and the user's system prompt", async ({
  using,
  onTestFinished,
}) => {
  const seen: string[] = [];
  const noting: Script = (prompt, request) => {
    seen.push(`${request.model} ${request.system.includes("Prefer tabs.")}`);
    return diligent(prompt, request);
  };
  const { user, issue } = await using("claude", noting);
  const codex = await provide("codex", user.home, noting);
  onTestFinished(codex.stop);
  Object.assign(user.env, codex.env);
  user.write({ "../style.md": "Prefer tabs.\n" });

  const models = ["--model=writer", "--reviewer=codex", "--reviewer-model=critic"];
  const { stderr } = await user.ralph("run", ...models, "--system-prompt=../style.md", "--stream").exits(0);

  expectLanded(issue);
  expect(seen).toEqual(["writer true", "critic true"]);
  expect(stderr).toContain("Bash env");
});

test("--max-cost stops the run, and the next one has the work", async ({ using }) => {
  let calls = 0;
  const { repo, user, issue } = await using("claude", (prompt) =>
    ++calls === 1
      ? { files: { "src/task-1.txt": "Task 1\n" }, shell: ["true", "true", "true"], say: complete() }
      : { say: prompt.includes("<verdict>") ? approved() : complete() },
  );

  const { output } = await user.ralph("run", "--max-cost=0.002").exits(2);
  expect(output).toContain("$0.002");
  expect(issue.state).toBe("open");

  await user.ralph("run").exits(0);
  expect(repo.read("src/task-1.txt")).toBe("Task 1\n");
});
