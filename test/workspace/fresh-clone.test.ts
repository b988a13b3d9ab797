/** A gate in a worktree that has been used before must end as it would in a fresh clone. */
import { expect, test } from "vitest";
import type { Config } from "../../src/config/config.ts";
import { signal } from "../sandbox/fixture.ts";
import { workspaceProject } from "./fixture.ts";

const IGNORED = { ".gitignore": "node_modules\ndist\ntarget\n" };

async function project(files: Record<string, string>, config: Partial<Config>) {
  const user = workspaceProject({ ...IGNORED, ...files }, config);
  const { agent, checkout } = await user.open();
  /** Whether the user's HEAD passes, in the same worktree as before. */
  const passes = async () => {
    const worktree = await checkout();
    return (await worktree.prepare(signal)).passed && (await worktree.gate(signal)).passed;
  };
  return { ...user, agent, checkout, passes };
}

test.each<[string, Partial<Config>]>([
  ["an earlier gate built", { build: "mkdir -p dist; cp src/* dist", test: "test -e dist/util" }],
  [
    "an earlier gate built into a target that is not Cargo's",
    { build: "mkdir -p target; cp src/* target", test: "test -e target/util" },
  ],
  [
    "an earlier gate put among the packages",
    { setup: "mkdir -p node_modules", build: "cp src/* node_modules", test: "test -e node_modules/util" },
  ],
  [
    "an earlier gate wrote over a package",
    {
      setup: "mkdir -p node_modules; touch node_modules/x",
      build: "cat src/* >> node_modules/x",
      test: "grep helper node_modules/x",
    },
  ],
  ["setup built", { setup: "mkdir -p dist; cp src/* dist", test: "test -e dist/util" }],
  [
    "setup installed a copy of",
    { setup: "mkdir -p node_modules/self; cp -R src node_modules/self", test: "test -e node_modules/self/src/util" },
  ],
])("a deleted source is missed, though %s it", async (_name, config) => {
  const { passes, git, commit } = await project({ "src/main": "main\n", "src/util": "helper\n" }, config);
  expect(await passes()).toBe(true);
  git("rm", "src/util");
  commit({});
  expect(await passes()).toBe(false);
});

test("a package that has left the manifest is gone, though setup would not remove it", async () => {
  const setup = "mkdir -p node_modules; for name in $(cat requirements.txt); do touch node_modules/$name; done";
  const { passes, commit } = await project({ "requirements.txt": "a b\n" }, { setup, test: "test -e node_modules/b" });
  expect(await passes()).toBe(true);
  commit({ "requirements.txt": "a\n" });
  expect(await passes()).toBe(false);
});

test("the gate sees the tracked files as setup regenerates them", async () => {
  const { passes, commit } = await project(
    { source: "good\n", bundle: "good\n" },
    { setup: "cp source bundle", test: "grep good bundle" },
  );
  expect(await passes()).toBe(true);
  commit({ source: "bad\n" });
  expect(await passes()).toBe(false);
});

test("Cargo's target stays as the gate left it", async () => {
  const files = { "Cargo.toml": "" };
  const { passes, commit, agent, checkout } = await project(files, {
    build: "mkdir -p target; echo built >> target/log",
  });
  await passes();
  await agent(await checkout(), "touch target/by-hand");
  commit({ "lib.rs": "" });
  await passes();
  expect(await agent(await checkout(), "cat target/log; ls target")).toBe("built\nbuilt\nlog");
});

test("the gate sees the line endings that a clone would have", async () => {
  const { agent, checkout, draftOf } = await project({ ".gitattributes": "*.sh eol=crlf\n", "old.txt": "a\n" }, {});
  const sizesAfter = async (script: string) => {
    const worktree = await checkout();
    await agent(worktree, script);
    const { tree } = await worktree.snapshot();
    return Number(await agent(await checkout({ ...draftOf(), tree }), "cat *.sh old.txt | wc -c"));
  };
  expect(await sizesAfter("echo b > new.sh")).toBe(5);
  expect(await sizesAfter("echo '* eol=crlf' > .gitattributes")).toBe(3);
});
