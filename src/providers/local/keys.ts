import { fingerprint, slug } from "../../text/names.ts";

/** A task's key: the `hints`, for people to recognise it by, and a hash of the `identity`, which makes it unique. */
export const taskKey = (hints: string[], identity: string[]): string =>
  [...hints.map(slug), fingerprint(...identity)].filter((part) => part).join("-");
