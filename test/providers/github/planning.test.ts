import { expect, test } from "vitest";

import type { Prd } from "../../../src/model/prd.ts";
import { setUp } from "./support.ts";

/** A fork's finished feature, proposed to a repository in which `owner` has this permission. */
async function acrossFork(permissions: Record<string, "admin" | "write">) {
  const {
    repo: upstream,
    github,
    user,
    provider,
  } = await setUp({ permissions, ci: { test: () => "action_required" } });
  const fork = github.createRepository({ name: "owner/app", parent: upstream });
  user.configure({ repo: fork.name, upstream: upstream.name });
  upstream.openIssue({ title: "Upstream's own", labels: ["prd", "prd/x"] });
  fork.openIssue({ title: "Widgets", labels: ["prd", "prd/x"], by: "owner" });
  const head = fork.commit({ "widget.txt": "Round\n" }, { branch: "feat/x" });
  const base = upstream.commit({ "newer.txt": "After the fork\n" });
  upstream.ci.startAgain(head, fork);
  const pull = upstream.openPull({ from: fork, head: "feat/x", by: "owner" });

  return { upstream, user, pull, head, base, features: (await provider()).planning().features };
}

test("a fork's feature is read from both repositories, and is upstream's to merge", async () => {
  const { user, head, base, features } = await acrossFork({ maintainer: "admin" });

  expect(await features.waiting()).toEqual(["x"]);
  expect(await features.read("x")).toMatchObject({
    title: "Widgets",
    head,
    base: { name: "main", head: base },
    checks: [{ state: "cannot-run" }],
    objections: ["owner may not merge into acme/app."],
  });
  expect(user.git("diff", "--name-only", `${base}...${head}`)).toBe("widget.txt");
});

test("a fork's feature is merged by someone who can write upstream", async () => {
  const { upstream, pull, head, features } = await acrossFork({ owner: "write" });
  upstream.ci.jobs.test = () => "success";
  upstream.ci.workflowsOn(head)[0]!.rerun();

  const candidate = await features.read("x");

  expect(candidate).toMatchObject({ checks: [{ state: "passed" }], objections: [] });
  pull.label("do not merge");
  expect(await candidate.merge()).toEqual({ kind: "moved" });
  pull.unlabel("do not merge");
  expect(await candidate.merge()).toEqual({ kind: "merged", commit: upstream.head() });
  expect(pull.state).toBe("merged");
  expect(upstream.read("widget.txt")).toBe("Round\n");
});

test("a feature that is squashed with a sign-off keeps those of its commits", async () => {
  const { repo, provider } = await setUp({ mergeMethods: ["squash"], settings: { signoff: true } });
  const theirs = "Signed-off-by: Maintainer <maintainer@example.com>";
  repo.openIssue({ title: "Widgets", labels: ["prd", "prd/x"] });
  repo.commit({ "widget.txt": "Round\n" }, { branch: "feat/x", message: `Add a widget\n\n${theirs}` });
  repo.openPull({ head: "feat/x", by: "owner" });

  await (await (await provider()).planning().features.read("x")).merge();

  expect(repo.git.run(["log", "-1", "--format=%(trailers)"]).trim().split("\n")).toEqual([
    theirs,
    expect.stringMatching(/^Signed-off-by: /),
  ]);
});

test.for<[string, string[]]>([
  ["neither GraphQL nor REST has", []],
  ["only GraphQL has", ["parent", "blockedBy"]],
])("where %s links between issues, a feature's order and parent hold by its text", async ([, fields]) => {
  const { github, provider, open } = await setUp();
  github.intercept(
    /^Facts$/,
    async (_request, serve) => {
      const reply: any = await serve();
      reply.body.data.issueType.fields = fields.map((name) => ({ name }));
      return reply;
    },
    Infinity,
  );
  github.intercept(/sub_issues|blocked_by/, () => ({ status: 404, body: { message: "Not Found" } }), Infinity);
  const task = (id: string, dependsOn: string[]) =>
    ({ id, title: id, body: "", dependsOn, urgent: false, state: "open" }) as const;
  const prd: Prd = {
    id: "",
    slug: "x",
    title: "Widgets",
    body: "Round.",
    after: [],
    done: false,
    tasks: [task("A", []), task("B", ["A"])],
  };

  await (await provider()).planning().tracker.save({ prd });

  const { backlog } = await open({ label: "x" });
  const [, first, second] = await backlog.list([]);
  expect([first, second]).toMatchObject([
    { title: "A", hold: undefined, dependencies: [] },
    { title: "B", hold: undefined, dependencies: [{ name: "#2", state: "open" }] },
  ]);
  expect((await backlog.brief(second!)).parent?.title).toBe("Widgets");
});
