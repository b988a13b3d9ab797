import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { fixedToken } from "../../src/git/token-source.ts";
import { Outage } from "../../src/errors.ts";
import { LocalRefs } from "../../src/git/local-refs.ts";
import { TOKEN } from "../sandbox/fixture.ts";
import { scratchRemote, writeProgram } from "./fixture.ts";

const REF = "refs/heads/ralph/issue-1";

async function serve(listener: RequestListener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/app.git`;
}

test.each(["remote", "local"])("a %s ref moves only from where it is expected", async (kind) => {
  const { author, connect } = scratchRemote();
  const { git, refs: remote } = connect(author.root);
  const refs = kind === "local" ? new LocalRefs(git) : remote;
  const [first, second] = [author.commit({ a: "1" }), author.commit({ a: "2" })];
  const steps = [
    [first, undefined, "done"],
    [first, undefined, "done"],
    [second, undefined, "moved"],
    [undefined, second, "moved"],
    [second, first, "done"],
    [undefined, second, "done"],
    [undefined, second, "done"],
    [first, second, "moved"],
  ] as const;
  for (const [to, expected, result] of steps) expect((await refs.update(REF, to, expected)).kind).toBe(result);
  expect(await refs.read(REF)).toBeUndefined();
});

test("reading brings the commit and a shallow clone's history, and moves none of the user's refs", async () => {
  const { author, url, clone } = scratchRemote();
  author.git("push", url, `${author.commit({ a: "1" })}:refs/heads/main`);
  const { refs, run } = clone("--depth=1");
  const before = run("for-each-ref");
  const head = author.commit({ a: "2" });
  author.git("push", url, "main");
  expect(await refs.read("refs/heads/main")).toBe(head);
  await refs.fetch([head]);
  expect([run("rev-list", "--count", head), run("for-each-ref")]).toEqual(["3", before]);
});

test("a refusal comes with its remedy, and does not hold up the refs pushed with it", async () => {
  const { author, connect, onPush, remote } = scratchRemote();
  onPush("if grep -q locked; then echo 'GH006: Protected branch update failed'; exit 1; fi");
  const { refs } = connect(author.root);
  const commit = author.commit({});
  const results = await Promise.all(
    ["locked", "free"].map((name) => refs.update(`refs/heads/${name}`, commit, undefined)),
  );
  expect(results).toMatchObject([{ kind: "refused", next: expect.stringContaining("rules") }, { kind: "done" }]);
  expect(remote("branch", "--format=%(refname:short)")).toBe("free\nmain");
});

test("a push sends no tags and runs no hook, whatever the user has set", async () => {
  const { author, connect, remote } = scratchRemote();
  const commit = author.commit({});
  author.git("tag", "--message=Private", "private");
  author.git("config", "push.followTags", "true");
  writeProgram(join(author.root, ".git/hooks/pre-push"), "exit 1");
  expect(await connect(author.root).refs.update(REF, commit, undefined)).toEqual({ kind: "done" });
  expect(remote("tag")).toBe("");
});

test("a push whose reply is lost is done, and is received once", async () => {
  const { author, connect, url, onPush } = scratchRemote();
  const [log, receiver] = [join(author.home, "log"), join(author.home, "receiver")];
  onPush(`echo received >> ${log}`);
  writeProgram(
    receiver,
    `test -e ${log} && exec git receive-pack "$@"\ngit receive-pack --advertise-refs "$@"\nexec git receive-pack "$@" >/dev/null`,
  );
  author.git("remote", "add", "origin", url);
  author.git("config", "remote.origin.receivepack", receiver);
  const { refs, clock } = connect(author.root, { url: "origin" });
  const started = clock.now();
  expect(await refs.update(REF, author.commit({}), undefined)).toEqual({ kind: "done" });
  expect([readFileSync(log, "utf8"), clock.now() > started]).toEqual(["received\n", true]);
});

test("an outage is ridden out for ten minutes, and is never an empty answer", async () => {
  const { author, connect } = scratchRemote();
  let requests = 0;
  const url = await serve((_request, response) => {
    requests++;
    clock.time += 4 * 60_000;
    response.writeHead(502).end();
  });
  const { refs, clock } = connect(author.root, { url });
  await expect(refs.read(REF)).rejects.toBeInstanceOf(Outage);
  expect(requests).toBe(4);
});

test("the token reaches the remote, and neither an argument nor the user's credential store", async () => {
  const { author, connect } = scratchRemote();
  const logins = new Set<string>();
  const url = await serve(({ headers: { authorization } }, response) => {
    if (authorization) logins.add(atob(authorization.slice("Basic ".length)));
    response.writeHead(401, { "www-authenticate": "Basic" }).end();
  });
  const [trace, stored] = [join(author.home, "trace"), join(author.home, "stored")];
  const settings = `[credential]\nhelper = !tee ${stored}\n[http "${new URL(url).origin}/"]\nextraheader = Authorization: Basic b2xk\n`;
  writeFileSync(join(author.root, ".git/config"), settings, { flag: "a" });
  author.env.GIT_TRACE = trace;
  await expect(connect(author.root, { url, tokens: fixedToken(TOKEN) }).refs.read(REF)).rejects.toThrow(
    /did not accept/,
  );
  expect([...logins]).toEqual([`x-access-token:${TOKEN}`]);
  expect(readFileSync(trace, "utf8")).toContain("remote-http");
  expect(readFileSync(trace, "utf8")).not.toContain(TOKEN);
  expect(existsSync(stored)).toBe(false);
});

test("a push that the machine's sleep cut off is sent again", async () => {
  const { author, connect, remote } = scratchRemote();
  const { refs, clock } = connect(author.root, {
    url: "origin",
    emit: () => void (clock.jump += 15 * 60_000),
  });
  const [receiver, tries] = [join(author.home, "receiver"), join(author.home, "tries")];
  const failTwice = `echo >> '${tries}'; [ "$(wc -l < '${tries}')" -gt 2 ] || { echo 'Connection reset' >&2; exit 1; }`;
  writeProgram(receiver, `${failTwice}\nexec git receive-pack "$@"`);
  author.git("remote", "add", "origin", join(author.home, "remote.git"));
  author.git("config", "remote.origin.receivepack", receiver);
  const commit = author.commit({});
  expect(await refs.update(REF, commit, undefined)).toEqual({ kind: "done" });
  expect(remote("rev-parse", REF)).toBe(commit);
});
