import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { describeOperation, serveGraphql } from "./graphql/execute.ts";
import { Repository, type RepositoryOptions } from "./model/repository.ts";
import { Site } from "./model/site.ts";
import type { Interceptor, Reply, Request } from "./request.ts";
import { appRoute } from "./rest/apps.ts";
import { hasOpenApi, problemsByOpenApi } from "./rest/openapi.ts";
import { serveRest } from "./rest/serve.ts";
import { gitPath, serveGit } from "./smart-http.ts";

/** Logs are downloaded from a host outside the API. */
const isRestApi = ({ kind, path }: Request) => kind === "rest" && !path.startsWith("/logs/");

/** A GitHub on loopback that holds state: REST, GraphQL and git, under github.com's paths and Enterprise Server's. */
export class GitHub extends Site {
  readonly requests: Request[] = [];
  /** Faults of the stand-in itself, and what GitHub's schemas reject. A test that meets one must fail. */
  readonly problems: unknown[] = [];
  readonly #interceptors: { matches: (request: Request) => boolean; intercept: Interceptor; left: number }[] = [];
  readonly #attachments = new Map<string, Buffer>();
  readonly #server: Server;

  static async start() {
    const server = createServer({ keepAliveTimeout: 120_000 }).listen(0, "127.0.0.1");
    await once(server, "listening");
    return new GitHub(server);
  }

  private constructor(server: Server) {
    super(`http://127.0.0.1:${(server.address() as AddressInfo).port}`, mkdtempSync(join(tmpdir(), "ralph-github-")));
    this.#server = server.on("request", (incoming, outgoing) => {
      // A client that is killed leaves its request unfinished.
      this.#answer(incoming, outgoing).catch((error) => {
        if (incoming.complete) this.problems.push(error);
        outgoing.destroy();
      });
    });
  }

  /** Uploads a file as a person who drops it into a comment does, and returns its address. */
  attach(content: Buffer) {
    const id = randomUUID();
    this.#attachments.set(id, content);
    return `${this.url}/user-attachments/assets/${id}`;
  }

  createRepository(options: RepositoryOptions = {}) {
    return new Repository(this, options);
  }

  get apiRequests() {
    return this.requests.filter((request) => request.kind !== "git");
  }

  get writes() {
    return this.requests.filter((request) => request.write);
  }

  /** Intercepts the next `times` requests that match; a pattern is tried on the name. The result ends it early. */
  intercept(which: RegExp | ((request: Request) => boolean), intercept: Interceptor, times = 1) {
    const matches = which instanceof RegExp ? (request: Request) => which.test(request.name) : which;
    const entry = { matches, intercept, left: times };
    this.#interceptors.push(entry);
    return () => void (entry.left = 0);
  }

  async close() {
    this.#server.close().closeAllConnections();
    await once(this.#server, "close");
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }

  async #answer(incoming: IncomingMessage, outgoing: ServerResponse) {
    const request = await this.#read(incoming);
    this.requests.push(request);
    const entry = this.#interceptors.find(({ matches, left }) => left > 0 && matches(request));
    if (entry) entry.left--;
    let served: Reply | undefined;
    const serve = async () => (served = await this.#serve(request));
    const reply = await (entry ? entry.intercept(request, serve) : serve());
    // A test's own reply is a fault on purpose. The demo and the benchmark have no use for the check.
    if (process.env.VITEST && hasOpenApi && isRestApi(request))
      this.problems.push(...problemsByOpenApi(request, served));
    if (!reply) return void outgoing.destroy();
    const { status, headers, body } = reply;
    const isJson = typeof body === "object" && !Buffer.isBuffer(body);
    request.status = status;
    outgoing.writeHead(status, {
      date: new Date(this.now()).toUTCString(),
      "content-type": `${isJson ? "application/json" : "text/plain"}; charset=utf-8`,
      ...headers,
    });
    outgoing.end(isJson ? JSON.stringify(body) : body);
  }

  async #read(incoming: IncomingMessage): Promise<Request> {
    const { method = "GET", headers } = incoming;
    const { pathname, searchParams: query } = new URL(incoming.url!, this.url);
    const path = pathname.replace(/^\/api(\/v3)?(?=\/)/, "");
    const isAttachment = /^\/(user-attachments|signed)\//.test(path);
    const kind = gitPath.test(path) ? "git" : isAttachment ? "attachment" : path === "/graphql" ? "graphql" : "rest";
    const raw = await buffer(incoming);
    const json = kind !== "git" && raw.length > 0 ? JSON.parse(raw.toString()) : {};
    const write = kind === "git" ? path.endsWith("/git-receive-pack") : method !== "GET";
    const summary = kind === "graphql" ? describeOperation(json.query) : { name: `${method} ${path}`, write };
    return {
      kind,
      method,
      path,
      query,
      headers,
      raw,
      json,
      login: this.authenticate(headers.authorization),
      ...summary,
    };
  }

  /** An attachment's address needs a token, and redirects to a signed address that refuses one. */
  #serveAttachment({ path, login }: Request): Reply {
    const id = path.split("/").at(-1)!;
    const content = this.#attachments.get(id);
    if (path.startsWith("/signed/")) return login ? { status: 400, body: "" } : { status: 200, body: content };
    return content && login ? { status: 302, headers: { location: `/signed/${id}` } } : { status: 404, body: "" };
  }

  async #serve(request: Request): Promise<Reply> {
    if (request.kind === "git") return serveGit(this, request);
    if (request.kind === "attachment") return this.#serveAttachment(request);
    if (!request.login && !request.path.startsWith("/logs/") && !appRoute.test(request.name))
      return { status: 401, body: { message: "Bad credentials" } };
    try {
      const reply = request.kind === "graphql" ? serveGraphql(this, request) : serveRest(this, request);
      const hasScopes = request.login && !request.login.endsWith("[bot]");
      return { ...reply, headers: { ...(hasScopes && { "x-oauth-scopes": "repo, workflow" }), ...reply.headers } };
    } catch (error) {
      this.problems.push(error);
      return { status: 400, body: { message: String(error) } };
    }
  }
}
