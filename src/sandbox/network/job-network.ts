/** Gives one job its way out: a proxy with the job's own policy and keys, and the ports of this machine that are open. */
import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { lazy } from "../../cache.ts";
import { companyProxyOf } from "../../config/company-proxy.ts";
import type { Project } from "../../config/project.ts";
import { jobEnvironment } from "../environment.ts";
import type { Job } from "../sandbox.ts";
import type { CertificateAuthority } from "./certificates.ts";
import { joinStreams, Listeners, type OnConnection } from "./listeners.ts";
import { policyFor, rememberTargetHost } from "./open-hosts.ts";
import { destinationOf, hostEntry, isLocalhost, openLocalPorts } from "./policy.ts";
import type { JobProxy } from "./proxy.ts";
import { proxyVariables } from "./proxy-variables.ts";
import { withStandInKeys } from "./stand-in-keys.ts";

export interface JobNetwork {
  /** All of the job's variables, with the proxy's address and with stand-ins for keys. */
  env: Record<string, string>;
  /** The ports that must answer on the job's loopback: the proxy's, and those of this machine that are open. */
  ports: number[];
  /** Fills as the job runs. */
  refused: ReadonlySet<string>;
  close(): void;
}

export interface NetworkSetup {
  project: Project;
  /** With a loopback of its own, the job reaches Ralph through the relay. Without, the proxy is a port of this machine. */
  privateLoopback: boolean;
  authority: () => Promise<CertificateAuthority>;
}

/** Below the range from which the system hands out free ports, and not the default of any common server. */
const PRIVATE_PROXY_PORT = 29_128;
/** A job chooses the hosts that it asks for, and must not fill memory or a report with them. */
const MOST_REFUSALS = 20;

/** `folder` takes the sockets and certificates. The job must be able to read it, and no other job. */
export async function openJobNetwork(setup: NetworkSetup, job: Job, folder: string): Promise<JobNetwork> {
  const { project, privateLoopback } = setup;
  const policy = policyFor(project, job);
  const { env, keys } = withStandInKeys(jobEnvironment(project, job), job.agent);
  const providers = keys.flatMap(({ urls }) => urls);
  const localProviders = providers.filter(({ hostname }) => isLocalhost(hostname));
  const authority = providers.some(({ protocol }) => protocol === "https:") ? await setup.authority() : undefined;
  const password = privateLoopback ? undefined : randomUUID();
  const companyProxy = companyProxyOf(project.env);
  const listeners = new Listeners();
  const refused = new Set<string>();
  const usedPublicHosts = new Set<string>();

  // Most jobs never connect, and the proxy takes a while to load.
  const proxy = lazy(async (): Promise<JobProxy> => {
    const { JobProxy } = await import("./proxy.ts");
    return new JobProxy({
      policy,
      keys,
      authority,
      companyProxy,
      password,
      listeners,
      onPublicHost(destination) {
        if (job.bareTarget) usedPublicHosts.add(hostEntry(destination));
      },
      onRefused(destination) {
        // A name that looks public is refused only once it has resolved to a private address.
        usedPublicHosts.delete(hostEntry(destination));
        if (refused.size < MOST_REFUSALS) refused.add(hostEntry(destination));
      },
    });
  });

  const serve: OnConnection = async (socket) => (await proxy()).serve(socket);
  const localPorts = openLocalPorts(policy);
  const proxyPort = privateLoopback ? PRIVATE_PROXY_PORT : await listeners.onLoopback(serve);
  if (privateLoopback) {
    await listeners.onUnixSocket(join(folder, String(proxyPort)), serve);
    for (const port of localPorts) {
      const provider = localProviders.find((url) => destinationOf(url).port === port);
      await listeners.onUnixSocket(join(folder, String(port)), async (socket) => {
        if (provider) (await proxy()).serveProvider(socket, provider);
        else joinStreams(socket, connect({ host: "localhost", port, allowHalfOpen: true, noDelay: true }));
      });
    }
  }

  const address = new URL(`http://${password ? `ralph:${password}@` : ""}127.0.0.1:${proxyPort}`);
  // On the machine's own loopback, a request for a local provider gets its key only by going through the proxy.
  const proxiedNames = privateLoopback ? [] : localProviders.map(({ hostname }) => hostname);
  return {
    env: { ...env, ...proxyVariables(address, proxiedNames, env), ...(authority && trust(authority, folder)) },
    ports: [proxyPort, ...localPorts],
    refused,
    close() {
      listeners.close();
      for (const entry of usedPublicHosts) rememberTargetHost(project, job, entry);
    },
  };
}

/** Writes the certificates into the folder, and returns the variables that make tools trust them. */
function trust({ trustBundle, variables }: CertificateAuthority, folder: string): Record<string, string> {
  const file = join(folder, "certificates.pem");
  writeFileSync(file, trustBundle);
  return Object.fromEntries(variables.map((name) => [name, file]));
}
