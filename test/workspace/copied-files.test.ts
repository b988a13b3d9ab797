import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { confirmCopies } from "../../src/commands/run/consent.ts";
import { openProject } from "../../src/config/open.ts";
import { Git } from "../../src/git/git.ts";
import { secretsIn } from "../../src/text/find-secrets.ts";
import { findCopiedFiles } from "../../src/workspace/copied-files.ts";
import { scratchCheckout, writeFiles } from "../support/scratch.ts";
import { workspaceProject } from "./fixture.ts";

const IGNORE = { ".gitignore": ".env*\n" };
const [TOML, INCLUDE] = [{ "ralph.toml": 'copy = [".env*"]' }, { ".worktreeinclude": ".env*\n" }];
type Files = Record<string, string>;

async function userWith(tracked: Files, untracked: Files = {}, variables: Files = {}) {
  const { root, env } = scratchCheckout({ ...IGNORE, ...tracked });
  writeFiles(root, { ".env": "A=1\n", ...untracked });
  const project = await openProject(root, { ...env, ...variables });
  const git = new Git(project);
  return { root, project, git, copied: async () => [...(await findCopiedFiles(git, project)).copied] };
}

test.each<[string, tracked: Files, untracked: Files, variables: Files, copied: boolean]>([
  ["a tracked ralph.toml", TOML, {}, {}, false],
  ["a tracked .worktreeinclude", INCLUDE, {}, {}, false],
  ["the user's own ralph.toml", {}, TOML, {}, true],
  ["the user's own .worktreeinclude", {}, INCLUDE, {}, true],
  ["a tracked list and RALPH_COPY", { ...TOML, ...INCLUDE }, {}, { RALPH_COPY: ".env" }, true],
  ["a tracked list and the user's settings", TOML, { "../.config/ralph/config.toml": 'copy = [".env"]' }, {}, true],
])(
  "a file that %s names is copied unasked only if the list is the user's",
  async (_name, tracked, untracked, variables, copied) => {
    expect(await (await userWith(tracked, untracked, variables)).copied()).toEqual(copied ? [".env"] : []);
  },
);

test("a yes is remembered, and holds for the files that were shown and no later ones", async () => {
  const user = await userWith(INCLUDE);
  const shown: string[] = [];
  const answer = (yes: boolean) =>
    confirmCopies(
      user as never,
      { interactive: true, note: (list: string) => shown.push(list), confirm: async () => yes } as never,
    );
  await answer(true);
  await answer(true);
  writeFiles(user.root, { ".env.production": "B=2\n" });
  await answer(false);
  expect([shown, await user.copied()]).toEqual([[".env", ".env.production"], [".env"]]);
});

test("a file that nobody agreed to is not in the worktree", async () => {
  const { open, root } = workspaceProject({ ...IGNORE, ...INCLUDE });
  writeFiles(root, { ".env": "A=1\n" });
  const { path } = await (await open()).checkout();
  expect(existsSync(join(path, ".env"))).toBe(false);
});

test("a secret from a copied file is a leak and is redacted, also once it has changed, unless the project holds it", async () => {
  const files = { ...IGNORE, "README.md": "Tests use dummy-key-for-tests.\n" };
  const { open, root, project, draftOf } = workspaceProject(files, { copy: [".env"] });
  writeFiles(root, { ".env": "API_KEY=first-private-value\nTEST_KEY=dummy-key-for-tests\n" });
  const { workspace, agent, checkout } = await open();
  const leakOf = async (value: string) => {
    const worktree = await checkout();
    await agent(worktree, `echo 'const key = "${value}";' > a.test.js`);
    return workspace.findLeak({ ...draftOf(), tree: (await worktree.snapshot()).tree }, "Add a test");
  };
  expect(await leakOf("first-private-value")).toContain("a.test.js holds a token or key");
  expect(await leakOf("dummy-key-for-tests")).toBeUndefined();
  writeFiles(root, { ".env": "API_KEY=second-private-value\n" });
  expect(await leakOf("second-private-value")).toContain("a.test.js");
  expect(project.secrets.redact("It is first-private-value.")).toBe("It is [redacted].");
});

test.each<[text: string, secrets: string[]]>([
  ["\uFEFFexport STRIPE_SECRET_KEY = 'dummy secret value' # live\r\n", ["dummy secret value"]],
  ["DB_PASSWORD=dummy-password-1\r\nDB_HOST=database.example.com\r\n", ["dummy-password-1"]],
  ["DATABASE_URL=postgres://app:dummy-password@db.example.com/app", ["dummy-password"]],
  ["SECRET_KEY_PROD=dummy-production-key\nTOKEN_HEADER_NAME=x-application-token", ["dummy-production-key"]],
  ["ALERTS=https://hooks.example.com/services/T01/9f8a7b6c5d4e3f2a1b0c9d8e", ["9f8a7b6c5d4e3f2a1b0c9d8e"]],
  ["DSN=https://9f8a7b6c5d4e3f2a1b0c9d8e@o1a2b3c4d5.ingest.example.com/1", ["9f8a7b6c5d4e3f2a1b0c9d8e"]],
  ["PAYMENTS=sk_live_dummy0123456789", ["sk_live_dummy0123456789"]],
  ["MAILER=9f8a7b6c5d4e3f2a1b0c9d8e7f6a", ["9f8a7b6c5d4e3f2a1b0c9d8e7f6a"]],
  ["9f8a7b6c5d4e3f2a1b0c9d8e7f6a\n", ["9f8a7b6c5d4e3f2a1b0c9d8e7f6a"]],
  ["production:\n  secret_key_base: dummy-key-base-value\n", ["dummy-key-base-value"]],
  ['{"client":{"clientSecret":"dummy-client-secret"}}', ["dummy-client-secret"]],
  ["//registry.example.com/:_authToken=dummy-registry-token", ["dummy-registry-token"]],
  [
    '{"private_key":"-----BEGIN PRIVATE KEY-----\\nZHVtbXlkdW1teWR1bW15\\n-----END PRIVATE KEY-----\\n"}',
    [expect.stringContaining("BEGIN"), "ZHVtbXlkdW1teWR1bW15"],
  ],
  ["NODE_ENV=development\nAPP_NAME=my-application-name-for-2024\nAPI_URL=https://api.example.com/v1", []],
  ["SSL_KEY=./certs/localhost.key\nAPI_KEY=${OTHER_SERVICE_KEY}\nPUBLIC_KEY=dummy-public-value", []],
  ["SECRET_KEY = os.environ.get('SECRET_KEY')", []],
])("the secrets in %j", (text, secrets) => {
  expect(secretsIn(text, { guess: true })).toEqual(secrets);
});
