import { spawn } from "node:child_process";
import { once } from "node:events";
import type { ProcessSpec } from "./command.ts";
import { onLinux } from "./process-list.ts";

const LIST_MARKED_PIDS = onLinux
  ? `grep -ls "$marker" /proc/[0-9]*/limits /proc/[0-9]*/environ | cut -d/ -f3`
  : `ps -axwwE -o pid=,command= | awk "/RALPH_JO[B]=$marker/ { print \\$1 }"`;

/** The last `read` returns when Ralph's end of the pipe closes. Repeated kills catch processes that forked meanwhile. */
const SCRIPT = `
read -r marker || exit
read -r leader && read -r never
kill -s KILL -- "-$leader"
for round in 1 2 3; do kill -s KILL $(PATH=/usr/bin:/bin:$PATH; ${LIST_MARKED_PIDS}); done
exec "$@"
`;

export interface Watchdog {
  watch(leader: number): void;
  stop(): void;
}

/** Starts a shell that kills the job if Ralph itself is killed, so that no agent goes on spending. */
export async function startWatchdog(marker: string, { env, ifOrphaned = [] }: ProcessSpec): Promise<Watchdog> {
  const shell = spawn("/bin/sh", ["-c", SCRIPT, "ralph-watchdog", ...ifOrphaned], {
    cwd: "/",
    env,
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  // A job must not start without its watchdog, so the shell's failure to start is thrown.
  if (shell.pid === undefined) await once(shell, "spawn");
  shell.stdin.on("error", () => {}).write(`${marker}\n`);
  return {
    watch: (leader) => void shell.stdin.write(`${leader}\n`),
    stop: () => void shell.kill("SIGKILL"),
  };
}
