import { expect } from "vitest";
import { PRD, prd } from "../providers/local/support.ts";
import { complete, test, writes } from "../support/world.ts";

const BODY = "Adds a sum, which fixes #9 for @carol. ".repeat(3).trim();
const NOTICED = "The mean divides by zero.";
const RETRY = "No source was changed in this call.";

test.concurrent(
  "a change lands as the project wants it, after a retry and a fix of its title",
  async ({ world, agent }) => {
    const { repo, user } = world.onGitHub({
      files: {
        "CONTRIBUTING.md": "Each commit needs a Signed-off-by line.\n",
        ".changeset/config.json": "{}\n",
        ".github/pull_request_template.md": "## Why\n<!-- The reason -->\n\n- [ ] I agree\n",
        ".github/workflows/ci.yml": "on: { pull_request: { types: [opened, synchronize, edited] } }\n",
      },
      ci: { title: ({ title = "feat: " }) => (title.startsWith("feat: ") ? "success" : { failure: "No type." }) },
      settings: { poll: "1m" },
    });
    const issue = repo.openIssue();
    const form = "<description>\n## Why\nSums.\n\n- [ ] I agree\n</description>";
    agent.on(
      "implement",
      writes({ "src/sum.txt": "BROKEN\n" }, `Subject: Add a sum\n\n${BODY}\n\nNoticed: ${NOTICED}\n\n${form}`),
      writes({ "src/sum.txt": "Sum\n" }, `Subject: Mend the test\n\n${RETRY}`),
    );
    agent.on("fix", "Subject: Mend the title\nTitle: feat: add a sum\n\nFIXED: the title.");

    // The merge is left to another machine, which knows only what GitHub has.
    await user.ralph("run", "--no-merge").ended;
    const { stdout } = await world.clone(repo, { poll: "1m" }).ralph("run").exits(0);

    const [pull] = issue.pulls;
    const signOff = `Signed-off-by: ${user.git("var", "GIT_AUTHOR_IDENT").replace(/>.*/, ">")}`;
    const landed = repo.git.run(["log", "-1", "--format=%B"]);
    expect(agent.story).toEqual(["implement 1", "implement 1", "fix 1", "review 1"]);
    expect(agent.calls[0]!.prompt).toMatch(/`\.changeset\/`[^]*## Why/);
    expect(pull!.body).toMatch(/^## Why\nSums\.\n\n- \[ \] I agree\n/);
    expect(pull!.body).toContain(`"head":"${pull!.head}"`);
    expect(landed).toMatch(/^feat: add a sum \(#2\)\n\nAdds a sum, which fixes issue #9 for @\u2060carol/);
    expect(landed).toContain(`\n\nTask: #1\n${signOff}`);
    expect(landed).not.toMatch(/.{73}|mean|No source|agree/);
    for (const commit of [pull!.head, `${pull!.head}^`])
      expect(repo.git.run(["log", "-1", "--format=%B", commit])).toContain(signOff);
    expect(pull!.comments.filter(({ body }) => body.includes(`- ${NOTICED}`))).toHaveLength(1);
    expect(stdout).toMatch(/Noticed and left alone \(1\)\n.*\n +The mean/);
    expect(stdout).not.toContain("Caveat");
  },
);

test.concurrent("a task of a file lands with the subject that the hook accepts", async ({ world, agent }) => {
  const user = world.local({ files: { [PRD]: prd([""]) }, settings: { signoff: true } });
  user.write({ ".git/hooks/commit-msg": '#!/bin/sh\ngrep -q "^feat: " "$1" && grep -q ^Signed-off-by: "$1"\n' });
  agent.on(
    "implement",
    writes({ "src/sum.txt": "Sum\n" }, `Subject: Add a sum\n\nAdds a sum.\n\nNoticed: ${NOTICED}`),
    complete(`Subject: feat: add a sum\n\n${RETRY}`),
  );

  const { stdout } = await user.ralph("run").exits(0);

  expect(user.git("log", "-1", "--format=%B", "main^")).toMatch(
    /^feat: add a sum\n\nAdds a sum\.\n\nTask: .*\nSigned-off-by: .*\s*$/,
  );
  expect(user.git("log", "-1", "--format=%B", "main")).toContain("Signed-off-by: ");
  expect(user.git("log", "--patch", "main")).not.toContain(NOTICED);
  expect(stdout).toContain(NOTICED);
});

test.concurrent("with only a feature's issues open, status gives the command that starts them", async ({ world }) => {
  const { repo, user } = world.onGitHub();
  repo.openIssue({ labels: ["prd/search"] });
  expect((await user.ralph("status").exits(0)).stdout).toMatch(/To start them:\n {2}ralph run --label search\s*$/);
});
