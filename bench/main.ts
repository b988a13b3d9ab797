/** `npm run bench [-- NAME... --release FOLDER]` prints a table of figures and targets, and fails if one is missed. */
import { availableParallelism, cpus, loadavg } from "node:os";
import { parseArgs } from "node:util";
import { lazy } from "../src/cache.ts";
import { sandboxStarts } from "../test/support/bubblewrap.ts";
import { publishedSchema } from "../test/support/github/graphql/execute.ts";
import { type Build, release, RELEASE } from "./builds.ts";
import { start, status } from "./commands.ts";
import { describe, type Figure, isMissed, tableRow } from "./figure.ts";
import { wholeNight } from "./night.ts";
import { allProcesses, cleanIssue, conflicts, lanes, largeRepository, longBacklog, taskFile } from "./runs.ts";

const { values, positionals } = parseArgs({ allowPositionals: true, options: { release: { type: "string" } } });
const releaseBuild = lazy(() => release(values.release));

const besideRelease = (measure: (release: Build) => Promise<Figure[]>) => async () => {
  if (!sandboxStarts) throw new Error("The sandbox cannot start here, and runs are measured with it on.");
  return measure(await releaseBuild());
};

const measures: Record<string, () => Promise<Figure[]>> = {
  issue: besideRelease(cleanIssue),
  processes: besideRelease(allProcesses),
  lanes: besideRelease(lanes),
  "task-file": besideRelease(taskFile),
  conflicts: besideRelease(conflicts),
  backlog: besideRelease(longBacklog),
  files: besideRelease(largeRepository),
  night: wholeNight,
  status,
  start,
};

const chosen = (positionals.length > 0 ? positionals : Object.keys(measures)).map((name) => {
  const measure = measures[name];
  if (!measure) throw new Error(`No measure is called "${name}". Choose from: ${Object.keys(measures).join(", ")}.`);
  return measure;
});

const machine = `${availableParallelism()} cores of ${cpus()[0]?.model}`;
console.log(`Node ${process.version} on ${machine}, with a load of ${loadavg()[0]?.toFixed(1)} at the start.\n`);
console.log(tableRow(["Measure", `\`${RELEASE}\``, "Now", "Target"]));
console.log(tableRow(["---", "---", "---", "---"]));

// Otherwise the first measure would pay for the stand-in's start.
publishedSchema();
for (const measure of chosen) {
  for (const figure of await measure()) {
    console.log(describe(figure));
    if (isMissed(figure)) process.exitCode = 1;
  }
}
