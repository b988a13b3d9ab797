import { fingerprint, slug } from "../../text/names.ts";

/** A task's key. People recognise it by `hints`, and two keys are equal exactly when their `identity` is. */
export const taskKey = (hints: string[], identity: string[]): string =>
  [...hints.map(slug), fingerprint(...identity)].filter((part) => part).join("-");
