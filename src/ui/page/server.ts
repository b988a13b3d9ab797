import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { messageOf, UserError } from "../../errors.ts";
import { CONTENT_SECURITY_POLICY } from "./assets.ts";
import { missingRunPage, type PageRenderer } from "./renderer.tsx";

/** Checking the Host header stops DNS rebinding. Any port is allowed, so that an SSH tunnel works. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

const HEADERS = {
  "cache-control": "no-store",
  "content-security-policy": `${CONTENT_SECURITY_POLICY}; frame-ancestors 'none'`,
  "cross-origin-resource-policy": "same-origin",
  // The address holds the token, and the page links to GitHub.
  "referrer-policy": "no-referrer",
  "x-content-type-options": "nosniff",
};

type Reply = [status: number, body: string, type?: "html"];

/** Every user of the machine can reach loopback, so the address holds a token. */
export async function serve(renderer: PageRenderer, port: number): Promise<{ url: string; close(): void }> {
  const token = randomBytes(24).toString("base64url");
  const server = createServer((request, response) => {
    void answer(renderer, token, request)
      .catch(replyToError)
      .then(([status, body, type = "plain"]) => {
        response.writeHead(status, { ...HEADERS, "content-type": `text/${type}; charset=utf-8` }).end(body);
      });
  });
  await once(server.listen(port, "127.0.0.1"), "listening").catch((error: unknown) => {
    throw new UserError(`Port ${port} cannot be used: ${messageOf(error)}`, "Choose another, or leave --port out.");
  });
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/${token}/`,
    close: () => server.close().closeAllConnections(),
  };
}

async function answer(renderer: PageRenderer, token: string, request: IncomingMessage): Promise<Reply> {
  if (!LOOPBACK_HOST.test(request.headers.host ?? "")) return [403, "This page is served to this machine only."];
  const { pathname, searchParams } = new URL(`http://localhost${request.url}`);
  const [, given = "", ...rest] = pathname.split("/");
  const [actual, expected] = [Buffer.from(given), Buffer.from(token)];
  if (actual.length !== expected.length || !timingSafeEqual(actual, expected) || rest.length !== 1) {
    return [403, "Open the whole address that `ralph ui` printed."];
  }
  if (request.method !== "GET" && request.method !== "HEAD") return [405, "This page is read-only."];

  const run = searchParams.get("run") ?? undefined;
  switch (rest[0]) {
    case "":
      return [200, await renderer.page(run), "html"];
    case "runs":
      return [200, await renderer.allRuns(), "html"];
    case "story":
      return [200, await renderer.story(searchParams.get("task") ?? "", run), "html"];
    default:
      return [404, "There is no such page."];
  }
}

/** The renderer's only `UserError` is that the address names a run which is not there. */
const replyToError = (error: unknown): Reply =>
  error instanceof UserError ? [404, missingRunPage(), "html"] : [500, messageOf(error)];
