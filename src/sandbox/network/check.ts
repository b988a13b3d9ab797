/** Shows by trial that a job cannot reach this machine's ports. The only one that is tried is the check's own. */
import { Listeners } from "./listeners.ts";

/** Asks for the port directly, and if that fails, through the job's proxy. Prints the proxy's answer. */
const TRY_PORT = `
const port = process.argv[1];
function throughProxy() {
  const proxy = new URL(process.env.HTTP_PROXY);
  const headers = { "proxy-authorization": "Basic " + btoa(proxy.username + ":" + proxy.password) };
  const request = { host: proxy.hostname, port: proxy.port, path: "http://127.0.0.1:" + port, headers, agent: false };
  http.get(request, (reply) => console.log(reply.resume().statusCode));
}
net.connect(port, "127.0.0.1").on("error", throughProxy).resume();
`;

/** What a job managed that it should not have, as phrases. `runNode` runs a script in a job, and returns its output. */
export async function findNetworkBreaches(
  runNode: (script: string, argument: string) => Promise<string>,
): Promise<string[]> {
  const listeners = new Listeners();
  let reached = false;
  const port = await listeners.onLoopback((socket) => {
    reached = true;
    socket.end("HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n");
  });
  try {
    const status = (await runNode(TRY_PORT, String(port))).trim();
    if (reached) return ["reach a port of this machine"];
    return status === "403" ? [] : ["use the network without the sandbox's proxy"];
  } finally {
    listeners.close();
  }
}
