import { expect, test } from "vitest";
import type { Policy } from "../../src/model/policy.ts";
import { noProgress } from "../../src/model/progress.ts";
import { progressAfterCall, type CallResult } from "../../src/engine/steps/call-result.ts";
import { policy, work } from "./situation.ts";

const said = (signal: string) => ({ kind: "answered" as const, message: `Words.\n<promise>${signal}</promise>` });
const nothing = { changed: false, empty: true };
const prompt = { promise: "COMPLETE" };

function outcome(facts: Partial<CallResult>, terms: Partial<Policy>) {
  const result = { answer: said("STOP"), work, changed: true, refusals: [], empty: false, at: 0, id: "e", ...facts };
  const progress = progressAfterCall({ ...noProgress, attempts: { implement: 1 } }, result, { ...policy, ...terms });
  if (progress.escalation) return "a person";
  return progress.work?.finished ? "the gate" : (progress.history?.at(-1)?.failure?.cause ?? "another round");
}

test.each<[string, Partial<CallResult>, Partial<Policy>, string]>([
  ["a change with no signal", {}, {}, "the gate"],
  ["a claim to be done with nothing changed", { answer: said("COMPLETE"), ...nothing }, {}, "a person"],
  ["an edit inside a submodule", { answer: said("COMPLETE"), refusals: ["lib/a was discarded."] }, {}, "refused"],
  ["BLOCKED", { answer: said("BLOCKED") }, {}, "a person"],
  ["CONTINUE", { answer: said("CONTINUE") }, {}, "another round"],
  ["CONTINUE without progress", { answer: said("CONTINUE"), changed: false }, {}, "no-change"],
  ["a timeout", { answer: { kind: "failed", cause: "timeout", why: "" } }, {}, "timeout"],
  ["a fix that only disputes", { work: { ...work, mode: "fix" }, changed: false }, {}, "the gate"],
  ["a prompt with no promise yet", {}, prompt, "another round"],
  ["a prompt whose call changes nothing", { changed: false }, prompt, "no-change"],
  ["a prompt that already holds", { answer: said("COMPLETE"), ...nothing }, prompt, "the gate"],
  ["the last planned round", {}, { ...prompt, plannedRounds: 1 }, "the gate"],
])("%s", (_name, facts, terms, expected) => {
  expect(outcome(facts, terms)).toBe(expected);
});
