import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { messageOf, UserError } from "../../errors.ts";
import type { PageRenderer } from "./renderer.tsx";

/** Checking the Host header stops DNS rebinding. Any port is allowed, so that an SSH tunnel works. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

const HEADERS = {
  "cache-control": "no-store",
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
      .catch((error: unknown): Reply => [500, messageOf(error)])
      .then(([status, body, type = "plain"]) => {
        response.writeHead(status, {
          ...HEADERS,
          "content-security-policy": `${renderer.policy}; frame-ancestors 'none'`,
          "content-type": `text/${type}; charset=utf-8`,
        });
        response.end(body);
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
  const orMissingRun = (html: Promise<string>, part: "page" | "view"): Promise<Reply> =>
    html.then(
      (body) => [200, body, "html"],
      (error: unknown) => {
        if (error instanceof UserError) return [404, renderer.missingRun(part), "html"];
        throw error;
      },
    );
  switch (rest[0]) {
    case "":
      return orMissingRun(renderer.page(run), "page");
    case "runs":
      return orMissingRun(renderer.allRuns(), "page");
    case "view":
      return orMissingRun(renderer.view(run), "view");
    case "story":
      return orMissingRun(renderer.story(searchParams.get("task") ?? "", run), "view");
    default:
      return [404, "There is no such page."];
  }
}
