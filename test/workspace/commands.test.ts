import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { signal, TOKEN, withSandbox } from "../sandbox/fixture.ts";
import { workspaceProject } from "./fixture.ts";

const FILES = { "package.json": "{}\n", "a.txt": "a\n", ".gitignore": "node_modules\ndist\n" };

async function prepared() {
  const setup = 'echo >> "$HOME/setups"; mkdir -p node_modules/dep; echo 1 > node_modules/dep/index.js';
  const user = workspaceProject(FILES, { setup });
  const { agent, checkout } = await user.open();
  /** How often `setup` has run, once a worktree is ready again. */
  const prepare = async () => {
    expect(await (await checkout()).prepare(signal)).toEqual({ passed: true });
    return readFileSync(join(user.home, "setups"), "utf8").length;
  };
  await prepare();
  return { ...user, prepare, act: async (script: string) => agent(await checkout(), script) };
}

test("setup runs again only when a manifest has changed", async () => {
  const { commit, prepare, act } = await prepared();
  commit({ "a.txt": "b\n" });
  await act("mkdir node_modules/.cache; touch node_modules/.cache/x node_modules/by-hand");
  expect([await prepare(), await act("ls -A node_modules")]).toEqual([1, "dep"]);
  commit({ "packages/x/package-lock.json": "{}\n" });
  expect(await prepare()).toBe(2);
});

test.each([
  ["removed a package", "rm -r node_modules/dep"],
  ["edited a package", "echo 2 > node_modules/dep/index.js"],
])("setup runs again once the agent has %s", async (_name, script) => {
  const { prepare, act } = await prepared();
  await act(script);
  expect(await prepare()).toBe(2);
  expect(await act("cat node_modules/*/index.js; ls node_modules")).toBe("1\ndep");
});

test("what setup makes is no work, unless the agent edits it", async () => {
  const setup = "mkdir node_modules; touch node_modules/dep one.lock two.lock; echo x > a.txt";
  const { open, changes } = workspaceProject({ "a.txt": "a\n" }, { setup });
  const { agent, checkout } = await open();
  const worktree = await checkout();
  await worktree.prepare(signal);
  await agent(worktree, "echo x > two.lock");
  expect(changes((await worktree.snapshot()).tree)).toEqual(["A two.lock"]);
});

test("the gate reports the tracked files that it rewrote, and leaves nothing that passes for work", async () => {
  const { open, changes } = workspaceProject(
    { ...FILES, "gen/v1.js": "1\n" },
    { test: "echo x > a.txt; mv gen/v1.js gen/v2.js; touch report.xml" },
  );
  const worktree = await (await open()).checkout();
  const { passed, rewritten } = await worktree.gate(signal);
  expect([passed, changes(rewritten!)]).toEqual([true, ["M a.txt", "D gen/v1.js", "A gen/v2.js"]]);
  expect(changes((await worktree.snapshot()).tree)).toEqual([]);
});

test("an ignored file that the agent made cannot make the gate pass", async () => {
  const { agent, checkout } = await workspaceProject(FILES, { test: "test -e dist/needed" }).open();
  await agent(await checkout(), "mkdir dist; touch dist/needed");
  expect(await (await checkout()).gate(signal)).toMatchObject({ passed: false });
});

test("a failure names the command, ends as the output did, and is bounded and free of secrets", async () => {
  const build = `seq 100000; cat leak; exit 3`;
  const { open } = workspaceProject({ leak: `\u001b[31m${TOKEN}` }, { build, test: "echo never" });
  const outcome = await (await (await open()).checkout()).gate(signal);
  expect(outcome).toEqual({
    passed: false,
    output: expect.stringMatching(/^The build command .* exit code 3\.\n[^]{0,20000}100000\n\[redacted\]$/),
  });
});

test("a gate that hangs fails at gate_timeout", async () => {
  const { checkout } = await workspaceProject(FILES, { test: "sleep 600", gateTimeout: 50 }).open();
  expect(await (await checkout()).gate(signal)).toMatchObject({ output: expect.stringContaining("(gate_timeout)") });
});

test("a pass holds across runs and edits to reserved files, but not for another command", async () => {
  const { open, draftOf, commit, project } = workspaceProject(FILES, { test: "true" });
  await (await open(["tasks.md"])).workspace.markPassed(draftOf().tree, []);
  const { workspace } = await open(["tasks.md"]);
  commit({ "tasks.md": "- [x] Done\n" });
  commit({ "a.txt": "b\n" });
  expect(await workspace.hasPassed(draftOf("HEAD~").tree)).toBe(true);
  expect(await workspace.hasPassed(draftOf().tree)).toBe(false);
  project.config.test = "npm test";
  expect(await workspace.hasPassed(draftOf("HEAD~").tree)).toBe(false);
});

withSandbox("in the sandbox", () => {
  test("a failure explains why a client that ignores the proxy found no host", async () => {
    const config = { sandbox: "on", test: "echo getaddrinfo EAI_AGAIN db.example.test; false" } as const;
    const { checkout } = await workspaceProject(FILES, config).open();
    expect(await (await checkout()).gate(signal)).toMatchObject({
      output: expect.stringMatching(/reach db\.example\.test directly.*sandbox_allow\.hosts/),
    });
  });
});
