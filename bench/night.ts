/** A whole night on the real engine, in the simulation's virtual time. */
import { MINUTE } from "../src/text/units.ts";
import { eventsOf, nightOf, rules } from "../test/engine/nights.ts";
import type { Night } from "../test/simulation/night.ts";
import type { Figure } from "./figure.ts";

const [TASKS, LANES, CHAIN] = [100, 8, 3];
/** In minutes. */
const [CALL, GATE, CI] = [5, 3, 10];

/** Each task holds a lane for two calls and a gate. In a chain, each waits for the call, the gate and the CI of the last. */
const LEAST = Math.max((TASKS * (2 * CALL + GATE)) / LANES, CHAIN * (CALL + GATE + Math.max(CALL, CI)));

async function play(inOneFile: string[]): Promise<Night> {
  const night = nightOf(TASKS, {
    tasks: Array.from({ length: TASKS }, (_, index) => (index % CHAIN === 0 ? undefined : index - 1)),
    lanes: LANES,
    rules: { ...rules, ci: "prompt" },
    durations: { call: CALL * MINUTE, gate: GATE * MINUTE, ci: CI * MINUTE, poll: 15_000 },
    inOneFile,
  });
  const ending = await night.time.until(night.runner().run(), 1_000_000);
  const problems = [
    ...night.audit.violations,
    ...(eventsOf(night, "landed").length === TASKS ? [] : [JSON.stringify(ending)]),
  ];
  if (problems.length > 0) throw new Error(`The night went wrong: ${problems.join(" ")}`);
  return night;
}

function lengthOf(night: Night, what: string, target?: Figure["target"]): Figure[] {
  const minutes = night.time.now() / MINUTE;
  return [
    { what: `${what}: length`, unit: "min", measured: minutes },
    { what: `${what}: length over the least, ${LEAST} min`, unit: "times", measured: minutes / LEAST, target },
    { what: `${what}: agent calls`, measured: night.calls },
  ];
}

/** The minutes in which some change was between its first merge call and its landing. */
function minutesResolving(night: Night): number {
  const resolving = new Set<string>();
  let [total, last] = [0, 0];
  for (const event of night.events) {
    if (resolving.size > 0) total += event.at - last;
    last = event.at;
    if (event.type === "call-started" && event.mode === "merge") resolving.add(event.task);
    if (event.type === "landed") resolving.delete(event.task);
  }
  return total / MINUTE;
}

export async function wholeNight(): Promise<Figure[]> {
  const clean = await play([]);
  const crowded = await play(Array.from({ length: TASKS / 5 }, (_, index) => `t${5 * index}`));
  const what = "That night with a fifth in one file";
  const merges = eventsOf(crowded, "call-started").filter(({ mode }) => mode === "merge");
  return [
    ...lengthOf(clean, "A night of 100 issues", { atMost: 1.15 }),
    ...lengthOf(crowded, what),
    { what: `${what}: merge calls`, measured: merges.length },
    { what: `${what}: time with a resolution on its way to land`, unit: "min", measured: minutesResolving(crowded) },
  ];
}
