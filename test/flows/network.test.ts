/** Whole runs in the sandbox. Every name that looks public ends at the stand-in for a company's proxy. */
import { describe, expect } from "vitest";
import { sandboxStarts } from "../support/bubblewrap.ts";
import { expectLanded } from "../support/landed.ts";
import { passTo, startCompanyProxy, startService } from "../support/servers.ts";
import { complete, test } from "../support/world.ts";

const get = (url: string) => `curl --silent --show-error --fail --max-time 60 ${url}`;

describe.skipIf(!sandboxStarts)("in the sandbox", () => {
  test("a host that the target uses is open to the same command on a change, and to nothing else", async ({
    world,
    agent,
  }) => {
    const downloads = await startService();
    const proxy = await startCompanyProxy({ "cdn.example.test": downloads.port, "new.example.test": downloads.port });
    const { repo, user } = world.onGitHub({
      files: { "setup.sh": `${get("http://cdn.example.test/setup")}\n` },
      settings: { sandbox: "on", setup: "sh setup.sh" },
    });
    Object.assign(user.env, proxy.env);
    const issue = repo.openIssue();
    agent.on("implement", async (call) => {
      await call.sh(`${get("http://cdn.example.test/agent")}; true`);
      await call.sh(
        `echo '${get("http://new.example.test/change")} || true' >> setup.sh; echo Task 1 > src/task-1.txt`,
      );
      return complete();
    });

    const { output } = await user.ralph("run").exits(0);

    expectLanded(issue);
    expect(agent.story).toEqual(["implement 1", "review 1"]);
    expect(new Set(downloads.requests.map(({ url }) => url))).toEqual(new Set(["/setup"]));
    expect(output).toMatch(
      /Refused by the sandbox \(2\)\n.*cdn\.example\.test:80, new\.example\.test:80\n.*sandbox_allow\.hosts = /,
    );
  });

  test("a refusal that hits the target too stops the run before any call, and the line that it gives mends it", async ({
    world,
    agent,
  }) => {
    const database = await startService();
    const { repo, user } = world.onGitHub({
      files: { "test.sh": get(`http://127.0.0.1:${database.port}`) },
      settings: { sandbox: "on" },
    });
    const issue = repo.openIssue();

    const { output } = await user.ralph("run").exits(1);
    expect(output).toContain(`sandbox_allow.hosts = ["localhost:${database.port}"]`);
    expect([agent.story, database.requests, [...issue.labels]]).toEqual([[], [], []]);

    user.configure({ sandbox_allow: { hosts: [...agent.sandboxAllow.hosts, `localhost:${database.port}`] } });
    await user.ralph("run").exits(0);
    expectLanded(issue);
  });
});

test("Ralph's own requests to GitHub go through the company's proxy", async ({ world }) => {
  const { repo, user } = world.onGitHub();
  const github = await startService({ tlsName: "github.example.test", answer: passTo(new URL(world.github.url).port) });
  const proxy = await startCompanyProxy({ "github.example.test": github.port });
  Object.assign(user.env, proxy.env, {
    GITHUB_API_URL: "https://github.example.test",
    NODE_EXTRA_CA_CERTS: github.caFile,
  });
  user.git("remote", "set-url", "origin", `https://github.example.test/${repo.name}.git`);
  repo.openIssue({ title: "Add a widget" });

  const { stdout } = await user.ralph("status").exits(0);

  expect(stdout).toContain("Add a widget");
});
