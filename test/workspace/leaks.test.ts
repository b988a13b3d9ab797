import { expect, test } from "vitest";
import { TOKEN } from "../sandbox/fixture.ts";
import { writeFiles } from "../support/scratch.ts";
import { workspaceProject } from "./fixture.ts";

async function leakAfter(script: string, { message = "Change", files = {} } = {}) {
  const { open, root, draftOf } = workspaceProject({ ".gitignore": ".env\n", ...files }, { copy: [".env"] });
  writeFiles(root, { ".env": "PASSWORD=dummy\n" });
  const { workspace, agent, checkout } = await open();
  const worktree = await checkout();
  await agent(worktree, script);
  return workspace.findLeak({ ...draftOf(), tree: (await worktree.snapshot()).tree }, message);
}

test.each([
  ["in a text file", `echo "key = ${TOKEN}" > 'my config'`, /^my config holds a token/],
  ["in a binary file", `echo '* binary' > .gitattributes; printf 'a\\0${TOKEN}' > blob`, /^blob holds a token/],
  ["in a file's name", `touch ${TOKEN}`, /^The name of \[redacted\] holds/],
  ["in a copied file under another name", "cp .env settings", /^settings has the content of \.env/],
])("finds a secret %s", async (_name, script, reason) => {
  expect(await leakAfter(script)).toMatch(reason);
});

test.each([
  ["a file", 'echo "open($PWD/data)" > test.py', /^test\.py holds the absolute path/],
  ["a link", 'ln -s "$PWD/data" link', /^link holds the absolute path/],
])("finds the worktree's own path in %s", async (_name, script, reason) => {
  expect(await leakAfter(script)).toMatch(reason);
});

test("finds a token in the message", async () => {
  expect(await leakAfter("touch new", { message: `Use ${TOKEN}` })).toMatch(/^The commit message/);
});

test("what the project already held is not the change's leak", async () => {
  expect(await leakAfter("mv old new; echo more >> new", { files: { old: `${TOKEN}\n` } })).toBeUndefined();
});
