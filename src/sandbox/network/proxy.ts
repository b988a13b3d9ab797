/**
 * Sets up sandbox-runtime's proxy for one job. The library's own manager has one policy for the whole process, so its
 * parts are used directly, which is why its version is pinned.
 */
import { lookup } from "node:dns";
import type { IncomingMessage, Server } from "node:http";
import type { LookupFunction } from "node:net";
import type { Duplex } from "node:stream";
import { createHttpProxyServer } from "@anthropic-ai/sandbox-runtime/dist/sandbox/http-proxy.js";
import {
  connectViaParentProxy,
  isValidHost,
  type ResolvedParentProxy,
  resolveParentProxy,
  selectParentProxyUrl,
  shouldBypassParentProxy,
  stripBrackets,
} from "@anthropic-ai/sandbox-runtime/dist/sandbox/parent-proxy.js";
import { isResolvedAddressDenied } from "@anthropic-ai/sandbox-runtime/dist/sandbox/resolved-address-guard.js";
import { terminateAndForward } from "@anthropic-ai/sandbox-runtime/dist/sandbox/tls-terminate-proxy.js";
import type { CompanyProxy } from "../../config/company-proxy.ts";
import type { CertificateAuthority } from "./certificates.ts";
import { joinStreams, type Listeners } from "./listeners.ts";
import {
  accessTo,
  addressGuard,
  type Destination,
  destinationOf,
  namesService,
  type NetworkPolicy,
  webAddresses,
} from "./policy.ts";
import { keysFor, restoreKeys, type StandInKey } from "./stand-in-keys.ts";

export interface ProxyOptions {
  policy: NetworkPolicy;
  keys: readonly StandInKey[];
  /** Needed for keys that go over HTTPS. */
  authority?: CertificateAuthority;
  companyProxy: CompanyProxy;
  /** Where other programs can connect to the proxy, the password that tells the job from them. */
  password?: string;
  listeners: Listeners;
  onPublicHost(destination: Destination): void;
  onRefused(destination: Destination): void;
}

const LOOPBACK: LookupFunction = (_name, { all }, done) =>
  all ? done(null, [{ address: "127.0.0.1", family: 4 }]) : done(null, "127.0.0.1", 4);

export class JobProxy {
  readonly #server: Server;
  readonly #parent: ResolvedParentProxy | undefined;
  /** The origin of each connection whose client believes that it talks to a plain HTTP provider directly. */
  readonly #origins = new WeakMap<Duplex, URL>();

  constructor(private readonly options: ProxyOptions) {
    const { httpProxy: http, httpsProxy: https, noProxy } = options.companyProxy;
    this.#parent = resolveParentProxy({ http, https, noProxy });
    this.#server = createHttpProxyServer({
      filter: (port, host) => this.#admit({ host, port }),
      lookupFor: (port) => this.#guardedLookup(port),
      mutateHeadersPlaintext: (headers) =>
        restoreKeys(keysFor(options.keys, new URL(`http://${headers.host}`)), headers),
      parentProxy: this.#parent,
      proxyAuthToken: options.password,
    });
    this.#server.prependListener("request", (request: IncomingMessage) => this.#addOrigin(request));

    // The library can put keys only into tunnels that carry TLS and need no company proxy, so those to a provider are
    // taken out before it sees them.
    const [openTunnel] = this.#server.listeners("connect");
    this.#server.removeAllListeners("connect").on("connect", (request, socket, head) => {
      const origin = this.#providerBehind(request);
      if (!origin) return void openTunnel?.(request, socket, head);
      socket.write("HTTP/1.1 200 Connection Established\r\n\r\n");
      socket.unshift(head);
      this.serveProvider(socket, origin);
    });
  }

  /** Serves a client that knows that it talks to a proxy. */
  serve(socket: Duplex): void {
    this.#server.emit("connection", socket);
  }

  /** Serves a client that speaks straight to the provider at `origin`, and puts the keys into its requests. */
  serveProvider(socket: Duplex, origin: URL): void {
    const { authority } = this.options;
    if (origin.protocol === "https:" && authority) {
      this.#terminateTls(socket, origin, authority).catch(() => socket.destroy());
    } else {
      this.#origins.set(socket, origin);
      this.serve(socket);
    }
  }

  async #terminateTls(socket: Duplex, origin: URL, { ca, trustBundle }: CertificateAuthority): Promise<void> {
    const hostname = stripBrackets(origin.hostname);
    const route = await this.#routeTo({ host: hostname, port: destinationOf(origin).port });
    const addKeys = (headers: IncomingMessage["headers"]): void => {
      headers.host = origin.host;
      restoreKeys(keysFor(this.options.keys, origin), headers);
    };
    const target = { hostname, ...route, upstreamCA: trustBundle };
    terminateAndForward(ca, undefined, addKeys, undefined, socket, Buffer.alloc(0), target);
  }

  #admit(destination: Destination): boolean {
    const access = accessTo(this.options.policy, destination);
    if (access === "public") this.options.onPublicHost(destination);
    // A refusal becomes a line for the user's settings, so text that is no host name stays out of it.
    if (access === undefined && isValidHost(destination.host)) this.options.onRefused(destination);
    return access !== undefined;
  }

  #guardedLookup(port: number): LookupFunction {
    const { policy } = this.options;
    return (host, settings, done) => {
      if (namesService(policy, { host, port })) return lookup(host, settings, done);
      const access = accessTo(policy, { host, port }) ?? "public";
      addressGuard(policy, access).lookupFor(port)(host, settings, (error, ...found) => {
        // A private address needs its name allowed. One of this machine, or a metadata service's, needs the address.
        if (isResolvedAddressDenied(error)) {
          this.options.onRefused({ host: access === "public" ? host : (error.addresses[0] ?? host), port });
        }
        done(error, ...found);
      });
    };
  }

  /** The provider with keys that a CONNECT request leads to. A request without the password is left to be refused. */
  #providerBehind({ url = "", headers }: IncomingMessage): URL | undefined {
    const { keys, password } = this.options;
    const login = Buffer.from(headers["proxy-authorization"]?.split(" ")[1] ?? "", "base64").toString();
    if (password && !login.endsWith(`:${password}`)) return undefined;
    return webAddresses([`https://${url}`, `http://${url}`]).find((origin) => keysFor(keys, origin).length > 0);
  }

  /** Turns a request that was meant for the provider itself into one for a proxy. */
  #addOrigin(request: IncomingMessage): void {
    const origin = this.#origins.get(request.socket);
    if (!origin || !request.url?.startsWith("/")) return;
    request.url = origin.origin + request.url;
    request.headers["proxy-authorization"] = `Basic ${btoa(`ralph:${this.options.password}`)}`;
  }

  /**
   * How the library is to dial a provider. It always dials directly, so behind a company's proxy it is sent to a local
   * port that leads through that proxy. It still checks the certificate against the provider's name.
   */
  async #routeTo({ host, port }: Destination): Promise<{ port: number; lookup: LookupFunction }> {
    const parent = this.#parent;
    const via = parent && !shouldBypassParentProxy(parent, host) && selectParentProxyUrl(parent, { isHttps: true });
    if (!via) return { port, lookup: this.#guardedLookup(port) };
    const localPort = await this.options.listeners.onLoopback(async (socket) =>
      joinStreams(socket, await connectViaParentProxy(via, host, port)),
    );
    return { port: localPort, lookup: LOOPBACK };
  }
}
