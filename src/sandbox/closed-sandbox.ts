import { mkdtempSync, realpathSync } from "node:fs";
import { rm } from "node:fs/promises";
import { isatty } from "node:tty";
import pLimit from "p-limit";
import { lazy } from "../cache.ts";
import type { Project } from "../config/project.ts";
import type { Supervision } from "../process/command.ts";
import { attach, supervise } from "../process/supervise.ts";
import type { SandboxBackend, WrappedJob } from "./backend.ts";
import { cacheCopyJob } from "./caches.ts";
import { homeFor } from "./home.ts";
import { failedLocalPorts, listeningPorts } from "./network/direct-connections.ts";
import { type JobNetwork, type NetworkSetup, openJobNetwork } from "./network/job-network.ts";
import type { Job, JobResult, Sandbox } from "./sandbox.ts";
import { writePackageManagerSettings } from "./package-manager-settings.ts";

/** Runs each job through a backend, with a home and a network that fit the job. */
export class ClosedSandbox implements Sandbox {
  readonly #networkSetup: NetworkSetup;
  readonly #oneCopyAtATime = pLimit(1);

  constructor(
    private readonly project: Project,
    private readonly backend: SandboxBackend,
  ) {
    const authority = lazy(async () =>
      (await import("./network/certificates.ts")).createCertificateAuthority(project.env),
    );
    this.#networkSetup = { project, privateLoopback: backend.privateLoopback, authority };
  }

  async run(job: Job, supervision: Supervision): Promise<JobResult> {
    const copyJob = cacheCopyJob(this.project, job);
    // A copy that fails costs the agent only some downloads.
    if (copyJob)
      await this.#oneCopyAtATime(() =>
        this.#run(copyJob, { signal: supervision.signal, timeoutMs: supervision.timeoutMs }),
      );
    return this.#run(job, supervision);
  }

  attach(job: Job, signal?: AbortSignal): ReturnType<Sandbox["attach"]> {
    return this.#withWrappedJob(job, isatty(0) && isatty(1), async ({ command }, { refused }) => ({
      exitCode: await attach(command, signal),
      refusedHosts: [...refused],
    }));
  }

  #run(job: Job, supervision: Supervision): Promise<JobResult> {
    return this.#withWrappedJob(job, false, async ({ command, failedToStart }, network) => {
      const result = await supervise(command, supervision);
      if (result.how === "exited" && failedToStart(result)) {
        return { ...result, how: "not-started", exitCode: undefined, refusedHosts: [] };
      }
      const failedPorts = result.exitCode === 0 ? [] : failedLocalPorts(result.output);
      const closedPorts = failedPorts.filter(
        (port) => !network.ports.includes(port) && listeningPorts().includes(port),
      );
      return {
        ...result,
        refusedHosts: [...new Set([...network.refused, ...closedPorts.map((port) => `localhost:${port}`)])],
      };
    });
  }

  async #withWrappedJob<T>(
    job: Job,
    terminal: boolean,
    work: (wrapped: WrappedJob, network: JobNetwork) => Promise<T>,
  ): Promise<T> {
    writePackageManagerSettings(this.project, homeFor(this.project, job));
    // Not under TMPDIR, which can be long: a socket's path may have only 104 bytes.
    const folder = realpathSync(mkdtempSync("/tmp/ralph-"));
    let network: JobNetwork | undefined;
    let wrapped: WrappedJob | undefined;
    try {
      network = await openJobNetwork(this.#networkSetup, job, folder);
      wrapped = await this.backend.wrap(job, { env: network.env, ports: network.ports, folder, terminal });
      const command = { ifOrphaned: { argv: ["rm", "-rf", folder] }, ...wrapped.command };
      return await work({ ...wrapped, command }, network);
    } finally {
      network?.close();
      await wrapped?.cleanUp?.();
      // On macOS the job writes here, and may have made something that cannot be removed.
      await rm(folder, { recursive: true, force: true }).catch(() => {});
    }
  }
}
