import type { Sandbox } from "../sandbox/sandbox.ts";

/** Follows the project's commands while they run, for a person who waits for them. */
export interface CommandWatcher {
  started(commandLine: string): void;
  printed(line: string): void;
}

export function watched(sandbox: Sandbox, watcher: CommandWatcher | undefined): Sandbox {
  if (!watcher) return sandbox;
  const onLine = (line: string): void => watcher.printed(line);
  return {
    attach: (job, signal) => sandbox.attach(job, signal),
    run(job, supervision) {
      watcher.started(job.argv.at(-1) ?? "");
      return sandbox.run(job, { ...supervision, onLine, onErrorLine: onLine });
    },
  };
}
