import type { RunnerTestCase } from "vitest";

/** A CLI is silent while it starts, too. Where a busy machine makes that take too long, a retry allows more time. */
export const PATIENT = { retry: 2 };

export const silenceFor = (task: Readonly<RunnerTestCase>) => 15_000 * 3 ** (task.result?.retryCount ?? 0);
