import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { approved, implement } from "../test/support/world/agent.ts";
import { ralphMain } from "../test/support/world/run.ts";
import type { Settings } from "../test/support/world/user.ts";
import { World } from "../test/support/world/world.ts";

export interface Figure {
  what: string;
  measured: number;
  /** The target. A figure without one is there to explain another. */
  atMost?: number;
  unit: string;
}

export type Measure = (settings: Settings) => Promise<Figure[]>;

async function secondsFor(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

async function inWorld<T>(measure: (world: World) => Promise<T>): Promise<T> {
  const world = await World.start();
  try {
    return await measure(world);
  } finally {
    await world.close();
  }
}

/** One whole `ralph run`, from the start of its process to its end. */
function clearBacklog(
  count: number,
  callMs: number,
  settings: Settings,
): Promise<{ seconds: number; calls: number; requests: number }> {
  return inWorld(async (world) => {
    const { repo, user } = world.onGitHub({ settings });
    const issues = Array.from({ length: count }, () => repo.openIssue());
    world.agent.on("implement", (call) => sleep(callMs).then(() => implement(call)));
    world.agent.on("review", () => sleep(callMs, approved()));
    const seconds = await secondsFor(() => user.ralph("run").exits(0));
    if (issues.some((issue) => issue.pull.state !== "merged")) throw new Error("The run left an issue unmerged.");
    return { seconds, calls: world.agent.calls.length, requests: world.github.apiRequests.length };
  });
}

const cleanIssue: Measure = async (settings) => {
  const count = 8;
  const { seconds, calls, requests } = await clearBacklog(count, 0, settings);
  return [
    { what: "a clean issue: agent calls", measured: calls / count, atMost: 2, unit: "" },
    { what: "a clean issue: API requests", measured: requests / count, atMost: 12, unit: "" },
    { what: "a clean issue: time", measured: seconds / count, atMost: 1.5, unit: "s" },
  ];
};

const lanes: Measure = async (settings) => {
  const { seconds } = await clearBacklog(16, 5000, { ...settings, parallel: 8 });
  return [{ what: "16 issues, 8 lanes, 5 s a call", measured: seconds, atMost: 1.5 * 20, unit: "s" }];
};

const slowGate: Measure = async (settings) => {
  const { seconds } = await clearBacklog(16, 5000, { ...settings, parallel: 8, test: "sleep 3" });
  return [{ what: "the same with a 3 s gate", measured: seconds, atMost: 1.5 * 26, unit: "s" }];
};

const REPORT_MEMORY = "data:text/javascript,process.on('exit',()=>console.error(process.resourceUsage().maxRSS))";

function statusOf(count: number): Promise<{ seconds: number; requests: number; megabytes: number }> {
  return inWorld(async (world) => {
    const { repo, user } = world.onGitHub();
    for (let earlier = 0; earlier < count; earlier++) repo.openIssue({ body: earlier ? `Blocked by #${earlier}` : "" });
    // A process inherits its parent's peak memory on Linux, so a small shell stands in between.
    const args = ["-c", '"$@"; exit', "sh", process.execPath, "--import", REPORT_MEMORY, ralphMain, "status", "--json"];
    const { stdout, stderr, durationMs } = await execa("sh", args, { cwd: user.root, env: user.env, extendEnv: false });
    if (!stdout.includes(`"Task ${count}"`)) throw new Error("The status left out an issue.");
    const megabytes = Number(stderr.split("\n").at(-1)) / 1024;
    return { seconds: durationMs / 1000, requests: world.github.apiRequests.length, megabytes };
  });
}

const status: Measure = async () => {
  const [small, large] = [await statusOf(500), await statusOf(5000)];
  return [
    { what: "status of 5,000 issues: API requests", measured: large.requests, atMost: 110, unit: "" },
    { what: "status of 5,000 issues: peak memory", measured: large.megabytes, atMost: 300, unit: "MB" },
    { what: "status of 5,000 issues: time", measured: large.seconds, unit: "s" },
    { what: "status of 5,000 issues against 500", measured: large.seconds / small.seconds, atMost: 10, unit: "times" },
  ];
};

/** The median of 21 starts. */
async function startUp(...args: string[]): Promise<number> {
  const times: number[] = [];
  while (times.length < 21) times.push((await execa(process.execPath, args, { env: {}, extendEnv: false })).durationMs);
  return times.toSorted((a, b) => a - b)[10] ?? NaN;
}

const start: Measure = async () => {
  const node = await startUp("-e", "0");
  const figures: Figure[] = [{ what: "node -e 0", measured: node, unit: "ms" }];
  for (const flag of ["--version", "--help"]) {
    const measured = (await startUp(ralphMain, flag)) / node;
    figures.push({ what: `ralph ${flag} against node -e 0`, measured, atMost: 3, unit: "times" });
  }
  return figures;
};

export const measures: Record<string, Measure> = { issue: cleanIssue, lanes, gate: slowGate, status, start };
