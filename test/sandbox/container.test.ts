/** Against a stand-in for the engine's client, which records its arguments. */
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { userFlags } from "../../src/sandbox/container.ts";
import { openSandbox } from "../../src/sandbox/open.ts";
import { writeProgram } from "../git/fixture.ts";
import { scratch } from "../support/scratch.ts";
import { limits, sandboxProject, TOKEN } from "./fixture.ts";

/** Runs the job on this machine, without the relay, which needs a loopback of its own. */
const RUN = `test "$1" = run || exit 0
until test "$1" = node; do shift; done
shift 4; PATH=/usr/bin:/bin exec "$@"`;

function withEngines(engines: Record<string, string>) {
  const user = sandboxProject({ sandbox: "container", image: "tools:1" });
  const bin = (user.env.PATH = scratch());
  const log = join(bin, "log");
  for (const [name, script] of Object.entries(engines))
    writeProgram(join(bin, name), `echo "${name} $*" | /usr/bin/tr "\\n" " " >> ${log}; echo >> ${log}\n${script}`);
  return { ...user, calls: () => readFileSync(log, "utf8").trimEnd().split(/ *\n/) };
}

test("a job gets its folder, git's objects and a home, and no secret in an argument", async () => {
  const { project, env, cwd, root, home, sh, calls } = withEngines({ docker: RUN });
  Object.assign(env, { MODEL_KEY: "dummy-key", AWS_SECRET_ACCESS_KEY: "dummy-cloud-key" });
  const ended = await sh(await openSandbox(project), "env; exit 3", {
    agent: { read: [], write: [], env: ["MODEL_KEY"] },
  });
  expect(ended).toMatchObject({
    how: "exited",
    exitCode: 3,
    stdout: expect.stringContaining("MODEL_KEY=RalphStandIn"),
  });
  expect(ended.stdout).not.toMatch(new RegExp(`${TOKEN}|dummy-key|dummy-cloud-key`));

  const run = calls().at(-2)!;
  expect(run).toMatch(
    /--network none --cap-drop ALL .*--env MODEL_KEY .*--env HTTPS_PROXY=http:..127.0.0.1:\d+ .*-- tools:1 .* sh -c env/,
  );
  expect(run).not.toMatch(/dummy|--env PATH/);
  expect(existsSync(cwd.replace(home, `${project.stateDir}/sandbox/container/agent`))).toBe(true);
  const mounts = [...run.matchAll(/source=(\S+)/g)].map(([, mount]) => mount!);
  expect(mounts).toContain(`${project.stateDir}/sandbox/container/agent,target=${home}`);
  const sockets = mounts.find((mount) => /^(\/private)?\/tmp\/ralph-\w+,.*readonly$/.test(mount));
  expect(sockets).toBeDefined();
  expect(
    mounts.filter((mount) => mount !== sockets && !mount.startsWith(`${project.stateDir}/sandbox/`)).sort(),
  ).toEqual([
    `${cwd},target=${cwd}`,
    `${root}/.git/hooks,target=${root}/.git/hooks,readonly`,
    `${root}/.git/objects,target=${root}/.git/objects,readonly`,
  ]);
});

test("a job that is stopped has its container removed", async () => {
  const { project, cwd, calls } = withEngines({ docker: RUN });
  const stop = new AbortController();
  const job = { argv: ["sh", "-c", "echo ready; sleep 600"], cwd };
  await (await openSandbox(project)).run(job, { ...limits, signal: stop.signal, onLine: () => stop.abort() });
  const [run, removal] = calls().slice(-2);
  expect(removal).toBe(`docker rm --force --volumes ${/--name (\S+)/.exec(run!)![1]}`);
});

test("Podman serves where Docker does not answer", async () => {
  const { project, calls } = withEngines({ docker: "exit 1", podman: RUN });
  await openSandbox(project);
  expect(calls().at(-2)).toMatch(/^podman run/);
});

test.each([
  [{}, /needs Docker or Podman/],
  [{ docker: "echo Cannot connect >&2; exit 1" }, /No container engine is running.*Cannot connect/],
  [{ docker: 'test "$1" != run || { echo No such image >&2; exit 125; }' }, /cannot start: No such image/],
])("refuses to go on without a container: %j", async (engines, message) => {
  await expect(openSandbox(withEngines(engines).project)).rejects.toThrow(message);
});

test.each([
  ["Docker", " Security Options:\n  seccomp\n", ["--user", "1000:100"]],
  ["rootless Docker", " Security Options:\n  rootless\n", ["--user", "0:0"]],
  ["rootless Podman", "  security:\n    rootless: true\n", ["--userns=keep-id"]],
])("under %s, files made inside are the user's", (_name, info, flags) => {
  expect(userFlags(info, 1000, 100)).toEqual(flags);
});
