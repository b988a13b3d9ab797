import { generateKeyPairSync } from "node:crypto";
import { join } from "node:path";
import { expect, test } from "vitest";
import { signIn } from "../../../src/providers/github/auth/sign-in.ts";
import { findAddress } from "../../../src/providers/github/address.ts";
import { openProject } from "../../../src/config/open.ts";
import { MINUTE } from "../../../src/text/units.ts";
import { ALL_PERMISSIONS, App } from "../../support/github/model/app.ts";
import { propose, setUp, taskOf } from "./support.ts";

async function asApp(permissions?: Record<string, string>) {
  const stage = await setUp();
  const app = new App(stage.github).install(stage.repo, permissions);
  Object.assign(stage.user.env, app.variables);
  return { ...stage, app };
}

test("the App comes before a token, writes under its own name, and recognises what it wrote", async () => {
  const { app, repo, open, github } = await asApp();
  const issue = repo.openIssue();
  const pull = propose(issue, { by: app.login });
  const source = await open();
  const before = await taskOf(source, issue);
  const verdict = { kind: "verdict", id: "v1", approved: true, commit: pull.head, bot: false, text: "Fine." } as const;
  await source.forge.post(before, verdict);

  const after = await taskOf(await open(), issue);
  expect(pull.comments.map(({ author }) => author)).toEqual([app.login]);
  expect(after).toMatchObject({ revision: before.revision, change: { notes: [{ id: "v1" }], objection: undefined } });
  expect(github.requests.filter(({ login }) => login === "owner")).toEqual([]);
});

test("the token is renewed before it runs out, once for the API and git together", async () => {
  const { app, github, clock, connected, repo } = await asApp();
  const { client, refs, repository, project } = await connected();
  const read = () =>
    Promise.all([client.get("GET /repos/{owner}/{repo}", repository.at), refs.read("refs/heads/main")]);
  for (const minutes of [45, 10, 45]) {
    await clock.sleep(minutes * MINUTE);
    github.tick(minutes * MINUTE);
    expect((await read())[1]).toBe(repo.head());
  }
  expect(app.tokens).toHaveLength(2);
  const sentWithToken = github.requests.filter(({ headers }) => /^(token|basic) /i.test(headers.authorization ?? ""));
  expect(sentWithToken.filter(({ status }) => status === 401)).toEqual([]);
  expect(project.secrets.values).toEqual(expect.arrayContaining(app.tokens));
});

test.for(["the API", "git"])("a token that %s rejects early is replaced", async (user) => {
  const { app, github, clock, connected } = await asApp();
  const { client, refs, repository } = await connected();
  await clock.sleep(MINUTE);
  github.tick(61 * MINUTE);
  await (user === "git" ? refs.read("refs/heads/main") : client.get("GET /repos/{owner}/{repo}", repository.at));
  expect(app.tokens).toHaveLength(2);
});

test.for<[string, (key: string) => string]>([
  ["with \\n for its line ends", (key) => key.replaceAll("\n", "\\n")],
  ["with spaces for its line ends", (key) => key.replaceAll("\n", " ")],
  ["in quotes, with CRLF", (key) => `"${key.replaceAll("\n", "\r\n")}"`],
])("a key %s works, and each of its lines is a secret", async ([, mangle]) => {
  const { app, user, connected } = await asApp();
  user.env.RALPH_APP_PRIVATE_KEY = mangle(app.privateKey);
  const { viewer, project } = await connected();
  expect(viewer).toBe(app.login);
  expect(project.secrets.redact(app.privateKey.split("\n")[5]!)).toBe("[redacted]");
});

test("the key can be in a file outside the checkout", async () => {
  const { app, user, connected } = await asApp();
  user.write({ "../app.pem": `\uFEFF${app.privateKey}` });
  Object.assign(user.env, { RALPH_APP_PRIVATE_KEY: "", RALPH_APP_PRIVATE_KEY_FILE: join(user.home, "app.pem") });
  expect((await connected()).viewer).toBe(app.login);
  user.write({ "app.pem": app.privateKey });
  user.env.RALPH_APP_PRIVATE_KEY_FILE = join(user.root, "app.pem");
  await expect(connected()).rejects.toThrow("is in the checkout");
});

const keyOf = (pair: { privateKey: { export(options: object): unknown } }) =>
  String(pair.privateKey.export({ type: "pkcs8", format: "pem" }));

test.for<[string, NodeJS.ProcessEnv, RegExp]>([
  ["no id", { RALPH_APP_ID: "" }, /RALPH_APP_ID is not\./],
  ["a name for the id", { RALPH_APP_ID: "night-shift" }, /not the id of a GitHub App/],
  ["another id", { RALPH_APP_ID: "987654" }, /does not accept the private key of the App 987654/],
  ["no key", { RALPH_APP_PRIVATE_KEY: "" }, /exactly one of/],
  ["only the key's first line", { RALPH_APP_PRIVATE_KEY: "-----BEGIN RSA PRIVATE KEY-----" }, /does not hold/],
  ["another kind of key", { RALPH_APP_PRIVATE_KEY: keyOf(generateKeyPairSync("ed25519")) }, /does not hold/],
  [
    "another App's key",
    { RALPH_APP_PRIVATE_KEY: keyOf(generateKeyPairSync("rsa", { modulusLength: 1024 })) },
    /does not accept the private key/,
  ],
  ["a relative file", { RALPH_APP_PRIVATE_KEY: "", RALPH_APP_PRIVATE_KEY_FILE: "app.pem" }, /not an absolute path/],
  ["a missing file", { RALPH_APP_PRIVATE_KEY: "", RALPH_APP_PRIVATE_KEY_FILE: "/no/app.pem" }, /cannot be read/],
])("%s is an error, and no reason to use the token instead", async ([, env, message]) => {
  const { user, open } = await asApp();
  Object.assign(user.env, env);
  await expect(open()).rejects.toThrow(message);
});

test("an App that is suspended, not installed or short of a permission is told so", async () => {
  const { app, open } = await asApp({ ...ALL_PERMISSIONS, pull_requests: "read" });
  await expect(open()).rejects.toThrow("night-shift[bot] may not write Pull requests.");
  await open({ write: false });
  app.suspended = true;
  await expect(open()).rejects.toThrow(/no access to acme\/app: .*suspended/);
  app.installation = undefined;
  await expect(open()).rejects.toMatchObject({ fix: expect.stringContaining("Install the App") });
});

test("the App does not sign in at a host that only a remote names", async () => {
  const { github, user, surroundings } = await asApp();
  const address = { ...findAddress(user.env, undefined), chosen: false };
  const signingIn = signIn(await openProject(user.root, user.env), address, "acme/app", surroundings);
  await expect(signingIn).rejects.toThrow("Only a git remote names");
  expect(github.requests).toEqual([]);
});
