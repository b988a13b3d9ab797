import { expect, test } from "vitest";
import { findChangelog, readPullTemplates } from "../../src/git/project-conventions.ts";
import { Git } from "../../src/git/git.ts";
import { asksForSignOff, readSignOff } from "../../src/git/sign-off.ts";
import { scratch } from "../support/scratch.ts";
import { User } from "../support/world/user.ts";

function project(files: Record<string, string>, signoff?: boolean) {
  const user = new User(scratch());
  user.git("init", "--template=");
  user.commit(files, "Start");
  return { user, git: new Git({ root: user.root, env: user.env, config: { signoff } }) };
}

test.for<[Record<string, string>, string[], string?]>([
  [
    { ".github/PULL_REQUEST_TEMPLATE.md": "\ufeffA\r\nB\r\n", "pull_request_template.md": "C", NEWS: "" },
    ["A\nB"],
    "NEWS",
  ],
  [{ "Pull_Request_Template.txt": "A", ".changeset/config.json": "", "CHANGELOG.md": "" }, ["A"], ".changeset/"],
  [{ "docs/pull_request_template": "A", ".releaserc.js": "", "CHANGELOG.md": "" }, ["A"]],
  [{ ".github/PULL_REQUEST_TEMPLATE/bug.md": "A", ".github/PULL_REQUEST_TEMPLATE/new.md": "B" }, ["A", "B"]],
])("the customs in %j are found", async ([files, templates, changelog]) => {
  const { git } = project(files);
  expect([await readPullTemplates(git, "HEAD"), await findChangelog(git, "HEAD")]).toEqual([templates, changelog]);
});

test.for<[string, boolean]>([
  ["CONTRIBUTING.md:Sign your work with `git commit -s`.", true],
  ["CONTRIBUTING.md:We cannot merge commits without a Signed-off-by line.", true],
  [".github/workflows/dco.yml:      - uses: some/dco-check@v1", true],
  ["CONTRIBUTING.md:We don't require a DCO.", false],
  ["CONTRIBUTING.md:Two maintainers sign off on each release.", false],
  ["commitlint.config.js:    'signed-off-by': [0, 'always'],", false],
  [".github/workflows/release.yml:      - run: git commit -s -m Release", false],
])("%s asks for a sign-off: %s", ([line, asks]) => {
  expect(asksForSignOff(line)).toBe(asks);
});

test("the setting decides on the sign-off, and else git's setting or the project's rules", async () => {
  const { user, git } = project({ "README.md": "" });
  expect(await readSignOff(git)).toEqual([]);
  user.git("config", "format.signOff", "true");
  const signOff = [`Signed-off-by: ${user.git("log", "--format=%an <%ae>")}`];
  expect(await readSignOff(new Git(user))).toEqual(signOff);
  expect(await readSignOff(project({ ".github/dco.yml": "" }).git)).toEqual(signOff);
  expect(await readSignOff(project({ ".github/dco.yml": "" }, false).git)).toEqual([]);
});
