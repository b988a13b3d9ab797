/**
 * `npm run test:simulation -- [SEED...] [--shrink INDEX]`. It plays 5,000 histories of each seed, or shrinks one that
 * fails. The script bundles this file, since the engine runs several times slower under Vitest or tsx.
 */
import { parseArgs } from "node:util";
import fc from "fast-check";
import { histories } from "./history.ts";
import { Night } from "./night.ts";
import { COMMON, RARE, violationsIn } from "./promises.ts";

const HISTORIES = 5000;

function fail(...lines: string[]) {
  console.log(lines.join("\n  "));
  process.exitCode = 1;
}

async function play(seed: number, seen: Set<string>) {
  let failures = 0;
  for (const [index, history] of fc.sample(histories, { seed, numRuns: HISTORIES }).entries()) {
    const violations = await violationsIn(history, index, seen);
    if (violations.length === 0) continue;
    failures++;
    fail(`npm run test:simulation -- ${seed} --shrink ${index}`, ...violations);
  }
  console.log(`Seed ${seed}: ${HISTORIES - failures} of ${HISTORIES} histories pass.`);
}

/** Prints the events of the smallest history that still fails, and then that history, ready to be kept as a test. */
async function shrink(seed: number, index: number) {
  const passes = fc.asyncProperty(histories, async (history) => (await violationsIn(history, index)).length === 0);
  const { counterexample } = await fc.check(passes, { seed, path: String(index), numRuns: 1 });
  if (!counterexample) return console.log(`History ${index} of seed ${seed} passes.`);
  const [history] = counterexample;
  const night = new Night(history);
  await Promise.allSettled([night.play()]);
  for (const { at, type, ...event } of night.events) console.log(at, type, JSON.stringify(event));
  fail(JSON.stringify(history), ...(await violationsIn(history, index)));
}

function wholeNumber(text: string) {
  if (!/^\d+$/.test(text)) throw new Error(`A seed or an index is a whole number, and "${text}" is not.`);
  return Number(text);
}

const { values, positionals } = parseArgs({ options: { shrink: { type: "string" } }, allowPositionals: true });
const seeds = positionals.length > 0 ? positionals.map(wholeNumber) : [1];
if (values.shrink === undefined) {
  const seen = new Set<string>();
  for (const seed of seeds) await play(seed, seen);
  const missing = [...COMMON, ...RARE].filter((thing) => !seen.has(thing));
  if (missing.length > 0) fail("No history exercised these:", ...missing);
} else {
  await shrink(seeds[0]!, wholeNumber(values.shrink));
}
