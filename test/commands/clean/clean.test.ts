import { existsSync, readdirSync, readFileSync, utimesSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { clean } from "../../../src/commands/clean/clean.ts";
import { commandContext } from "../../../src/commands/context.ts";
import { systemClock } from "../../../src/clock.ts";
import { stateDirOf } from "../../../src/config/folders.ts";
import { openProject } from "../../../src/config/open.ts";
import { runFolder, runIds } from "../../../src/journal/layout.ts";
import { thisProcess } from "../../../src/process/identity.ts";
import type { Asker } from "../../../src/ui/ask.ts";
import { ralph } from "../../support/cli.ts";
import { scratchCheckout, writeFiles } from "../../support/scratch.ts";
import { fakeIo, night, reported, reporting, START, started } from "../../ui/night.ts";

const ALIVE = thisProcess();
const DEAD = { ...ALIVE, started: "long ago" };

const prd = (id: string, tasks: string[], { status = "active", more = "" } = {}) =>
  `---\nid: ${id}\nstatus: ${status}\n${more}tasks:\n${tasks.map((task, n) => `  - { id: T-00${n + 1}, title: Work, status: ${task} }\n`).join("")}---\n`;

function checkout(files?: Record<string, string>) {
  const user = scratchCheckout(files);
  const { root, env, git, commit } = user;
  return {
    ...user,
    stateDir: stateDirOf(root, env),
    clean: (...args: string[]) => ralph(["clean", ...args], { root, env }),
    branches: () => git("branch", "--format=%(refname:short)").split("\n"),
    branch: (name: string, ...commits: Record<string, string>[]) => {
      git("switch", "--create", name);
      for (const changes of commits) commit(changes);
      git("switch", "main");
    },
    claim: (key: string, owner: object, at = Date.now()) => {
      const message = JSON.stringify({ version: 1, id: key, owner, at });
      git("update-ref", `refs/ralph/claims/task/${key}`, git("commit-tree", "-m", message, "HEAD^{tree}"));
    },
  };
}

test("it only shows, unless the user agrees", async () => {
  const { clean, branch, branches } = checkout();
  expect(await clean()).toMatchObject({ code: 0, stdout: "Nothing to clean.\n" });
  branch("ralph/issue-1");

  for (const flags of [[], ["--dry-run", "--yes"]]) {
    expect((await clean(...flags)).stdout).toMatch(/Delete the branch ralph\/issue-1[^]*Nothing was changed/);
  }
  expect(branches()).toContain("ralph/issue-1");
});

test("it does only what it showed, and nothing that changed while it asked", async () => {
  const { root, env, git, commit, branch, branches } = checkout();
  branch("ralph/issue-1");
  branch("ralph/issue-2");
  const confirm = async () => {
    branch("ralph/issue-3");
    git("switch", "ralph/issue-1");
    commit({ "new.txt": "Work" });
    git("switch", "main");
    return true;
  };
  const { io, printed } = fakeIo(root, env);
  const asker = { interactive: true, confirm } as unknown as Asker;
  const context = commandContext(await openProject(root, env), io, new AbortController().signal);

  expect(await clean(context, { keepDays: 14, yes: false, dryRun: false }, asker)).toBe(false);

  expect(branches()).toEqual(["main", "ralph/issue-1", "ralph/issue-3"]);
  expect(printed.stderr).toMatch(/Not done: .*ralph\/issue-1.*changed since/);
});

test("old logs go, and recent and live ones stay", async () => {
  const { clean, stateDir } = checkout();
  const live = await reporting(stateDir);
  live.emit(started);
  for (const later of [1, 2]) await reported(stateDir, night(), { start: START + later });
  const [going, old, recent] = await runIds(stateDir);
  for (const folder of [going!, old!].map((id) => runFolder(stateDir, id))) {
    for (const name of readdirSync(folder)) utimesSync(join(folder, name), 1, 1);
  }

  await clean("--yes");
  expect(await runIds(stateDir)).toEqual([going, recent]);
  await clean("--yes", "--keep-days", "0");
  expect(await runIds(stateDir)).toEqual([going]);
  expect(await clean("--keep-days", "soon")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("whole number"),
  });
  await live.close();
});

test("a dead run's worktrees go, unless they hold unsaved work", async () => {
  const { clean, stateDir } = checkout();
  const parent = join(stateDir, "worktrees");
  for (const [name, owner] of Object.entries({ dead: DEAD, live: ALIVE, unsaved: DEAD })) {
    writeFiles(parent, { [`${name}.owner`]: JSON.stringify({ version: 1, ...owner }), [`${name}/1/file`]: "Text" });
  }
  writeFiles(parent, { "unsaved/1.tag": "{}" });

  const { stdout } = await clean("--yes");

  expect(readdirSync(parent).sort()).toEqual(["live", "live.owner", "unsaved", "unsaved.owner"]);
  expect(existsSync(join(parent, "unsaved/1/file"))).toBe(true);
  expect(stdout).toMatch(/unsaved · It holds work/);
});

test("dead claims are released, and live ones stay", async () => {
  const { clean, claim, git } = checkout();
  claim("dead", DEAD);
  claim("live", ALIVE);

  expect(await clean("--yes")).toMatchObject({ code: 0, stdout: expect.stringContaining("dead claim on dead") });

  expect(git("for-each-ref", "--format=%(refname)", "refs/ralph/claims")).toBe("refs/ralph/claims/task/live");
});

test("another machine's old claim is released only once it has been seen unchanged", async () => {
  const { root, env, claim, git } = checkout();
  const elsewhere = { ...ALIVE, machine: "another" };
  claim("dead", elsewhere, 0);
  claim("recent", elsewhere);
  claim("wrong-clock", elsewhere, 0);
  let now = 0;
  const sleep = async (ms: number) => {
    now += ms;
    claim("wrong-clock", elsewhere, now);
  };
  const context = commandContext(await openProject(root, env), fakeIo(root, env).io, new AbortController().signal);
  const clock = { ...systemClock, now: () => now, sleep };
  await clean({ ...context, clock }, { keepDays: 14, yes: true, dryRun: false });

  expect(git("for-each-ref", "--format=%(refname:lstrip=4)", "refs/ralph/claims")).toBe("recent\nwrong-clock");
});

test("Ralph's merged and squashed branches go, and all others stay", async () => {
  const { clean, git, commit, branch, branches, home, root } = checkout({ "README.md": "One\n" });
  branch("ralph/merged", { "a.txt": "A" });
  branch("ralph-shelved/squashed", { "b.txt": "B" });
  branch("ralph/half-merged", { "b.txt": "B" }, { "c.txt": "C" });
  branch("ralph/conflicting", { "b.txt": "Other" });
  branch("ralph/undone", { "README.md": "Two\n" }, { "README.md": "One\n" });
  for (const name of ["ralph/checked-out", "ralph/open", "feat/mine"]) branch(name);
  git("worktree", "add", join(home, "other"), "ralph/checked-out");
  const change = {
    number: 1,
    state: "open",
    base: "main",
    head: git("rev-parse", "HEAD"),
    summary: "",
    message: "",
    notes: [],
  };
  writeFiles(root, { ".git/ralph/changes/open.json": JSON.stringify({ version: 1, change }) });
  git("merge", "ralph/merged");
  commit({ "b.txt": "B" }, "Squash");
  const before = branches();

  expect((await clean("--yes")).code).toBe(0);

  expect(before.filter((name) => !branches().includes(name))).toEqual(["ralph-shelved/squashed", "ralph/merged"]);
});

test.each(["in this checkout", "in another worktree"])(
  "a run %s keeps branches and PRDs as they are",
  async (where) => {
    const { clean, branch, claim, stateDir } = checkout({ "ralph/prds/a.md": prd("PRD-0001", ["done"]) });
    branch("ralph/issue-1");
    const live = await reporting(stateDir);
    if (where === "in this checkout") live.emit(started);
    else claim("issue-1", ALIVE);

    expect((await clean("--yes")).stdout).toMatch(/A run is going[^]*Nothing to clean/);
    await live.close();
  },
);

describe("finished PRDs", () => {
  const done = prd("PRD-0001", ["done", "done"]);

  test("are archived in a commit of their own, and others can still depend on them", async () => {
    const { clean, git, root, env } = checkout({
      "ralph/prds/done.md": done,
      "ralph/prds/next.md": prd("PRD-0002", ["done", "todo"], { more: "depends_on: [PRD-0001]\n" }),
      "ralph/prds/parked.md": prd("PRD-0003", ["done", "parked"]),
      "ralph/prds/empty.md": "---\nid: PRD-0004\nstatus: active\ntasks: []\n---\n",
    });
    writeFiles(root, { "staged.txt": "Mine" });
    git("add", "staged.txt");

    expect((await clean("--yes")).code).toBe(0);

    expect(git("show", "--name-status", "--format=%s")).toBe(
      "Archive PRD-0001\n\nR100\tralph/prds/done.md\tralph/prds/archive/done.md",
    );
    expect(git("status", "--porcelain")).toBe("A  staged.txt");
    const { tasks } = JSON.parse((await ralph(["status", "--local", "--json"], { root, env })).stdout);
    expect(tasks).toContainEqual(expect.objectContaining({ key: "PRD-0002-T-002", state: "ready" }));
  });

  test("that git ignores are moved with no commit", async () => {
    const { clean, git, root } = checkout({ ".gitignore": "ralph/prds/*.md\n", "ralph/prds/done.md": done });

    await clean("--yes");

    expect(readFileSync(join(root, "ralph/prds/archive/done.md"), "utf8")).toBe(done);
    expect(git("log", "--format=%s")).toBe("Start");
  });

  test.each<[string, (user: ReturnType<typeof checkout>) => unknown]>([
    ["uncommitted changes", ({ root }) => writeFiles(root, { "ralph/prds/done.md": `${done}A note.\n` })],
    ["There is another", ({ commit }) => commit({ "ralph/prds/archive/done.md": prd("PRD-0009", ["done"]) })],
    ["is a link", ({ root, home }) => symlinkSync(home, join(root, "ralph/prds/archive"))],
    [
      "ralph finalize PRD-0001",
      ({ commit }) =>
        commit({
          "ralph/prds/done.md": prd("PRD-0001", ["done"], { more: "acceptance_tests: [{ command: make }]\n" }),
        }),
    ],
    ["may not be merged", ({ git }) => git("switch", "--create", "feat/done")],
    ["would not commit", ({ git }) => git("config", "user.name", "")],
  ])("stay where they are: %s", async (why, prepare) => {
    const user = checkout({ "ralph/prds/done.md": done });
    prepare(user);
    const before = user.git("status", "--porcelain");

    const { stdout, stderr } = await user.clean("--yes");

    expect(stdout + stderr).toContain(why);
    expect(user.git("status", "--porcelain")).toBe(before);
    expect(existsSync(join(user.root, "ralph/prds/done.md"))).toBe(true);
  });
});
