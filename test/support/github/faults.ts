import type { Interceptor } from "./request.ts";

/** The request has no effect. */
export const badGateway: Interceptor = () => ({ status: 502, body: { message: "Server Error" } });

/** The request takes effect, and the client never hears of it. */
export const lostReply: Interceptor = (_request, serve) => serve().then(() => undefined);

export const secondaryLimit =
  (seconds: number): Interceptor =>
  () => ({
    status: 403,
    headers: { "retry-after": String(seconds) },
    body: { message: "You have exceeded a secondary rate limit. Please wait a few minutes before you try again." },
  });

/** GraphQL reports this one with status 200. */
export const primaryLimit =
  (seconds: number): Interceptor =>
  ({ kind }) => {
    const message = "API rate limit exceeded";
    const headers = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": `${Math.ceil(Date.now() / 1000) + seconds}` };
    return kind === "graphql"
      ? { status: 200, headers, body: { errors: [{ type: "RATE_LIMITED", message }] } }
      : { status: 403, headers, body: { message } };
  };
