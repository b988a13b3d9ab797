import { expect, test } from "vitest";
import { findAddress, findToken, parseRemotes, remoteFor } from "../../../src/providers/github/address.ts";
import { scratch } from "../../support/scratch.ts";
import { setUp } from "./support.ts";

test.for<[NodeJS.ProcessEnv, string | undefined, string]>([
  [{}, "github.com", "https://api.github.com"],
  [{}, "github.com-work", "https://api.github.com"],
  [{ GH_HOST: "acme.ghe.com" }, undefined, "https://api.acme.ghe.com"],
  [{ GH_HOST: "https://Git.Example.com/" }, "github.com", "https://git.example.com/api/v3"],
  [
    { GITHUB_API_URL: "https://git.example.com/api/v3/", GH_HOST: "github.com" },
    undefined,
    "https://git.example.com/api/v3",
  ],
])("with %j and a remote on %s, the API is at %s", ([env, host, apiUrl]) => {
  expect(findAddress(env, host).apiUrl).toBe(apiUrl);
});

test("a variable's token never goes to a host that only a remote names", async () => {
  const env = { GH_TOKEN: "for-github", PATH: scratch() };
  await expect(findToken(findAddress(env, "git.example.com"), env)).rejects.toThrow(
    "no GitHub token for git.example.com",
  );
  expect(await findToken(findAddress(env, "github.com"), env)).toEqual({ token: "for-github", from: "GH_TOKEN" });
});

test("without a variable, gh is asked for that host's token", async () => {
  const { user } = await setUp();
  user.write({ "../bin/gh": '#!/bin/sh\necho "token-for-$4"\n' });
  const env = { PATH: `${user.home}/bin` };
  expect(await findToken(findAddress(env, undefined), env)).toEqual({
    token: "token-for-github.com",
    from: "gh auth token",
  });
});

test.for([
  ["git@github.com:Acme/App.git", "git@github.com:Acme/App.git", "origin"],
  ["git@work:acme/app", "ssh://git@ssh.github.com:443/acme/app", "origin"],
  ["https://gitlab.example/acme/app", "https://gitlab.example/acme/app", undefined],
  ["https://github.com/acme/app", "https://github.com/owner/app", undefined],
])("a remote that fetches from %s and pushes to %s is used: %s", ([fetch, push, expected]) => {
  const remotes = parseRemotes(`origin\t${fetch} (fetch)\norigin\t${push} (push)`);
  expect(remoteFor(remotes, ["acme/app"], "https://github.com/acme/app")).toBe(expected);
});

test.for<[Parameters<typeof setUp>[0], NodeJS.ProcessEnv, RegExp]>([
  [{}, { GH_TOKEN: "ghp_wrong" }, /does not accept the token from GH_TOKEN/],
  [{}, { GH_TOKEN: "Bearer ghp_x" }, /GH_TOKEN holds a space/],
  [{ settings: { repo: "acme/typo" } }, {}, /no repository acme\/typo/],
  [{ settings: { repo: undefined } }, {}, /no GitHub repository/],
  [{ archived: true }, {}, /is archived/],
  [{ hasIssues: false }, {}, /Issues are turned off/],
  [{ as: "stranger" }, {}, /stranger.* may not push/],
])("%j with %j is refused: %s", async ([options, env, message]) => {
  const { user, open } = await setUp(options);
  Object.assign(user.env, env);
  await expect(open()).rejects.toThrow(message);
});

test("a mistyped label, number or base is an error that names it", async () => {
  const { repo, user, open } = await setUp();
  repo.openIssue({ labels: ["prd/Widget"] });
  await expect(open({ label: "wigdet" })).rejects.toMatchObject({ fix: "Did you mean --label Widget?" });
  await expect(open({ issue: 2 ** 40 })).rejects.toThrow("has no issue #");
  expect((await open({ label: "prd/widget" })).target).toBe("feat/Widget");
  user.configure({ base: "develop" });
  await expect((await open()).backlog.list([])).rejects.toThrow("has no branch develop");
});

test("a require_label that the repository lacks is pointed out", async () => {
  const { events, open } = await setUp({ settings: { require_label: "raplh" } });
  await open();
  expect(events).toMatchObject([{ level: "warn", text: expect.stringContaining("has no such label") }]);
});

test("a server without dependencies and sub-issues is asked for neither", async () => {
  const { repo, github, open } = await setUp();
  repo.openIssue({ body: "Blocked by #2" });
  repo.openIssue();
  github.intercept(/^Facts$/, async (_request, serve) => {
    const reply: any = await serve();
    reply.body.data.issueType.fields = [{ name: "title" }];
    return reply;
  });
  const [first] = await (await open()).backlog.list([]);
  expect(first?.dependencies).toMatchObject([{ name: "#2", state: "open" }]);
  expect(github.apiRequests.map(({ raw }) => raw.toString()).join()).not.toMatch(/blockedBy|subIssues/);
});
