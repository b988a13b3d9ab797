/** Classifies failures of a remote by git's messages, since its exit codes do not tell them apart. */
import type { Refused } from "../model/ports/source.ts";
import { bound } from "../text/bound.ts";
import { printable } from "../text/inert.ts";

const CREDENTIALS =
  /Authentication failed|could not read (Username|Password)|Permission (denied \(|to \S+ denied)|Host key verification failed|repository .*not found|error: 40[134]\b|HTTP 40[13]\b/i;
const NETWORK =
  /Could not resolve|(Failed to|Couldn't|Could not) connect|Connection (refused|reset|closed)|timed out|unreachable|No route to host|(error:|HTTP) (5\d\d|429|408)\b|RPC failed|hung up unexpectedly|early EOF|unexpected disconnect|Empty reply|(Recv|Send) failure|transfer closed|Broken pipe|SSL_(read|write|connect|ERROR)|TLS connection|gnutls_handshake|HTTP\/?2|Internal Server Error|remote failure|shallow\.lock|shallow file has changed/i;
const TOO_LARGE = /GH001|exceeds .*(size|limit)|(error:|HTTP) 413\b/i;
const CHECK_TIMED_OUT = /Unable to determine if workflow can be created or updated/i;
const PROGRESS =
  /^(remote: )?((Enumerating|Counting|Compressing|Writing|Receiving|Unpacking|Resolving) \w+:|Delta compression|Total \d|$)/;

const REMEDIES: [RegExp, string][] = [
  [CHECK_TIMED_OUT, "GitHub's check of the push for workflow files kept timing out. Resume the task to push again."],
  [
    /refusing to allow .* workflow/is,
    "Give the token the right to change workflows (`gh auth refresh -s workflow`), or push the branch yourself.",
  ],
  [
    /push protection|cannot contain secrets|GH009/i,
    "Take the secret out of the branch's commits, and replace it if it is real.",
  ],
  [TOO_LARGE, "Take the large files out of the branch's commits."],
  [/GH007/, "Set user.email to your GitHub noreply address, or allow pushes that show your address."],
  [/GH006|GH013|protected branch|rule violations/i, "Change the branch's rules so that this account may push to it."],
];

/** A git command that talked to a remote and failed. */
export class RemoteError extends Error {
  readonly kind: "credentials" | "network" | "unknown";

  constructor(stderr: string, kind?: RemoteError["kind"]) {
    super(cleanOutput(stderr));
    this.kind = kind ?? (CREDENTIALS.test(stderr) ? "credentials" : NETWORK.test(stderr) ? "network" : "unknown");
  }
}

/** What git said, without progress reports or a password from the remote's address. */
function cleanOutput(stderr: string): string {
  const lines = stderr.split(/[\r\n]/).map((line) =>
    printable(line)
      .trimEnd()
      .replace(/^remote:$/, ""),
  );
  const said = lines.filter((line) => !PROGRESS.test(line)).join("\n");
  return bound(said.replace(/(?<=:\/\/)[^/\s]+@/g, ""), 2000);
}

export const refusesCredentials = (stderr: string): boolean => CREDENTIALS.test(stderr);

/** GitHub rejects a push if its search for changed workflow files takes too long, whatever the token may do. */
export const isCheckTimeout = (reason: string): boolean => CHECK_TIMED_OUT.test(reason);

/** A remote may hang up on a push that is too large. That looks like a network fault, but a retry would not help. */
export const isTooLarge = (stderr: string): boolean => TOO_LARGE.test(stderr);

/** Whether the remote only failed to write the ref at that moment, for example because another push came first. */
export const isContention = (reason: string): boolean =>
  /stale info|cannot lock ref|failed to (update|lock|delete)|incorrect old value|reference (already exists|does not exist)|Internal Server Error|\(failure\)|unpacker error/i.test(
    reason,
  );

export function refusal(ref: string, said: string): Refused {
  const remedy = REMEDIES.find(([pattern]) => pattern.test(said))?.[1];
  return {
    kind: "refused",
    why: `The remote refused the push to ${ref.replace("refs/heads/", "")}:\n${cleanOutput(said)}`,
    next: remedy ?? "Fix what the remote objects to, or push the branch yourself.",
  };
}
