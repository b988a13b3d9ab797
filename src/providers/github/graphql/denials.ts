/** What a token may be denied while it can read the rest of a query. */
import type { GraphqlError } from "../client/client.ts";

/** A requested reviewer can be a team, as CODEOWNERS makes it, and few tokens may see teams. */
const GUARDED: readonly unknown[] = [
  "statusCheckRollup",
  "refUpdateRule",
  "branchProtectionRule",
  "blockedBy",
  "parent",
  "requestedReviewer",
];

export const isDenial = ({ type, path = [] }: GraphqlError): boolean =>
  type === "FORBIDDEN" && path.some((step) => GUARDED.includes(step));

/** Whether the checks under this field of the repository were denied. */
export const checksDenied = (errors: readonly GraphqlError[], field: string): boolean =>
  errors.some(({ path = [] }) => path[1] === field && path.includes("statusCheckRollup"));
