import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Git } from "../../src/git/git.ts";
import { RemoteRefs } from "../../src/git/remote-refs.ts";
import { manualClock } from "../git/fixture.ts";
import { workspaceProject } from "./fixture.ts";

const COMMITS = 150;
const signal = new AbortController().signal;

/** A checkout that is a partial clone of a remote in which one file has a long history. */
function partialClone(filter: string) {
  const user = workspaceProject({}, { test: `test "$(git rev-list --count HEAD)" = ${COMMITS}` });
  const { root, env } = user.project;
  const remote = join(user.home, "remote.git");
  const git = (args: string[], input?: string) =>
    execFileSync("git", args, { cwd: user.home, env, input, stdio: "pipe" }).toString().trim();
  const commitOf = (n: number) =>
    `commit refs/heads/main\ncommitter A <a@example.com> ${1e9 + n} +0000\ndata 0\nM 644 inline log.txt\ndata <<E\n${n}\nE\n`;
  git(["init", "--bare", "--initial-branch=main", remote]);
  git(["-C", remote, "config", "uploadpack.allowFilter", "true"]);
  git(["-C", remote, "fast-import"], Array.from({ length: COMMITS }, (_, n) => commitOf(n)).join(""));
  rmSync(root, { recursive: true });
  git(["clone", `--filter=${filter}`, `file://${remote}`, root]);
  const commitOnRemote = () =>
    git(
      ["-C", remote, "-c", "user.name=A", "-c", "user.email=a@b.c", "commit-tree", "-p", "main", "main^{tree}"],
      "New",
    );
  return { ...user, remote, commitOnRemote };
}

test("fetching a new commit into a blobless clone does not fetch its history again", async () => {
  const { project, git, commitOnRemote } = partialClone("blob:none");
  const packed = () => Number(/in-pack: (\d+)/.exec(git("count-objects", "-v"))![1]);
  const [before, commit] = [packed(), commitOnRemote()];
  await new RemoteRefs(new Git(project), { url: "origin", clock: manualClock(), signal, emit() {} }).fetch([commit]);
  expect(packed() - before).toBe(1);
});

test.each(["blob:none", "tree:0"])(
  "with %s, an agent reads recent history, and the gate counts it all",
  async (filter) => {
    const { agent, checkout } = await partialClone(filter).open();
    const worktree = await checkout();
    const printed = await agent(worktree, "git blame log.txt > /dev/null; git log -p");
    expect(printed.match(/^\+\d+$/gm)).toHaveLength(100);
    expect(await worktree.gate(signal)).toEqual({ passed: true });
  },
);

test("while the remote is out of reach, the agent's history is one commit", async () => {
  const { open, remote } = partialClone("blob:none");
  rmSync(remote, { recursive: true });
  const { agent, checkout } = await open();
  expect((await agent(await checkout(), "git log -p")).match(/^\+\d+$/gm)).toEqual([`+${COMMITS - 1}`]);
});
