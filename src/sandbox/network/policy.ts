/** Decides which hosts a job may reach. Nothing here opens a connection. */
import { isIP } from "node:net";
import {
  matchesDomainPattern,
  splitDomainPatternPort,
} from "@anthropic-ai/sandbox-runtime/dist/sandbox/domain-pattern.js";
import {
  canonicalizeHost,
  formatAuthority,
  isValidHost,
} from "@anthropic-ai/sandbox-runtime/dist/sandbox/parent-proxy.js";
import {
  createResolvedAddressGuard,
  type ResolvedAddressGuard,
} from "@anthropic-ai/sandbox-runtime/dist/sandbox/resolved-address-guard.js";

/** Both lists are written like `sandbox_allow.hosts`. */
export interface NetworkPolicy {
  /** Hosts that the user or Ralph chose by name. They may lie on a private network. */
  named: readonly string[];
  /** Hosts that are open only as far as they are on the public internet. */
  public: readonly string[];
}

export interface Destination {
  host: string;
  port: number;
}

const LOCALHOST = ["localhost", "127.0.0.1", "::1", "0.0.0.0"];
/** The library's guard already denies this machine's own addresses, link-local ones and metadata services. */
const PRIVATE_NETWORKS = ["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10", "fc00::/7"];
/** Behind a company's proxy Ralph never learns a name's address, so names that cannot be public are refused as such. */
const PRIVATE_NAME = /^[^.]*$|\.(internal|local|localhost|localdomain|home\.arpa)$|^metadata\.goog$/;

/** One spelling for each host, so that `0x7f.1` or `Example.com.` cannot slip past a rule. */
function canonicalHost(host: string): string {
  const canonical = canonicalizeHost(host) ?? host;
  return LOCALHOST.includes(canonical) ? "localhost" : canonical;
}

export const isLocalhost = (host: string): boolean => canonicalHost(host) === "localhost";

/** Those of the texts that are HTTP or HTTPS addresses. Any other setting opens nothing, and its tool reports it. */
export const webAddresses = (texts: readonly string[]): URL[] =>
  texts.filter((text) => /^\s*https?:/i.test(text) && URL.canParse(text)).map((text) => new URL(text));

export function destinationOf({ hostname, port, protocol }: URL): Destination {
  return { host: canonicalHost(hostname), port: Number(port) || (protocol === "http:" ? 80 : 443) };
}

/** The entry of `sandbox_allow.hosts` that opens this destination and no other. */
export const hostEntry = ({ host, port }: Destination): string => formatAuthority(canonicalHost(host), port, 0);

export function matchesEntry(entry: string, { host, port }: Destination): boolean {
  const { hostPattern, port: onlyPort = port } = splitDomainPatternPort(entry);
  return onlyPort === port && matchesDomainPattern(canonicalHost(host), canonicalHost(hostPattern));
}

/** The ports of this machine that the policy names. */
export function openLocalPorts({ named }: NetworkPolicy): number[] {
  const entries = named.map(splitDomainPatternPort);
  return [...new Set(entries.flatMap(({ hostPattern, port }) => (port && isLocalhost(hostPattern) ? port : [])))];
}

/**
 * Whether the policy names this very service, such as `my-laptop:11434`, which is then open at whatever address it has.
 * The web's own ports do not count, since metadata services answer there.
 */
export const namesService = ({ named }: NetworkPolicy, destination: Destination): boolean =>
  ![80, 443].includes(destination.port) && named.includes(hostEntry(destination));

/** Judges the addresses that an open name resolves to, since whoever owns the name can point it anywhere. */
export const addressGuard = (policy: NetworkPolicy, access: keyof NetworkPolicy): ResolvedAddressGuard =>
  createResolvedAddressGuard(
    access === "named" ? { allowedDomains: policy.named } : { deniedResolvedAddresses: PRIVATE_NETWORKS },
  );

/** The list that opens the destination, or undefined if it is refused. */
export function accessTo(policy: NetworkPolicy, destination: Destination): keyof NetworkPolicy | undefined {
  if (!isValidHost(destination.host)) return undefined;
  if (policy.named.some((entry) => matchesEntry(entry, destination))) return "named";
  if (!policy.public.some((entry) => matchesEntry(entry, destination))) return undefined;
  const host = canonicalHost(destination.host);
  // The guard judges only addresses that a name resolved to, so a literal address is given with a placeholder name.
  const isPublic = isIP(host)
    ? addressGuard(policy, "public").permits("literal.invalid", host, destination.port)
    : !PRIVATE_NAME.test(host);
  return isPublic ? "public" : undefined;
}

/** Whether `"*"` would open this entry, as far as can be told without resolving it. */
export const isPublicEntry = (entry: string): boolean =>
  webAddresses([`https://${entry}`]).some((url) => accessTo({ named: [], public: ["*"] }, destinationOf(url)));
