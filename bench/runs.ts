/** Measures whole runs of this build beside the release. */
import { existsSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { inTemporaryFolder } from "../src/git/trees.ts";
import { findProgram } from "../src/process/find-program.ts";
import { type Backlog, clearBacklog, type Cost } from "./backlog.ts";
import { type Build, current } from "./builds.ts";
import { type Figure, HALF, TWO_THIRDS } from "./figure.ts";

type Compare = (value: (cost: Cost) => number) => Required<Pick<Figure, "release" | "measured">>;

/** One build runs straight after the other, so that a machine whose speed drifts treats both alike. */
async function onBoth(release: Build, backlog: Backlog): Promise<Compare> {
  const [before, now] = [await clearBacklog(release, backlog), await clearBacklog(current, backlog)];
  return (value) => ({ release: value(before), measured: value(now) });
}

export async function cleanIssue(release: Build): Promise<Figure[]> {
  const tasks = 8;
  const compare = await onBoth(release, { tasks });
  const each = (total: (cost: Cost) => number) => compare((cost) => total(cost) / tasks);
  return [
    { what: "A clean issue: own time", unit: "s", ...each(({ seconds }) => seconds), target: TWO_THIRDS },
    { what: "A clean issue: agent calls", ...each(({ calls }) => calls()), target: { atMost: 2 } },
    { what: "A clean issue: pushes", ...each(({ pushes }) => pushes), target: { atMost: 4 } },
    { what: "A clean issue: API requests", ...each(({ requests }) => requests), target: { atMost: 12 } },
  ];
}

/** Tracing slows a run down, so this count has runs of its own. */
export async function allProcesses(release: Build): Promise<Figure[]> {
  if (!findProgram("strace", process.env.PATH)) throw new Error("Counting every process needs strace.");
  const tasks = 8;
  const countFor = (build: Build) =>
    inTemporaryFolder(async (folder) => {
      const trace = join(folder, "trace");
      const wrapper = ["strace", "-f", "--seccomp-bpf", "-qq", "-e", "trace=execve", "-e", "signal=none", "-o", trace];
      await clearBacklog(build, { tasks, wrapper });
      return new Set(readFileSync(trace, "utf8").match(/^\d+(?= +execve)/gm)).size / tasks;
    });
  const counts = { release: await countFor(release), measured: await countFor(current) };
  return [{ what: "A clean issue: all processes", ...counts, target: { atMost: 50 } }];
}

async function inLanes(release: Build, what: string, fromTaskFile: boolean): Promise<Figure[]> {
  const compare = await onBoth(release, { tasks: 16, lanes: 8, callMs: 5000, fromTaskFile });
  const over = compare(({ seconds }) => seconds - 20);
  return [{ what: `${what}, 8 lanes, 5 s a call: time over the agents' 20 s`, unit: "s", ...over, target: HALF }];
}

export const lanes = (release: Build) => inLanes(release, "16 issues", false);
export const taskFile = (release: Build) => inLanes(release, "16 tasks from a file", true);

export async function conflicts(release: Build): Promise<Figure[]> {
  const compare = await onBoth(release, { tasks: 5, lanes: 5, callMs: 1000, inOneFileEvery: 1 });
  const what = "5 issues that all conflict";
  return [
    { what: `${what}: merge calls`, ...compare(({ calls }) => calls("merge")), target: { atMost: 4 } },
    { what: `${what}: reviews`, ...compare(({ calls }) => calls("review")), target: { atMost: 9 } },
  ];
}

export async function longBacklog(release: Build): Promise<Figure[]> {
  const runOf = (tasks: number) => onBoth(release, { tasks, lanes: 8, inOneFileEvery: 5, unthrottled: true });
  const [ten, hundred] = [await runOf(10), await runOf(100)];
  const [short, long] = [ten(({ cpuSeconds }) => cpuSeconds / 10), hundred(({ cpuSeconds }) => cpuSeconds / 100)];
  const growth = { release: long.release / short.release, measured: long.measured / short.measured };
  const what = "100 issues, a fifth in one file";
  return [
    { what: `${what}: agent calls`, ...hundred(({ calls }) => calls()) },
    { what: `${what}: CPU an issue`, unit: "s", ...long },
    { what: `${what}: CPU an issue over that at 10`, unit: "times", ...growth, target: { atMost: 1.1 } },
  ];
}

/** Writing and removing so many files can take a slow disk minutes, so they are kept in memory where that is possible. */
async function inMemory<T>(work: () => Promise<T>): Promise<T> {
  const usual = tmpdir();
  if (existsSync("/dev/shm")) process.env.TMPDIR = "/dev/shm";
  return work().finally(() => (process.env.TMPDIR = usual));
}

export async function largeRepository(release: Build): Promise<Figure[]> {
  const tasks = 6;
  const pathOf = (n: number) => `packages/p${n % 50}/d${Math.floor(n / 50) % 20}/file-${n}.txt`;
  const files = Object.fromEntries(Array.from({ length: 50_000 }, (_, n) => [pathOf(n), `File ${n}\n`]));
  const cpu = (await inMemory(() => onBoth(release, { tasks, files })))(({ cpuSeconds }) => cpuSeconds / tasks);
  return [{ what: "50,000 files, one lane: CPU an issue", unit: "s", ...cpu, target: HALF }];
}
