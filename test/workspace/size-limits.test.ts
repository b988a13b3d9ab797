import { expect, test } from "vitest";
import { installedPackages, tooLargeFiles, tooManyFiles } from "../../src/workspace/size-limits.ts";
import { workspaceProject } from "./fixture.ts";

const many = (amount: number, name: (n: number) => string) => Array.from({ length: amount }, (_, n) => name(n));
const subjects = (excess: { reason: string }[]) => excess.map(({ reason }) => reason.split(" ")[0]);

test.each<[string, string[], string[]]>([
  ["npm's", ["a.js", "web/node_modules/x/node_modules/y/i.js"], ["web/node_modules/"]],
  ["a Python environment of any name", ["env/pyvenv.cfg", "env/lib/site-packages/x.py"], ["env/"]],
  ["Composer's", ["vendor/autoload.php"], ["vendor/"]],
  ["a vendored file, and a module called venv", ["vendor/lib.c", "src/venv/create.py"], []],
  ["test data", ["test/fixtures/app/node_modules/x/i.js"], []],
  ["a folder that the project commits", ["action/node_modules/x/i.js"], []],
])("folders of packages: %s", (_name, added, expected) => {
  expect(subjects(installedPackages(added, new Set(["action/node_modules"])))).toEqual(expected);
});

test.each<[string, string[], number, string[]]>([
  ["exactly the limit", many(1000, (n) => `${n}.txt`), 0, []],
  ["a folder that moved", many(3000, (n) => `new/${n}.c`), 3000, []],
  ["output beside new source", ["pkg/a.c", ...many(3000, (n) => `pkg/out/${n % 9}/${n}.o`)], 0, ["pkg/out/"]],
  ["output among new source", ["src/a.c", ...many(3000, (n) => `src/${n}.log`)], 0, ["src/*.log"]],
  ["two folders", ["a.c", ...many(3001, (n) => `out${n % 2}/${n}`)], 0, ["out0/", "out1/*"]],
])("the number of new files: %s", (_name, added, deleted, expected) => {
  expect(subjects(tooManyFiles(added, deleted))).toEqual(expected);
});

test.each<[string, number[], string[]]>([
  ["a file at the limit", [50], []],
  ["a file over it", [1, 51], ["1"]],
  ["too much in all", [49, ...many(10, () => "48").map(Number)], ["0"]],
])("sizes: %s", (_name, megabytes, expected) => {
  const sizes = new Map(megabytes.map((size, index) => [String(index), size * 2 ** 20]));
  expect(subjects(tooLargeFiles(sizes))).toEqual(expected);
});

test("a snapshot keeps the rest of the work, and stores nothing that is over a limit", async () => {
  const { open, changes, git } = workspaceProject({ "data.bin": "small\n" });
  const { agent, checkout } = await open();
  const worktree = await checkout();
  const objects = () => Number.parseInt(git("count-objects"));
  const before = objects();
  await agent(
    worktree,
    "dd of=data.bin bs=1048576 seek=1024 count=0; mkdir node_modules; echo 1 > node_modules/a; echo 2 > real",
  );
  const { tree, leftOut } = await worktree.snapshot();
  expect([changes(tree), objects() - before]).toEqual([["A real"], 2]);
  expect(leftOut).toEqual(["node_modules/ holds installed packages.", expect.stringContaining("data.bin has 1024 MB")]);
  expect(await agent(await checkout(), "ls; cat data.bin")).toBe("data.bin\nsmall");
});
