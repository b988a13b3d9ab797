import { spawnSync } from "node:child_process";

export const sandboxStarts =
  process.platform === "darwin" ||
  spawnSync("bwrap", ["--unshare-pid", "--unshare-net", "--ro-bind", "/", "/", "--proc", "/proc", "true"]).status === 0;

/** The `sandbox` setting for a run that should be confined wherever it can be. */
export function sandboxIfPossible() {
  if (!sandboxStarts) console.warn("bubblewrap cannot start here, so this runs without the sandbox.");
  return sandboxStarts ? "on" : "off";
}
