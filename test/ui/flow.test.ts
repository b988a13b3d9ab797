import { expect } from "vitest";
import { ralph } from "../support/cli.ts";
import { blocked, test } from "../support/world.ts";

test("a real run's question reaches the summary, the notify command and the log, and a leak in its work does not", async ({
  world,
  agent,
}) => {
  const prd = "---\nid: PRD-0001\nstatus: active\ntasks:\n  - { id: T-001, title: Charge tax, status: todo }\n---\n";
  const settings = { copy: [".env"], notify: { command: "cat >> ../told" } };
  const user = world.local({ files: { "ralph/prds/tax.md": prd, ".gitignore": ".env\n" }, settings });
  user.write({ ".env": "DATABASE=the-okapi-lives-in-the-forest\n" });
  agent.on("implement", (call) => call.sh("cp .env src/settings.txt").then(() => blocked("Which rate applies?")));

  const run = await user.ralph("run", "--local").exits(3);

  expect(run.stdout).toMatch(/^Needs you \(1\)\n.*Charge tax[^]*Which rate applies\?/);
  expect(user.read("../told")).toMatch(/"needs-person".*Which rate applies\?.*\n.*"run-ended"/);
  const { stdout: story } = await ralph(["log", "T-001", "--full"], user);
  expect(story).toMatch(/Which rate applies\?[^]*unmerged work is on ralph\/PRD-0001-T-001[^]*withholds its diff/);
  expect(story).not.toContain("okapi");
});
