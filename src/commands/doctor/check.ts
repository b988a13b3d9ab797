import { messageOf, UserError } from "../../errors.ts";

/** Only `failed` would stop a run. A check is `skipped` when one that it builds on has failed. */
export type Diagnosis =
  { status: "ok" | "skipped"; detail: string } | { status: "warning" | "failed"; detail: string; fix: string };

export type NamedDiagnosis = { name: string } & Diagnosis;

export const ok = (detail: string): Diagnosis => ({ status: "ok", detail });
export const warning = (detail: string, fix: string): Diagnosis => ({ status: "warning", detail, fix });
export const failed = (detail: string, fix: string): Diagnosis => ({ status: "failed", detail, fix });
export const skipped = (what: string): Diagnosis => ({ status: "skipped", detail: `needs ${what}` });

/** One diagnosis for a list of problems, which is only a warning if none of them is fatal. */
export const ofProblems = (problems: { problem: string; fix: string; fatal?: boolean }[]): Diagnosis =>
  (problems.some(({ fatal }) => fatal) ? failed : warning)(
    problems.map(({ problem }) => problem).join("\n"),
    [...new Set(problems.map(({ fix }) => fix))].join("\n"),
  );

class Skipped extends Error {}

/** Awaits something that a check depends on. If that fails, the check is skipped, since another check reports the cause. */
export const needs = <T>(what: string, pending: Promise<T>): Promise<T> =>
  pending.catch(() => Promise.reject(new Skipped(what)));

export function diagnosisOfError(error: unknown): Diagnosis {
  if (error instanceof Skipped) return skipped(error.message);
  if (error instanceof UserError) return failed(error.message, error.fix);
  return failed(messageOf(error), "Fix that if the cause is on this machine. Otherwise, please report it.");
}

/** Never throws, so that one check cannot keep another from running. */
export async function check(name: string, examine: () => Diagnosis | Promise<Diagnosis>): Promise<NamedDiagnosis> {
  try {
    return { name, ...(await examine()) };
  } catch (error) {
    return { name, ...diagnosisOfError(error) };
  }
}
