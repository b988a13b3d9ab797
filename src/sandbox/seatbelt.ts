/** The sandbox on macOS. It can only allow and deny, so links in the sandbox's home take the place of mounts. */
import { lstatSync, mkdtempSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { FilesystemConfig, SandboxRuntimeConfig } from "@anthropic-ai/sandbox-runtime";
import type { Project } from "../config/project.ts";
import { type SandboxBackend, hostFileViews, shellLine, HOW_TO_TURN_OFF } from "./backend.ts";
import { sandboxedEnvironment } from "./environment.ts";
import { homeFor, mountPointsInHome } from "./home.ts";
import { homesOf, realPath } from "./paths.ts";
import { isBindMount, type FileView } from "./file-view.ts";

export async function seatbelt(project: Project): Promise<SandboxBackend> {
  const { SandboxManager } = await import("@anthropic-ai/sandbox-runtime");
  SandboxManager.updateConfig({
    // With no list of domains the network is open and no proxy starts. The library's schema has no way to say so.
    network: {} as SandboxRuntimeConfig["network"],
    filesystem: { denyRead: [], allowWrite: [], denyWrite: [], allowGitConfig: true },
    // Go checks certificates through a system service.
    enableWeakerNetworkIsolation: true,
    allowPty: true,
  });
  const viewOf = hostFileViews(project);

  return {
    remedy: `macOS cannot start one sandbox inside another: run Ralph from an ordinary terminal.\n${HOW_TO_TURN_OFF}`,
    async wrap(job) {
      // Short, since a socket's path may have only 104 bytes.
      const temporary = mkdtempSync("/tmp/ralph-");
      const view = viewOf(job);
      view.show("write", [temporary]);
      linkIntoHome(view);

      const home = homeFor(project, job);
      const line = `TMPDIR=${shellLine([temporary])} exec ${shellLine(job.argv)}`;
      const filesystem = fileRules(view, homesOf(project.env));
      const wrapped = await SandboxManager.wrapWithSandbox(line, "/bin/sh", { filesystem });
      const env = { ...sandboxedEnvironment(project, job), HOME: home, XDG_CONFIG_HOME: join(home, ".config") };
      return {
        command: { argv: ["/bin/sh", "-c", `exec ${wrapped}`], cwd: job.cwd, env },
        failedToStart: ({ exitCode, output }) => exitCode !== 0 && output.startsWith("sandbox-exec: "),
        cleanUp: () => rm(temporary, { recursive: true, force: true }).catch(() => {}),
      };
    },
  };
}

function fileRules({ mounts }: FileView, homes: readonly string[]): FilesystemConfig {
  const shown = mounts.filter(isBindMount).map(({ kind, source }) => ({ kind, source: realPath(source) ?? source }));
  const writable = shown.filter(({ kind }) => kind !== "read").map(({ source }) => source);
  // The library pins all that leads to a denied path. Else a job could put a link in its folder's place for the next.
  const anchors = writable.map((source) => join(source, ".ralph-anchor"));
  return {
    denyRead: [...homes, ...mounts.filter((mount) => !isBindMount(mount)).map(({ path }) => path)],
    allowRead: shown.map(({ source }) => source),
    allowWrite: writable,
    denyWrite: [...shown.filter(({ kind }) => kind === "read").map(({ source }) => source), ...anchors],
  };
}

function linkIntoHome(view: FileView): void {
  for (const { mount, place } of mountPointsInHome(view)) {
    if (!isBindMount(mount)) continue;
    const found = lstatSync(place, { throwIfNoEntry: false });
    if (found?.isSymbolicLink() && readlinkSync(place) === mount.source) continue;
    rmSync(place, { recursive: true, force: true });
    symlinkSync(mount.source, place);
  }
}
