import { spawnSync } from "node:child_process";

export const bubblewrapStarts =
  spawnSync("bwrap", ["--unshare-pid", "--ro-bind", "/", "/", "--proc", "/proc", "true"]).status === 0;

/** The `sandbox` setting for a run that should be confined wherever it can be. */
export function sandboxIfPossible() {
  if (!bubblewrapStarts) console.warn("bubblewrap cannot start here, so this runs without the sandbox.");
  return bubblewrapStarts ? "on" : "off";
}
