import { spawn } from "node:child_process";
import type { ProcessSpec } from "./command.ts";
import { onLinux } from "./process-list.ts";

const MARKED = onLinux
  ? `grep -ls "$mark" /proc/[0-9]*/limits /proc/[0-9]*/environ | cut -d/ -f3`
  : `ps -axwwE -o pid=,command= | awk "/RALPH_JO[B]=$mark/ { print \\$1 }"`;

/** The last `read` returns when Ralph's end of the pipe closes. Each further round catches what forked meanwhile. */
const SCRIPT = `
read -r mark || exit
read -r leader && read -r never
kill -s KILL -- "-$leader"
for round in 1 2 3; do kill -s KILL $(PATH=/usr/bin:/bin:$PATH; ${MARKED}); done
exec "$@"
`;

export interface Watchdog {
  follow(leader: number): void;
  dismiss(): void;
}

/** A shell that kills the job if Ralph dies without the chance to, so that no agent goes on spending. */
export function startWatchdog(mark: string, { env, ifOrphaned = [] }: ProcessSpec): Watchdog {
  const shell = spawn("/bin/sh", ["-c", SCRIPT, "ralph-watchdog", ...ifOrphaned], {
    cwd: "/",
    env,
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  // What keeps a shell from starting keeps the job from starting too, and is reported there.
  shell.on("error", () => {});
  shell.stdin.on("error", () => {}).write(`${mark}\n`);
  return {
    follow: (leader) => void shell.stdin.write(`${leader}\n`),
    dismiss: () => void shell.kill("SIGKILL"),
  };
}
