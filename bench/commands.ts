/** Measures the commands that a person waits for. */
import { execa } from "execa";
import { ralphMain } from "../test/support/world/run.ts";
import { inWorld } from "./backlog.ts";
import type { Figure } from "./figure.ts";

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

export async function status(): Promise<Figure[]> {
  const [small, large] = [await statusOf(500), await statusOf(5000)];
  return [
    { what: "`status` of 5,000 issues: API requests", measured: large.requests, target: { atMost: 110 } },
    { what: "`status` of 5,000 issues: peak memory", measured: large.megabytes, target: { atMost: 300 }, unit: "MB" },
    { what: "`status` of 5,000 issues: time", measured: large.seconds, unit: "s" },
    {
      what: "`status` of 5,000 issues: time over that of 500",
      measured: large.seconds / small.seconds,
      target: { atMost: 10 },
      unit: "times",
    },
  ];
}

/** The median of 21 starts. */
async function startUp(...args: string[]): Promise<number> {
  const times: number[] = [];
  while (times.length < 21) times.push((await execa(process.execPath, args, { env: {}, extendEnv: false })).durationMs);
  return times.toSorted((a, b) => a - b)[10] ?? NaN;
}

export async function start(): Promise<Figure[]> {
  const node = await startUp("-e", "0");
  const figures: Figure[] = [{ what: "`node -e 0`", measured: node, unit: "ms" }];
  for (const flag of ["--version", "--help"]) {
    const measured = (await startUp(ralphMain, flag)) / node;
    figures.push({ what: `\`ralph ${flag}\` over \`node -e 0\``, measured, target: { atMost: 3 }, unit: "times" });
  }
  return figures;
}
