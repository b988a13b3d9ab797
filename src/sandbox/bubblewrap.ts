import { statSync } from "node:fs";
import type { Project } from "../config/project.ts";
import { UserError } from "../errors.ts";
import { findProgram } from "../process/find-program.ts";
import { shellLine } from "../process/shell-syntax.ts";
import { type SandboxBackend, hostFileViews, HOW_TO_TURN_OFF } from "./backend.ts";
import { makeMountPoints } from "./home.ts";
import { installationOf } from "./installed-tools.ts";
import { homeInside } from "./layout.ts";
import { relayFailed, withRelay } from "./network/relay.ts";
import { realPath } from "./paths.ts";
import type { Mount, FileView } from "./file-view.ts";

const ISOLATION = [
  ["--unshare-pid", "--unshare-ipc", "--unshare-net", "--die-with-parent"],
  // In the user's session, a job could type into the user's terminal.
  "--new-session",
  // A job started by root would keep its capabilities, and could take the mounts off again.
  ["--cap-drop", "ALL"],
].flat();

/** Parts of the system that some distributions keep under /run or /mnt: the name localhost, and all of NixOS. */
const SYSTEM = ["/etc/hosts", "/run/current-system"];
const FIRST_UNPRIVILEGED_PORT = 1024;

const INSTALL =
  "Install it: `sudo apt install bubblewrap`, `sudo dnf install bubblewrap` or `sudo pacman -S bubblewrap`.";
const NAMESPACES = [
  "bubblewrap needs user namespaces. Ubuntu 24.04 and later withhold them until AppArmor has a profile for it:",
  "  echo 'abi <abi/4.0>, profile bwrap /usr/bin/bwrap flags=(unconfined) { userns, }' | sudo tee /etc/apparmor.d/bwrap",
  "  sudo apparmor_parser -r /etc/apparmor.d/bwrap",
  "Most containers withhold them too; there, the container can be your sandbox.",
].join("\n");

export function bubblewrap(project: Project): SandboxBackend {
  const bwrap = findProgram("bwrap", project.env.PATH);
  if (!bwrap)
    throw new UserError("The sandbox needs bubblewrap, which is not installed.", `${INSTALL}\n${HOW_TO_TURN_OFF}`);
  const viewOf = hostFileViews(project, [...SYSTEM, ...installationOf(project, process.execPath)]);

  return {
    remedy: `${NAMESPACES}\n${HOW_TO_TURN_OFF}`,
    privateLoopback: true,
    async wrap(job, { env, ports, folder, terminal }) {
      const view = viewOf(job);
      view.show("read", [folder]);
      makeMountPoints(view);
      const options = [
        ...ISOLATION,
        ...lowPortArguments(ports),
        ...mountArguments(view),
        "--chdir",
        realPath(job.cwd) ?? job.cwd,
      ];
      const inside = withRelay(process.execPath, { folder, ports }, terminal ? onOwnTerminal(job.argv) : job.argv);
      const argv = [bwrap, ...options, "--", ...inside];
      return {
        command: { argv, cwd: job.cwd, env: { ...env, HOME: homeInside(project.env) }, wrapper: true },
        failedToStart: (result) =>
          relayFailed(result) || (result.exitCode === 1 && result.output.startsWith("bwrap: ")),
      };
    },
  };
}

/** Lets the relay listen on a port such as 80. The capability holds only within the job's own network. */
function lowPortArguments(ports: readonly number[]): string[] {
  const port = ports.find((candidate) => candidate < FIRST_UNPRIVILEGED_PORT);
  if (port === undefined) return [];
  if (process.getuid?.() === 0) return ["--cap-add", "CAP_NET_BIND_SERVICE"];
  throw new UserError(
    `The sandbox cannot offer localhost:${port}, because only root can listen on a port below ${FIRST_UNPRIVILEGED_PORT}.`,
    "Move that service to a higher port, and name the new one in sandbox_allow.hosts or in the registry's or provider's address.",
  );
}

function mountArguments({ mounts }: FileView): string[] {
  return [
    ["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"],
    ...mounts.flatMap(mountArgument),
    // Read-only comes last, because the mounts inside these folders need their mount points created first.
    ...mounts.flatMap(({ kind, path }) => (kind === "hidden-read-only" ? ["--remount-ro", path] : [])),
  ].flat();
}

function mountArgument(mount: Mount): string[] {
  switch (mount.kind) {
    case "read":
      return ["--ro-bind-try", mount.source, mount.path];
    case "write":
    case "home":
      return ["--bind", mount.source, mount.path];
    case "hidden":
    case "hidden-read-only": {
      const found = statSync(mount.path, { throwIfNoEntry: false });
      if (!found) return [];
      return found.isDirectory() ? ["--tmpfs", mount.path] : ["--ro-bind", "/dev/null", mount.path];
    }
  }
}

/** A new session has no terminal, and so no Ctrl-C and no job control. `script` makes one inside. */
function onOwnTerminal(argv: readonly string[]): readonly string[] {
  const script = findProgram("script");
  return script ? [script, "--quiet", "--return", "--command", `exec ${shellLine(argv)}`, "/dev/null"] : argv;
}
