/** Chooses which of many failed checks to read, and groups those that failed in the same way. */
import type { CheckFailure } from "../../../model/ports/source.ts";
import type { Check } from "../../../model/task.ts";
import { originOf, withoutMatrix } from "./checks.ts";

/** Each check that is read costs two requests and a download. */
const MAX_CHECKS_READ = 30;
/** More errors than this would leave each too little room in a prompt. The next fix round gets the rest. */
const MAX_ERRORS = 10;
const LAST_LINES = 20;
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

const wasCancelled = (check: Check): boolean => "cancelled" in originOf(check);

/**
 * The checks that are most likely to show different errors: one of each job before a second of any matrix. Cancelled
 * jobs come last, since one failure usually cancels the rest of its matrix.
 */
export function sampleOf(failed: readonly Check[]): Check[] {
  const taken = new Map<string, number>();
  // Multiples of the golden ratio spread evenly over a matrix, and never fall into step with one of its dimensions.
  const spread = failed
    .map((check, index) => ({ check, position: (index * GOLDEN_RATIO) % 1 }))
    .sort((a, b) => a.position - b.position);
  const ranked = spread.map(({ check }) => {
    const job = `${wasCancelled(check)} ${withoutMatrix(check.name).replace(/\d+/g, "")}`;
    const earlier = taken.get(job) ?? 0;
    taken.set(job, earlier + 1);
    return { check, rank: earlier + (wasCancelled(check) ? failed.length : 0) };
  });
  return ranked
    .sort((a, b) => a.rank - b.rank)
    .slice(0, MAX_CHECKS_READ)
    .map(({ check }) => check);
}

/** The lines that tell one error from another, without what differs between two runs of the same error. */
function signatureOf({ name }: Check, text: string): string {
  const lines = text.split("\n");
  return lines
    .filter((line, index) => index >= lines.length - LAST_LINES || /error|fail|panic|exception/i.test(line))
    .join("\n")
    .replaceAll(name, "")
    .replace(/\b[\d.]+ ?(ms|s|seconds?|m|min)\b|\d\d:\d\d:[\d.]+|\b(0x)?[\da-f-]{7,}\b/gi, "");
}

/** One failure for each distinct error among the checks that were read, and one without text for all other checks. */
export function distinctErrors(
  failed: readonly Check[],
  read: readonly { check: Check; text: string }[],
): CheckFailure[] {
  const bySignature = new Map<string, CheckFailure>();
  for (const { check, text } of read) {
    const signature = signatureOf(check, text);
    const failure = bySignature.get(signature) ?? {
      checks: [],
      text: [check.url && `See ${check.url}`, text].filter(Boolean).join("\n\n"),
    };
    failure.checks.push(check);
    bySignature.set(signature, failure);
  }
  const failures = [...bySignature.values()].slice(0, MAX_ERRORS);
  const explained = new Set(failures.flatMap(({ checks }) => checks));
  const others = failed.filter((check) => !explained.has(check));
  return others.length > 0 ? [...failures, { checks: others }] : failures;
}
