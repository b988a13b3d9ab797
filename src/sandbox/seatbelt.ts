/** The sandbox on macOS. It can only allow and deny, so links in the sandbox's home take the place of mounts. */
import { execFileSync } from "node:child_process";
import { lstatSync, mkdirSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { getJavaProxyAgentJarPathAsync } from "@anthropic-ai/sandbox-runtime/dist/sandbox/java-proxy-agent.js";
import type { Project } from "../config/project.ts";
import { shellLine } from "../process/shell-syntax.ts";
import { HOW_TO_TURN_OFF, hostFileViews, type SandboxBackend } from "./backend.ts";
import { type FileView, isBindMount } from "./file-view.ts";
import { homeFor, mountPointsInHome } from "./home.ts";
import { listeningPorts } from "./network/direct-connections.ts";
import { existingPaths, homesOf } from "./paths.ts";
import { seatbeltCommand } from "./seatbelt-profile.ts";

/** The folder under /var/folders that Apple's tools use, whatever TMPDIR says. */
const systemTemporaryFolder = (): string =>
  execFileSync("/usr/bin/getconf", ["DARWIN_USER_TEMP_DIR"], { encoding: "utf8" }).trim();

export async function seatbelt(project: Project, appleTemp = systemTemporaryFolder()): Promise<SandboxBackend> {
  // Java cannot take a proxy's password from a variable. The library's agent for it does.
  const javaAgent = existingPaths([(await getJavaProxyAgentJarPathAsync()) ?? undefined]);
  const viewOf = hostFileViews(project);

  return {
    remedy: `macOS cannot start one sandbox inside another: run Ralph from an ordinary terminal.\n${HOW_TO_TURN_OFF}`,
    privateLoopback: false,
    async wrap(job, { env, ports, folder }) {
      const [home, temporary] = [homeFor(project, job), join(folder, "tmp")];
      mkdirSync(temporary);
      const view = viewOf(job);
      view.show("read", [folder, ...javaAgent]);
      view.show("write", [temporary]);
      linkIntoHome(view);

      const javaOptions = [
        ...javaAgent.map((jar) => `"-javaagent:${jar}"`),
        // Java ignores HOME and TMPDIR, and Seatbelt does not take its IPv6 form of 127.0.0.1 for localhost.
        `"-Duser.home=${home}" -Djava.io.tmpdir=${temporary} -Djava.net.preferIPv4Stack=true`,
        env.JAVA_TOOL_OPTIONS,
      ];
      const locations = {
        HOME: home,
        XDG_CONFIG_HOME: join(home, ".config"),
        TMPDIR: temporary,
        CLAUDE_CODE_TMPDIR: temporary,
        // zsh keeps here-documents there.
        TMPPREFIX: join(temporary, "zsh"),
        // Apple's shims for git, make and clang keep their cache there.
        xcrun_db: join(temporary, "xcrun_db"),
        JAVA_TOOL_OPTIONS: javaOptions.join(" "),
      };
      const closedPorts = listeningPorts().filter((port) => !ports.includes(port));
      // The library sets some of these itself, so they are set inside, where that cannot override them.
      const command = `export ${shellLine([], locations)}; exec ${shellLine(job.argv)}`;
      const line = seatbeltCommand(command, {
        view,
        cwd: job.cwd,
        homes: homesOf(project.env),
        appleTemp,
        closedPorts,
      });
      return {
        command: { argv: ["/bin/sh", "-c", `exec ${line}`], cwd: job.cwd, env },
        failedToStart: ({ exitCode, output }) => exitCode !== 0 && output.startsWith("sandbox-exec: "),
      };
    },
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
