/** `npm run bench [-- NAME...]` prints each figure beside its target, and fails if one is missed. */
import { availableParallelism } from "node:os";
import { sandboxIfPossible } from "../test/support/bubblewrap.ts";
import { publishedSchema } from "../test/support/github/graphql/execute.ts";
import { type Figure, measures } from "./measures.ts";

const isMissed = ({ measured, atMost = Infinity }: Figure): boolean => !(measured <= atMost);

function describe(figure: Figure): string {
  const { what, measured, atMost, unit } = figure;
  const amount = (value: number): string => `${Number(value.toFixed(2))} ${unit}`.padEnd(13);
  const target = atMost === undefined ? "" : `at most ${amount(atMost)}${isMissed(figure) ? "MISSED" : "met"}`;
  return `${what.padEnd(40)}${amount(measured)}${target}`.trimEnd();
}

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(measures);
const chosen = names.map((name) => {
  const measure = measures[name];
  if (!measure) throw new Error(`No measure is called "${name}". Choose from: ${Object.keys(measures).join(", ")}.`);
  return measure;
});

const sandbox = process.env.RALPH_SANDBOX || sandboxIfPossible();
console.log(`Node ${process.version}, ${availableParallelism()} cores, sandbox ${sandbox}.`);
console.log("GitHub and the agent are stand-ins on the same machine, and their time is included.\n");

// Otherwise the first measure would pay for the stand-in's start.
publishedSchema();
for (const measure of chosen) {
  for (const figure of await measure({ sandbox })) {
    console.log(describe(figure));
    if (isMissed(figure)) process.exitCode = 1;
  }
}
