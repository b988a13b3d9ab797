/**
 * A job with a loopback of its own can reach nothing outside but Unix sockets. The relay runs beside it, and passes each
 * of a few ports of that loopback on to the socket with the port's number. It is written for Node, which is sure to be
 * installed.
 */
import type { ProcessResult } from "../../process/command.ts";

export interface Relay {
  /** Holds the sockets. */
  folder: string;
  ports: readonly number[];
}

const ERROR_PREFIX = "ralph-sandbox: ";

const RELAY = `
const [fs, net, { pipeline }] = ["node:fs", "node:net", "node:stream"].map(require);
const [folder, ...ports] = process.argv.slice(1);
// Agents end their servers with "pkill node".
process.title = "ralph-relay";
const listen = (port, host) => new Promise((resolve, reject) => {
  const options = { allowHalfOpen: true, noDelay: true };
  net.createServer(options, (client) => {
    pipeline(client, net.connect({ ...options, path: folder + "/" + port }), client, () => {});
  }).on("error", reject).listen(Number(port), host, resolve);
});
// A system without IPv6 has no ::1.
Promise.all(ports.flatMap((port) => [listen(port, "127.0.0.1"), listen(port, "::1").catch(() => {})]))
  .then(() => "ready", (error) => error.message)
  .then((status) => (fs.writeSync(1, status), fs.closeSync(1), fs.closeSync(2)));
`;

/** `$(… &)` returns once the relay has closed its output. The user's Node settings would only slow its start. */
const START = `
node=$1 relay=$2 folder=$3 ports=$4; shift 4
status=$(unset NODE_OPTIONS NODE_EXTRA_CA_CERTS; "$node" --eval "$relay" "$folder" $ports 2>&1 &)
test "$status" = ready || { echo "${ERROR_PREFIX}the network relay did not start: $status" >&2; exit 1; }
command -v "$1" > /dev/null || { echo "${ERROR_PREFIX}$1: command not found" >&2; exit 1; }
exec "$@"
`;

/** The command that starts the relay with the program `node`, waits until it listens, and then becomes `argv`. */
export function withRelay(node: string, { folder, ports }: Relay, argv: readonly string[]): string[] {
  return ["/bin/sh", "-c", START, "sh", node, RELAY, folder, ports.join(" "), ...argv];
}

/** Whether the command from `withRelay` ended before it had started the job. */
export const relayFailed = ({ exitCode, output }: ProcessResult): boolean =>
  exitCode === 1 && output.startsWith(ERROR_PREFIX);
