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

/** GitHub now and then answers so to a valid token. */
export const badCredentials: Interceptor = ({ kind }) =>
  kind === "git"
    ? { status: 401, headers: { "www-authenticate": 'Basic realm="GitHub"' }, body: "Invalid username or token." }
    : { status: 401, body: { message: "Bad credentials" } };

/** The answer to a new pull request while the API does not see the branch that was just pushed. */
export const branchNotSeenYet: Interceptor = () => ({
  status: 422,
  body: { message: "Validation Failed", errors: [{ resource: "PullRequest", field: "head", code: "invalid" }] },
});

/** The two ways in which a GraphQL query ends that is too heavy. */
export const resourceLimit: Interceptor = () => ({
  status: 200,
  body: { errors: [{ type: "RESOURCE_LIMITS_EXCEEDED", message: "Resource limits for this query exceeded." }] },
});
export const queryTimeout: Interceptor = () => ({
  status: 504,
  body: { message: "We couldn't respond to your request in time. Sorry about that." },
});

/** Rejects every ref of a push, in git's own protocol. */
export const workflowCheckTimeout: Interceptor = ({ raw }) => {
  const packet = (text: string) => `${(text.length + 4).toString(16).padStart(4, "0")}${text}`;
  const why =
    "Unable to determine if workflow can be created or updated due to timeout; `workflows` scope may be required.";
  const refs = [...raw.toString("latin1").matchAll(/[\da-f]{40} [\da-f]{40} (refs\/.+?)(?=\0|[\da-f]{44} |0000PACK)/g)];
  const report = [packet("unpack ok\n"), ...refs.map(([, ref]) => packet(`ng ${ref} ${why}\n`)), "0000"].join("");
  return {
    status: 200,
    headers: { "content-type": "application/x-git-receive-pack-result" },
    body: `${packet(`\u0001${report}`)}0000`,
  };
};
