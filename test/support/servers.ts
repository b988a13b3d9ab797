/** Servers on loopback that stand in for the outside: a web service, and a company's proxy that leads only to such. */
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import { type AddressInfo, connect } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { createMitmCA, disposeMitmCA, type MitmCA } from "@anthropic-ai/sandbox-runtime/dist/sandbox/mitm-ca.js";
import { mintLeafCert } from "@anthropic-ai/sandbox-runtime/dist/sandbox/mitm-leaf.js";
import { onTestFinished } from "vitest";
import { scratch } from "./scratch.ts";

async function listen(server: http.Server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return (server.address() as AddressInfo).port;
}

let authority: MitmCA | undefined;

/** A server's certificate for the name, and a file with that of the authority that signed it. */
async function certificateFor(name: string) {
  if (!authority) await disposeMitmCA((authority = createMitmCA({})));
  const { certPem: cert, keyPem: key } = mintLeafCert(authority, name);
  const caFile = join(scratch(), "ca.pem");
  writeFileSync(caFile, authority.certPem);
  return { cert, key, caFile };
}

/** Passes a request on to a port of loopback. */
export const passTo =
  (port: number | string): http.RequestListener =>
  (request, response) => {
    const { method, headers } = request;
    const { pathname, search } = new URL(request.url!, "http://unused");
    const upstream = http.request({ host: "127.0.0.1", port, method, headers, path: pathname + search }, (answer) =>
      pipeline(answer, response.writeHead(answer.statusCode!, answer.headers), () => {}),
    );
    request.pipe(upstream.on("error", () => response.destroy()));
  };

/** Records its requests. With `tlsName`, it speaks HTTPS under that name. */
export async function startService({ tlsName, answer }: { tlsName?: string; answer?: http.RequestListener } = {}) {
  const requests: { url: string; headers: http.IncomingHttpHeaders }[] = [];
  const handle: http.RequestListener = (request, response) => {
    requests.push({ url: request.url!, headers: request.headers });
    return answer ? answer(request, response) : response.end("reached\n");
  };
  const certificate = tlsName ? await certificateFor(tlsName) : undefined;
  const port = await listen(certificate ? https.createServer(certificate, handle) : http.createServer(handle));
  return { port, requests, caFile: certificate?.caFile ?? "" };
}

export const PROXY_PASSWORD = "dummy-proxy-password";

/** Leads each host name of `ports` to that port of loopback, and refuses all others. Nothing leaves the machine. */
export async function startCompanyProxy(ports: Record<string, number> = {}) {
  const asked: string[] = [];
  const portFor = (host: string, { headers }: http.IncomingMessage) => {
    asked.push(host);
    return headers["proxy-authorization"] === `Basic ${btoa(`user:${PROXY_PASSWORD}`)}` ? ports[host] : undefined;
  };
  const server = http.createServer((request, response) => {
    const port = portFor(new URL(request.url!).hostname, request);
    return port ? passTo(port)(request, response) : response.writeHead(403).end();
  });
  server.on("connect", (request, socket) => {
    const port = portFor(request.url!.split(":")[0]!, request);
    socket.on("error", () => {});
    if (!port) return void socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    pipeline(socket, connect(port, "127.0.0.1"), socket, () => {});
  });
  const url = `http://user:${PROXY_PASSWORD}@127.0.0.1:${await listen(server)}`;
  return { asked, ports, env: { HTTP_PROXY: url, HTTPS_PROXY: url, NO_PROXY: "127.0.0.1,localhost" } };
}
