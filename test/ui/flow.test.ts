import { expect } from "vitest";
import { ralph } from "../support/cli.ts";
import { blocked, test } from "../support/world.ts";

test("a real run's question reaches the summary, the notify command and the log", async ({ world, agent }) => {
  const prd = "---\nid: PRD-0001\nstatus: active\ntasks:\n  - { id: T-001, title: Charge tax, status: todo }\n---\n";
  const settings = { notify: { command: "cat >> ../told" } };
  const user = world.local({ files: { "ralph/prds/tax.md": prd }, settings });
  agent.on("implement", blocked("Which rate applies?"));

  const run = await user.ralph("run", "--local").exits(3);

  expect(run.stdout).toMatch(/^Needs you \(1\)\n.*Charge tax[^]*Which rate applies\?/);
  expect(user.read("../told")).toMatch(/"needs-person".*Which rate applies\?.*\n.*"run-ended"/);
  expect((await ralph(["log", "T-001"], user)).stdout).toMatch(/› implement[^]*Charge tax[^]*Which rate applies\?/);
});
