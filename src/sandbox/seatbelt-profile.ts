/** Has sandbox-runtime write a job's Seatbelt profile, and adds the rules for which the library has no option. */
import { dirname, join } from "node:path";
import { wrapCommandWithSandboxMacOS } from "@anthropic-ai/sandbox-runtime/dist/sandbox/macos-sandbox-utils.js";
import { type FileView, isBindMount } from "./file-view.ts";
import { realPath, folderHolds } from "./paths.ts";

export interface SeatbeltRules {
  view: FileView;
  cwd: string;
  /** The user's own home folders. */
  homes: readonly string[];
  /** The user's folder under /var/folders. */
  appleTemp: string;
  /** Seatbelt cannot tell a job's own servers from the machine's, so the machine's are denied one by one. */
  closedPorts: readonly number[];
}

const DEVICES = ["stdout", "stderr", "null", "tty", "dtracehelper", "autofs_nowait"].map((name) => `/dev/${name}`);
/** Rust's HTTP clients crash without the first two, and file watchers need the third. */
const SYSTEM_SERVICES = ["SystemConfiguration.configd", "SystemConfiguration.DNSConfiguration", "FSEvents"];
/** The heading of the profile's last part. A later rule overrides an earlier one, so Ralph's go right before it. */
const LAST_PART = "; Pseudo-terminal (pty) support";

/** The shell line that runs `command`, itself a shell line, under the rules. */
export function seatbeltCommand(command: string, rules: SeatbeltRules): string {
  const { mounts } = rules.view;
  const shown = mounts.filter(isBindMount).map(({ kind, source }) => ({ kind, source: realPath(source) ?? source }));
  const writable = shown.filter(({ kind }) => kind !== "read").map(({ source }) => source);
  // A read-only folder that holds a writable one needs no denial, which would cover both.
  const readOnly = shown.filter(
    ({ kind, source }) => kind === "read" && !writable.some((path) => folderHolds(source, path)),
  );
  // The library pins all that leads to a denied path. Else a job could put a link in its folder's place for the next.
  const anchors = writable.map((source) => join(source, ".ralph-anchor"));
  const line = wrapCommandWithSandboxMacOS({
    command,
    binShell: "/bin/sh",
    readConfig: {
      denyOnly: [...rules.homes, ...mounts.filter((mount) => !isBindMount(mount)).map(({ path }) => path)],
      allowWithinDeny: shown.map(({ source }) => source),
    },
    writeConfig: {
      allowOnly: [...DEVICES, ...writable],
      denyWithinAllow: [...readOnly.map(({ source }) => source), ...anchors],
    },
    needsNetworkRestriction: true,
    allowLocalBinding: true,
    // Seatbelt counts Unix sockets as network. All others, such as those of ssh-agent and Docker, are denied.
    allowUnixSockets: writable,
    allowMachLookup: SYSTEM_SERVICES.map((name) => `com.apple.${name}`),
    // Go checks certificates through a system service.
    enableWeakerNetworkIsolation: true,
    allowGitConfig: true,
    allowPty: true,
  });
  if (!line.includes(LAST_PART)) throw new Error("sandbox-runtime wrote a Seatbelt profile of an unknown form.");
  // The profile stands in single quotes.
  return line.replace(LAST_PART, () => `${extraRules(rules).join("\n").replaceAll("'", `'"'"'`)}\n${LAST_PART}`);
}

function extraRules({ cwd, appleTemp, closedPorts }: SeatbeltRules): string[] {
  const mktempFiles = `^${(realPath(appleTemp) ?? appleTemp).replace(/[.+]/g, "\\$&")}/tmp\\.[A-Za-z0-9]+(/|$)`;
  return [
    ...closedPorts.map((port) => `(deny network-outbound (remote ip "localhost:${port}"))`),
    // Tools from fnm, Nix and the like are reached through links in hidden folders.
    "(allow file-read-metadata (vnode-type SYMLINK))",
    // `bun run` opens every folder above its own. That shows the names in them, and no file's content.
    ...ancestorsOf(realPath(cwd) ?? cwd).map((folder) => `(allow file-read-data (literal ${JSON.stringify(folder)}))`),
    // `mktemp` ignores TMPDIR.
    `(allow file-read* file-write* file-write-create file-write-unlink (regex ${JSON.stringify(mktempFiles)}))`,
  ];
}

const ancestorsOf = (path: string): string[] => (path === "/" ? [] : [dirname(path), ...ancestorsOf(dirname(path))]);
