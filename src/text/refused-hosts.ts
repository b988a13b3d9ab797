/** The words for hosts that the sandbox refused, which failures, views and the summary share. */

/** Cloud SDKs try these unasked. Opening one would hand the machine's cloud credentials to the agent. */
export const isMetadataService = (entry: string): boolean =>
  /^(169\.254\.|100\.100\.100\.200:|168\.63\.129\.16:|192\.0\.0\.192:|\[fd00:ec2:|\[fd20:ce:|metadata(\.google\.internal|\.goog)?:)/.test(
    entry,
  );

/** Says what to add to which file, or is empty if none of the hosts should be opened. */
export function howToAllow(hosts: readonly string[]): string {
  const entries = hosts.filter((entry) => !isMetadataService(entry)).map((entry) => `"${entry}"`);
  if (entries.length === 0) return "";
  return `To allow that, add to ~/.config/ralph/config.toml: sandbox_allow.hosts = [${entries.join(", ")}]`;
}

export const describeRefusal = (hosts: readonly string[]): string =>
  `The sandbox refused a connection to ${hosts.join(", ")}. ${howToAllow(hosts)}`.trim();

/** Naming these hosts in `sandbox_allow.hosts` would not help, since that opens them only at the proxy. */
export const describeUnreachable = (hosts: readonly string[]): string =>
  `A client tried to reach ${hosts.join(", ")} directly, but the sandbox's only way out is the proxy in HTTPS_PROXY. ` +
  'Have the client use that, or forward a port of this machine to the server and add "localhost:PORT" to sandbox_allow.hosts.';
