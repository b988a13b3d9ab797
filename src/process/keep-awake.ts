import { execa } from "execa";
import type { Emit } from "../events.ts";
import { oneLine } from "../text/bound.ts";
import { findProgram } from "./find-program.ts";

/** Each of these keeps the machine awake for as long as the command that follows it runs. */
const INHIBITORS = [
  ["caffeinate", "-i", "-s"],
  ["systemd-inhibit", "--what=idle:sleep", "--who=Ralph", "--why=Working through the backlog"],
];

/** Keeps the machine from falling asleep, where it has a program for that. Returns the function that lets it sleep again. */
export function keepAwake({ PATH, DBUS_SYSTEM_BUS_ADDRESS }: NodeJS.ProcessEnv, emit: Emit): () => void {
  const [program, ...args] = INHIBITORS.find(([name = ""]) => findProgram(name, PATH)) ?? [];
  if (!program) return () => {};
  const released = new AbortController();
  // `cat` ends when Ralph's end of its input closes, so a killed Ralph leaves nothing running.
  const inhibitor = execa(program, [...args, "cat"], {
    cwd: "/",
    env: { PATH, DBUS_SYSTEM_BUS_ADDRESS },
    extendEnv: false,
    // Without a terminal, it cannot ask for a password, and Ctrl-C does not reach it.
    detached: true,
    stdout: "ignore",
    reject: false,
  });
  void inhibitor.then(({ failed, stderr, shortMessage = "" }) => {
    if (!failed || released.signal.aborted) return;
    // Servers and containers often refuse, and they do not sleep.
    emit({ type: "notice", level: "debug", text: `The machine may sleep: ${oneLine(stderr || shortMessage, 200)}` });
  });
  return () => {
    released.abort();
    inhibitor.stdin.end();
    inhibitor.kill();
  };
}
