/** Gathers the hosts that are open to a job. */
import { appendFileSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Project } from "../../config/project.ts";
import { readOrEmpty } from "../../files.ts";
import { homeInside } from "../layout.ts";
import { registryUrls } from "../registries.ts";
import type { CommandRole, Job } from "../sandbox.ts";
import { destinationOf, hostEntry, type NetworkPolicy, webAddresses } from "./policy.ts";

/** Hosts that serve packages. Those that also keep anyone's files, such as github.com, are left out. */
const PACKAGE_REGISTRIES = [
  ["registry.npmjs.org", "registry.yarnpkg.com", "repo.yarnpkg.com", "nodejs.org", "jsr.io", "npm.jsr.io"],
  ["pypi.org", "files.pythonhosted.org", "conda.anaconda.org", "repo.anaconda.com"],
  ["index.crates.io", "static.crates.io", "static.rust-lang.org", "proxy.golang.org", "sum.golang.org"],
  ["repo.maven.apache.org", "repo1.maven.org", "maven.google.com", "dl.google.com"],
  ["plugins.gradle.org", "plugins-artifacts.gradle.org", "services.gradle.org"],
  ["rubygems.org", "index.rubygems.org", "api.nuget.org", "repo.packagist.org", "repo.hex.pm", "builds.hex.pm"],
  ["pub.dev", "hackage.haskell.org", "cdn.cocoapods.org"],
].flat();

/** The hosts that a command has used on the bare target, one a line. No job can see this file. */
const targetHostsFile = ({ stateDir }: Project, command: CommandRole): string =>
  join(stateDir, "sandbox", "hosts", command);

export const targetHosts = (project: Project, command: CommandRole): string[] =>
  readOrEmpty(targetHostsFile(project, command)).match(/\S+/g) ?? [];

/** Opens a host that a job of the bare target has used to the same commands on a change. */
export function rememberTargetHost(project: Project, job: Job, entry: string): void {
  for (const command of job.roles ?? []) {
    if (targetHosts(project, command).includes(entry)) continue;
    const file = targetHostsFile(project, command);
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    appendFileSync(file, `${entry}\n`);
  }
}

export function policyFor(project: Project, job: Job): NetworkPolicy {
  const { env, config } = project;
  const { hosts } = config.sandboxAllow;
  const urls = [...registryUrls(homeInside(env), env), ...(job.agent?.providers ?? []).flatMap(({ urls }) => urls)];
  const configured = webAddresses(urls).map(destinationOf).map(hostEntry);
  const usedByTarget = (job.roles ?? []).flatMap((command) => targetHosts(project, command));
  return {
    named: [...PACKAGE_REGISTRIES, ...configured, ...hosts.filter((entry) => entry !== "*")],
    public: job.bareTarget || hosts.includes("*") ? ["*"] : usedByTarget,
  };
}
