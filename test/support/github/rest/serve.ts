import { createHash } from "node:crypto";
import { CheckRun } from "../model/ci.ts";
import { found, Refusal, type Site, Unsupported } from "../model/site.ts";
import type { Reply, Request } from "../request.ts";
import { appRoute, serveApp } from "./apps.ts";
import { checkRoutes } from "./checks.ts";
import { issueRoutes } from "./issues.ts";
import { pullRoutes } from "./pulls.ts";
import { repositoryRoutes } from "./repository.ts";
import { ok, thingOf } from "./route.ts";

const routes = Object.entries({ ...repositoryRoutes, ...issueRoutes, ...pullRoutes, ...checkRoutes }).map(
  ([name, handle]) => ({
    pattern: new RegExp(`^${name.replace(/:\w+/g, "([^/]+)").replace(/\*\w+/, "(.+)")}$`),
    handle,
  }),
);

function dispatch(site: Site, request: Request) {
  if (appRoute.test(request.name)) return serveApp(site, request);
  if (request.name === "GET /user") return ok({ login: request.login, type: "User" });
  if (request.path.startsWith("/logs/")) return ok(thingOf(site, request.path.slice(6), CheckRun).log);
  const [, name = "", rest] = /^\/repos\/([^/]+\/[^/]+)(.*)$/.exec(request.path) ?? [];
  for (const { pattern, handle } of routes) {
    const match = pattern.exec(`${request.method} ${rest || "/"}`);
    if (name && match) {
      const context = { ...request, repo: found(site.repository(name)), by: request.login! };
      return handle(context, ...match.slice(1).map(decodeURIComponent));
    }
  }
  throw new Unsupported(request.name);
}

export function serveRest(site: Site, request: Request): Reply {
  try {
    const reply = dispatch(site, request);
    if (request.method !== "GET" || reply.status !== 200) return reply;
    const etag = `W/"${createHash("sha1").update(JSON.stringify(reply.body)).digest("hex")}"`;
    if (request.headers["if-none-match"] === etag) return { status: 304, headers: { etag } };
    return { ...reply, headers: { ...reply.headers, etag } };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { status: error.status, body: { message: error.message, errors: error.errors } };
  }
}
