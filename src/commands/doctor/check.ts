import { messageOf, UserError } from "../../errors.ts";

/** Only `failed` would stop a run. A check is `skipped` when one that it builds on has failed. */
export type Diagnosis =
  { status: "ok" | "skipped"; detail: string } | { status: "warning" | "failed"; detail: string; fix: string };

export type NamedDiagnosis = { name: string } & Diagnosis;

export const ok = (detail: string): Diagnosis => ({ status: "ok", detail });
export const warning = (detail: string, fix: string): Diagnosis => ({ status: "warning", detail, fix });
export const failed = (detail: string, fix: string): Diagnosis => ({ status: "failed", detail, fix });
export const skipped = (needs: string): Diagnosis => ({ status: "skipped", detail: `needs ${needs}` });

export const failureOf = (error: unknown): Diagnosis =>
  error instanceof UserError
    ? failed(error.message, error.fix)
    : failed(messageOf(error), "Fix that if the cause is on this machine. Otherwise, please report it.");

/** Never throws, so that one check cannot keep another from running. */
export async function check(name: string, examine: () => Diagnosis | Promise<Diagnosis>): Promise<NamedDiagnosis> {
  try {
    return { name, ...(await examine()) };
  } catch (error) {
    return { name, ...failureOf(error) };
  }
}

/** Waits for a value that later checks need. If that throws, the error becomes a failed diagnosis. */
export const valueOrFailure = <T>(
  pending: Promise<T>,
): Promise<{ value: T; failure?: never } | { value?: never; failure: Diagnosis }> =>
  pending.then(
    (value) => ({ value }),
    (error: unknown) => ({ failure: failureOf(error) }),
  );
