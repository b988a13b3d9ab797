/** A client that ignores the proxy is stopped by the system and not by Ralph, so only its output tells where it went. */
import { execFileSync } from "node:child_process";
import { readOrEmpty } from "../../files.ts";
import { onLinux } from "../../process/process-list.ts";

const FAILED_CONNECTION =
  /refused|error sending request|(failed|unable|could not|couldn't|can't|cannot) (to )?connect|EPERM|not permitted/i;
const LOCAL_PORT = /(?:localhost|127\.0\.0\.1|::1)\W{1,4}(?:port\W{1,2})?(\d{2,5})\b/g;
/** How Node, curl, ssh, Postgres, Java and Go report a name that they could not resolve or an address with no route. */
const UNREACHABLE_HOST =
  /(?:getaddrinfo (?:EAI_AGAIN|ENOTFOUND) |connect ENETUNREACH |Could not resolve host(?:name|:) |could not translate host name "|UnknownHostException: |dial tcp: lookup )([\w-]+(?:\.[\w-]+)*)/g;
const MOST_HOSTS = 5;
const LONGEST_LINE = 1000;

/** The TCP ports on which something of this machine listens. Nothing is connected to. */
export function listeningPorts(): number[] {
  if (onLinux) {
    const table = readOrEmpty("/proc/net/tcp") + readOrEmpty("/proc/net/tcp6");
    return [...table.matchAll(/:(\w{4}) 0+:0000 0A /g)].map(([, port = ""]) => parseInt(port, 16));
  }
  const listing = execFileSync("/usr/sbin/netstat", ["-an", "-p", "tcp"], { encoding: "utf8", maxBuffer: Infinity });
  return [...listing.matchAll(/\.(\d+) +\*\.\* +LISTEN/g)].map(([, port]) => Number(port));
}

/** The ports of localhost to which, by this output, a connection failed. */
export function failedLocalPorts(output: string): number[] {
  const lines = output.split("\n").filter((line) => line.length <= LONGEST_LINE && FAILED_CONNECTION.test(line));
  return [...new Set(lines.flatMap((line) => [...line.matchAll(LOCAL_PORT)].map(([, port]) => Number(port))))];
}

/** The other machines that, by this output, a client tried to reach without the proxy. */
export function unreachableHosts(output: string): string[] {
  return [...new Set([...output.matchAll(UNREACHABLE_HOST)].map(([, host = ""]) => host))].slice(0, MOST_HOSTS);
}
