import type { Project } from "../config/project.ts";
import { supervise } from "../process/supervise.ts";
import { withSignals } from "../signals.ts";
import { oneLine } from "../text/bound.ts";
import type { Notification } from "./messages.ts";

/** Throws with the reason if the message did not get through. */
export type Channel = (message: Notification, signal: AbortSignal) => Promise<void>;

const TIMEOUT_MS = 30_000;

export function channelsOf(project: Project): Map<string, Channel> {
  const { command, webhook } = project.config.notify;
  const channels = new Map<string, Channel>();
  if (command) channels.set("command", (message, signal) => runCommand(command, project, message, signal));
  if (webhook) channels.set("webhook", (message, signal) => postToWebhook(webhook, message, signal));
  return channels;
}

/** The message goes on standard input only, so none of it can become a shell word. */
async function runCommand(
  command: string,
  project: Project,
  message: Notification,
  signal: AbortSignal,
): Promise<void> {
  const env = Object.fromEntries(
    Object.entries(project.env).flatMap(([name, value]) => (value === undefined ? [] : [[name, value] as const])),
  );
  const { how, exitCode, output } = await supervise(
    { argv: ["/bin/sh", "-c", command], cwd: project.root, env },
    { input: `${JSON.stringify(message.json)}\n`, signal, timeoutMs: TIMEOUT_MS },
  );
  if (how === "timed-out" || how === "aborted") throw new Error("it took too long");
  if (exitCode !== 0) throw new Error(oneLine(output, 200) || `exit code ${exitCode ?? "unknown"}`);
}

async function postToWebhook(address: string, message: Notification, signal: AbortSignal): Promise<void> {
  const request = {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ text: message.slack }),
    redirect: "manual",
  } as const;
  // With `AbortSignal.any`, Node 20 may collect the timeout as garbage before it fires.
  const response = await withSignals([signal, AbortSignal.timeout(TIMEOUT_MS)], (either) =>
    fetch(address, { ...request, signal: either }),
  ).catch(() => {
    // The error may quote the address, which is a secret.
    throw new Error("it did not answer");
  });
  await response.body?.cancel();
  if (!response.ok) throw new Error(`it answered with status ${response.status}`);
}
