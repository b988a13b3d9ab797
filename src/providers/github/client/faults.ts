/** Classifies failed requests by what to do next: retry, wait for a rate limit, or give up. */
import { GraphqlResponseError } from "@octokit/graphql";
import { RequestError } from "octokit";
import * as z from "zod";
import { messageOf, UserError } from "../../../errors.ts";
import { oneLine } from "../../../text/bound.ts";

/** GitHub understood the request and said no. A GraphQL error has the status that REST would have given. */
export class Refusal extends UserError {
  readonly status: number;
  /** GitHub's own message, which is the only way to tell some refusals apart. */
  readonly reason: string;

  constructor(status: number, reason: string) {
    super(
      status === 401 ? `GitHub does not accept the token: ${reason}` : `GitHub refused a request: ${reason}`,
      status === 401
        ? "Set GH_TOKEN to a valid token, or run `gh auth login`."
        : "Run `ralph doctor` to check the token's rights.",
      // A token that is wrong or lacks a right would fail every task, each after its agent was paid.
      { concernsOneTask: status !== 401 && (status !== 403 || /\bis locked\b/i.test(reason)) },
    );
    this.status = status;
    this.reason = reason;
  }
}

/** Whether GitHub refused this request in particular. A rejected token does not count, as it fails every request. */
export const isRefusal = (error: unknown): error is Refusal => error instanceof Refusal && error.status !== 401;

/** For `catch`: these refusals become undefined, and anything else is thrown again. */
export const ignoreStatus =
  (...statuses: number[]) =>
  (error: unknown): undefined => {
    if (error instanceof Refusal && statuses.includes(error.status)) return undefined;
    throw error;
  };

/** A reply that ended early or holds no data. */
export class BrokenReply extends Error {}

export type RequestFault =
  /** The fault may be temporary. If the request was a write, it may have taken effect. */
  | { kind: "outage"; why: string }
  /** A rate limit, so the request had no effect. `waitMs` is missing where GitHub names no time. */
  | { kind: "limit"; waitMs?: number }
  /** GitHub now and then rejects a valid token. The request had no effect. */
  | { kind: "unauthorized"; error: Refusal }
  | { kind: "final"; error: unknown };

type Headers = Record<string, string | number | undefined>;

const LIMITED = /rate limit|abuse detection|submitted too quickly/i;
const PASSING = /something went wrong|timed? ?out|try again/i;
const STATUS_OF_TYPE: Record<string, number> = {
  FORBIDDEN: 403,
  INSUFFICIENT_SCOPES: 403,
  NOT_FOUND: 404,
  UNPROCESSABLE: 422,
  INTERNAL: 500,
  SERVICE_UNAVAILABLE: 503,
};

const Detail = z.object({ message: z.string(), field: z.string(), code: z.string() }).partial();
const ErrorBody = z.object({
  message: z.string(),
  errors: z.array(z.union([z.string(), Detail])).default([]),
});

function reasonOf(error: RequestError): string {
  const body = ErrorBody.safeParse(error.response?.data).data;
  if (!body) return error.response ? `HTTP ${error.status}` : error.message;
  const details = body.errors.map((detail) =>
    typeof detail === "string" ? detail : (detail.message ?? [detail.field, detail.code].join(" ")),
  );
  return [body.message, ...details].join(": ");
}

function limit(headers: Headers, now: number): RequestFault {
  const retryAfter = Number(headers["retry-after"]);
  if (retryAfter >= 0) return { kind: "limit", waitMs: Math.max(retryAfter, 1) * 1000 };
  const reset = Number(headers["x-ratelimit-reset"]) * 1000;
  if (headers["x-ratelimit-remaining"] !== "0" || !reset) return { kind: "limit" };
  // The wait is measured by GitHub's clock, since this machine's may be wrong.
  return { kind: "limit", waitMs: Math.max(reset - (Date.parse(String(headers.date)) || now), 0) + 1000 };
}

const exceedsResources = (error: GraphqlResponseError<unknown>): boolean =>
  error.errors?.some(({ type, message }) => type === "RESOURCE_LIMITS_EXCEEDED" || /resource limits/i.test(message)) ??
  false;

/** GitHub ends a GraphQL query that needs too many resources, or more than ten seconds. The latter looks like an outage. */
export function mayBeTooHeavy(error: unknown): boolean {
  if (error instanceof GraphqlResponseError) return exceedsResources(error) || PASSING.test(error.message);
  return error instanceof RequestError && (error.status === 502 || error.status === 504);
}

export function classify(error: unknown, now: number): RequestFault {
  if (error instanceof GraphqlResponseError) {
    const errors = error.errors ?? [];
    const reason = oneLine([...new Set(errors.map(({ message }) => message))].join(" "), 500);
    if (LIMITED.test(reason) || errors.some(({ type }) => /^RATE_LIMIT(ED)?$/.test(type))) {
      return limit(error.headers, now);
    }
    if (exceedsResources(error)) return { kind: "outage", why: "a query exceeded its resource limits" };
    const status = STATUS_OF_TYPE[errors[0]?.type ?? ""] ?? (PASSING.test(reason) ? 500 : 422);
    return status >= 500 ? { kind: "outage", why: reason } : { kind: "final", error: new Refusal(status, reason) };
  }
  if (error instanceof RequestError) {
    const { status } = error;
    const headers: Headers = error.response?.headers ?? {};
    const reason = oneLine(reasonOf(error), 500);
    const spent = status === 403 && headers["x-ratelimit-remaining"] === "0";
    const toldToWait = status < 500 && ("retry-after" in headers || LIMITED.test(reason));
    if (status === 429 || spent || toldToWait) return limit(headers, now);
    if (status >= 500 || status === 408) return { kind: "outage", why: reason };
    return { kind: status === 401 ? "unauthorized" : "final", error: new Refusal(status, reason) };
  }
  return error instanceof BrokenReply ? { kind: "outage", why: messageOf(error) } : { kind: "final", error };
}
