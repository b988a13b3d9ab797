import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openSandbox } from "../../src/sandbox/open.ts";
import type { Job } from "../../src/sandbox/sandbox.ts";
import { onLinux } from "../../src/process/process-list.ts";
import { writeProgram } from "../git/fixture.ts";
import { sleeper } from "../process/fixture.ts";
import { scratch, writeFiles } from "../support/scratch.ts";
import { limits, sandboxProject, TOKEN, withSandbox } from "./fixture.ts";

const AGENT = { agent: { read: [], write: [], env: [] } };

test.runIf(onLinux).each([
  ["missing", undefined, /not installed/, /apt install bubblewrap[^]*RALPH_SANDBOX=off/],
  [
    "refused",
    "echo 'bwrap: No permissions' >&2; exit 1",
    /cannot start: bwrap: No permissions/,
    /AppArmor[^]*RALPH_SANDBOX=off/,
  ],
])("where bubblewrap is %s, Ralph refuses and gives the remedy", async (_name, script, message, fix) => {
  const { project, env } = sandboxProject();
  env.PATH = scratch();
  if (script) writeProgram(join(env.PATH, "bwrap"), script);
  await expect(openSandbox(project)).rejects.toMatchObject({
    message: expect.stringMatching(message),
    fix: expect.stringMatching(fix),
  });
});

withSandbox("the sandbox", () => {
  test("hides keys and logins, also beside tools that work", async () => {
    const { project, env, home, root, git, sh } = sandboxProject();
    const moved = scratch();
    const secrets = [
      ".ssh/id_ed25519",
      ".git-credentials",
      ".config/gh/hosts.yml",
      ".aws/credentials",
      ".cargo/credentials.toml",
      ".local/share/keyrings/login",
      "app/.env",
    ];
    writeFiles(
      home,
      Object.fromEntries([...secrets, ".cargo/bin/other", ".local/bin/other"].map((name) => [name, "dummy-secret\n"])),
    );
    writeFiles(home, { ".npmrc": "registry=https://npm.example.com/\n//npm.example.com/:_authToken=dummy-secret\n" });
    writeFiles(moved, { "cloud.json": "dummy-secret" });
    git("remote", "add", "origin", "https://user:dummy-secret@example.com/app.git");
    writeProgram(join(home, ".cargo/bin/tool"), "echo tool works");
    Object.assign(env, {
      PATH: `${home}/.cargo/bin:${home}/.local/bin:${home}:${root}:${env.PATH}`,
      AWS_SECRET_ACCESS_KEY: "dummy-secret",
      PIP_INDEX_URL: "https://user:dummy-secret@example.com/",
      GOOGLE_APPLICATION_CREDENTIALS: join(moved, "cloud.json"),
    });
    const files = `${secrets.join(" ")} .npmrc app/.git/config ${moved}/cloud.json /proc/[0-9]*/environ`;
    const { output } = await sh(await openSandbox(project), `tool; env; cd; cat ${files}`, AGENT);
    expect(output).toContain("tool works");
    expect(output).toContain("registry=https://npm.example.com/");
    expect(output).not.toMatch(new RegExp(`dummy-secret|${TOKEN}`));
  });

  test("Cargo and Go fetch from where the user's settings say, without the logins in them", async () => {
    const { project, home, sh } = sandboxProject();
    writeFiles(home, {
      ".cargo/config.toml": `
        source.crates-io.replace-with = "vendored"
        source.vendored.directory = "crates"
        registries.work = { index = "sparse+https://crates.example.com/", token = "dummy-secret" }
        registries.old.index = "https://user:dummy-secret@example.com/"
        env.KEY = "dummy-secret"`,
      ".config/go/env": "GOPROXY=https://go.example.com\nGOAUTH=echo dummy-secret\n",
      "crates/one": "a vendored crate\n",
    });
    const { stdout } = await sh(await openSandbox(project), "cd; cat .cargo/config.toml .config/go/env crates/one");
    expect(stdout).toMatch(/replace-with = "vendored"[^]*crates\.example\.com[^]*go\.example\.com[^]*a vendored crate/);
    expect(stdout).not.toContain("dummy-secret");
  });

  test("does not reach the SSH agent's socket", async () => {
    const { project, env, sh } = sandboxProject();
    env.SSH_AUTH_SOCK = join(scratch(), "agent");
    const server = createServer((socket) => socket.end("reached")).listen(env.SSH_AUTH_SOCK);
    onTestFinished(() => void server.close());
    await once(server, "listening");
    const dial = `net.connect("${env.SSH_AUTH_SOCK}").on("error", () => console.log("refused")).pipe(process.stdout)`;
    expect((await sh(await openSandbox(project), `node -e '${dial}'`)).output).toBe("refused\n");
  });

  test("writes to its folder, and to nothing that is used outside", async () => {
    const { project, env, home, cwd, sh } = sandboxProject();
    const state = project.stateDir;
    for (const folder of [`${home}/bin`, `${state}/passed`, `${state}/worktrees/2`]) mkdirSync(folder);
    env.PATH = `${home}/bin:${env.PATH}`;
    const inHome = [
      ".profile",
      ".gitconfig",
      "bin/git",
      "app/README.md",
      "app/.git/config",
      "app/.git/hooks/pre-commit",
      "app/.git/objects/x",
    ];
    const paths = [
      ...inHome.map((name) => join(home, name)),
      `${state}/passed/x`,
      `${state}/worktrees/2/x`,
      `${cwd}.tag`,
      `${scratch()}/x`,
      `${cwd}/mine`,
    ];
    await sh(await openSandbox(project), paths.map((path) => `echo planted >> ${path}`).join("\n"), AGENT);
    expect(paths.filter((path) => existsSync(path) && readFileSync(path, "utf8").includes("planted"))).toEqual([
      `${cwd}/mine`,
    ]);
  });

  test("a read-only job cannot write to its folder", async () => {
    const { project, sh } = sandboxProject();
    expect((await sh(await openSandbox(project), "touch x", { readOnly: true })).stderr).toMatch(
      /Read-only|not permitted/,
    );
  });

  test("downloads last and go from the gate to authors, and nothing goes from an author to anyone else", async () => {
    const { project, home, sh } = sandboxProject();
    const sandbox = await openSandbox(project);
    await sh(sandbox, "mkdir ~/.cache; echo gate > ~/.cache/installed");
    const script =
      "cat ~/.cache/installed; for file in ~/.cache/installed ~/.cache/new ~/.profile; do echo author > $file; done";
    expect((await sh(sandbox, script, AGENT)).stdout).toBe("gate\n");

    const nextRun = await openSandbox(project);
    const seenBy = async (job: Partial<Job>) =>
      (await sh(nextRun, "cd; cat .cache/installed .cache/new .profile", job)).stdout;
    expect(await seenBy({})).toBe("gate\n");
    expect(await seenBy({ bareTarget: true })).toBe("");
    expect(await seenBy({ agent: { ...AGENT.agent, freshHome: join(project.stateDir, "review") } })).toBe("");
    expect(await seenBy(AGENT)).toBe("author\nauthor\nauthor\n");
    expect(existsSync(join(home, ".cache"))).toBe(false);
  });

  test("links in either home do not lead the copy of the caches to the user's files", async () => {
    const { project, home, sh } = sandboxProject();
    writeFiles(home, { "mine/private": "dummy-secret" });
    const sandbox = await openSandbox(project);
    await sh(sandbox, `ln -s ${home}/mine ~/.cache`, AGENT);
    await sh(sandbox, `mkdir ~/.cache; touch ~/.cache/planted; ln -s ${home}/mine ~/.npm`);
    expect((await sh(sandbox, "cat ~/.npm/private", AGENT)).stdout).toBe("");
    expect(readdirSync(join(home, "mine"))).toEqual(["private"]);
  });

  test("a link left in the sandbox's home does not lead Ralph's writes outside", async () => {
    const { project, home, sh } = sandboxProject();
    writeFiles(home, { "mine/keep": "mine" });
    await sh(
      await openSandbox(project),
      `cd; rm -r .config .npmrc; ln -s ${home}/mine .config; ln -s ${home}/mine/keep .npmrc`,
    );
    await openSandbox(project);
    expect([existsSync(join(home, "mine/pnpm")), readFileSync(join(home, "mine/keep"), "utf8")]).toEqual([
      false,
      "mine",
    ]);
  });

  test("a tool in the home folder works through its link, with its packages", async () => {
    const { project, env, home, sh } = sandboxProject();
    writeFiles(home, {
      "tools/node_modules/dep/words": "linked tool works\n",
      "tools/node_modules/cli/run": "",
      "bin/x": "",
    });
    writeProgram(join(home, "tools/node_modules/cli/tool"), "cat ~/tools/node_modules/dep/words");
    symlinkSync("../tools/node_modules/cli/tool", join(home, "bin/tool"));
    env.PATH = `${home}/bin:${env.PATH}`;
    expect((await sh(await openSandbox(project), "tool")).output).toBe("linked tool works\n");
  });

  test("sandbox_allow opens what it names", async () => {
    const { project, env, home, sh } = sandboxProject();
    writeFiles(home, { "data/in": "given\n", "out/x": "" });
    env.DATABASE_URL = "db";
    project.config.sandboxAllow = {
      read: [join(home, "data")],
      write: [join(home, "out")],
      env: ["DATABASE_*"],
      hosts: [],
    };
    await sh(await openSandbox(project), "cd; touch data/new; echo $DATABASE_URL | cat data/in - > out/x");
    expect([readFileSync(join(home, "out/x"), "utf8"), existsSync(join(home, "data/new"))]).toEqual([
      "given\ndb\n",
      false,
    ]);
  });

  test("a stopped job tidies up, and its daemons end", async () => {
    const { project, cwd } = sandboxProject();
    const [{ command, running }, stop] = [sleeper(), new AbortController()];
    const argv = [
      "sh",
      "-c",
      `trap ': > tidied; exit' TERM; (setsid ${command} &); echo ready; while :; do sleep 1; done`,
    ];
    await (
      await openSandbox(project)
    ).run({ argv, cwd }, { ...limits, signal: stop.signal, onLine: () => stop.abort() });
    expect([existsSync(join(cwd, "tidied")), await running()]).toEqual([true, 0]);
  });

  test("a missing program is not mistaken for a failed one", async () => {
    const { project, cwd } = sandboxProject();
    const ended = await (await openSandbox(project)).run({ argv: ["no-such-program"], cwd }, limits);
    expect(ended.how).toBe("not-started");
  });
});
