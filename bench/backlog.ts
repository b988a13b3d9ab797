/** Runs one build on one backlog, against the stand-ins for GitHub and the agent. */
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { approved, type Behaviour, type Call, implement } from "../test/support/world/agent.ts";
import type { User } from "../test/support/world/user.ts";
import { World } from "../test/support/world/world.ts";
import type { Build } from "./builds.ts";

export interface Backlog {
  tasks: number;
  lanes?: number;
  callMs?: number;
  fromTaskFile?: boolean;
  /** Every nth task adds a line to one and the same file. */
  inOneFileEvery?: number;
  /** Further files in the repository. */
  files?: Record<string, string>;
  /** Instant agents reach GitHub's limit of 80 writes a minute, which the stand-in does not have. */
  unthrottled?: boolean;
  /** A command that runs Ralph, such as a tracer. */
  wrapper?: string[];
}

/** The totals of one `ralph run`, from the start of its process to its end. */
export interface Cost {
  seconds: number;
  /** Of Ralph and all that it started. */
  cpuSeconds: number;
  pushes: number;
  requests: number;
  calls: (mode?: string) => number;
}

function withoutThrottle({ main, writeThrottle }: Build): string {
  const module = JSON.stringify(new URL(writeThrottle, pathToFileURL(main)));
  const script = `Object.values(await import(${module}))[0].prototype.waitMs = () => 0;`;
  return `data:text/javascript,${encodeURIComponent(script)}`;
}

export async function inWorld<T>(measure: (world: World) => Promise<T>): Promise<T> {
  const world = await World.start();
  try {
    return await measure(world);
  } finally {
    await world.close();
  }
}

export const clearBacklog = (build: Build, backlog: Backlog): Promise<Cost> =>
  inWorld(async (world) => {
    scriptAgent(world, backlog);
    const { user, landed } = fileTasks(world, backlog);
    if (!build.closesNetwork) user.configure({ sandbox_allow: undefined });
    const node = [process.execPath];
    if (backlog.unthrottled) node.push("--import", withoutThrottle(build));
    const command = [
      ...(backlog.wrapper ?? []),
      ...node,
      build.main,
      "run",
      ...(backlog.fromTaskFile ? ["--local", "TASKS.md"] : []),
    ];
    const { stdout, stderr, durationMs } = await execa("bash", ["-c", '"$@" && times', "bash", ...command], {
      cwd: user.root,
      env: user.env,
      extendEnv: false,
      stdin: "ignore",
    });
    if (landed() !== backlog.tasks) throw new Error(`Only ${landed()} of ${backlog.tasks} tasks landed.\n${stderr}`);

    const { agent, github } = world;
    const childTimes = [...stdout.matchAll(/(\d+)m([\d.]+)s/g)].slice(-2);
    return {
      seconds: durationMs / 1000,
      cpuSeconds: childTimes.reduce((sum, [, minutes, seconds]) => sum + 60 * Number(minutes) + Number(seconds), 0),
      pushes: github.requests.filter(({ path }) => path.endsWith("/git-receive-pack")).length,
      requests: github.apiRequests.length,
      calls: (mode) => (mode ? agent.callsIn(mode) : agent.calls).length,
    };
  });

function fileTasks(
  world: World,
  { tasks, lanes = 1, fromTaskFile, files }: Backlog,
): { user: User; landed: () => number } {
  const settings = { sandbox: "on", parallel: lanes, poll: undefined };
  if (fromTaskFile) {
    const checklist = Array.from({ length: tasks }, (_, index) => `- [ ] Add file ${index + 1}\n`).join("");
    const user = world.local({ settings, files: { ...files, "TASKS.md": checklist } });
    return { user, landed: () => user.read("TASKS.md")!.split("[x]").length - 1 };
  }
  const { repo, user } = world.onGitHub({ settings, files });
  const issues = Array.from({ length: tasks }, () => repo.openIssue());
  return { user, landed: () => issues.filter(({ pull }) => pull.state === "merged").length };
}

function scriptAgent({ agent }: World, { callMs = 0, inOneFileEvery = Infinity }: Backlog): void {
  const afterCall = (act: Behaviour) => (call: Call) => sleep(callMs).then(() => act(call));
  agent.on(
    "implement",
    afterCall(async (call) => {
      if (Number(call.task) % inOneFileEvery === 0) await call.sh(`echo ${call.task} >> src/shared.txt`);
      return implement(call);
    }),
  );
  agent.on(
    "merge",
    afterCall((call) =>
      call.sh("sed -i.old '/^[<=>]\\{7\\}/d' src/shared.txt && rm src/*.old").then(() => "Kept both."),
    ),
  );
  agent.on(
    "review",
    afterCall(() => approved()),
  );
}
